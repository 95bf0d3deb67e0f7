from gd_core.frames.text import Maths, Phrase
from gd_core.race import FINISH, NAMES, Study
from gd_core.valleys import Valley
from gd_scenes.pictures.optimizers import RaceBoard
from gd_video import LectureScene
from gd_video.stories import require

STEEPNESS, ANGLE = 25, 45
# Seconds in which to take in a result before the picture moves on.
READING = 0.8


class Optimizers(LectureScene):
    """Four tuned optimisers race down a valley, and turning the valley changes the winner."""

    def construct(self) -> None:
        valleys = [Valley(2, 2 * STEEPNESS, angle) for angle in (0, ANGLE)]
        study = Study(valleys, starts=10, shared_rates=(0.008, 0.5), early=4, late=42)
        require(self, study.bears_out_the_story, study.plain)
        self.add(board := RaceBoard(study))
        self.title("optimizers.heading", formula := Maths(f"f(x, y) = {study.formula}"))

        self.race_unfairly(board, study)
        self.make_it_fair(board, study, formula)
        self.turn_the_valley(board)
        with self.beat("optimizers.moral"):
            self.play(board.fade_out("plot", "bars", "plain"))
            self.title("optimizers.heading", Phrase("optimizers.counts", finish=FINISH))
            for index in range(len(valleys)):
                self.play(*board.recall(index))
                self.cue()
            self.wait(READING)

    def race_unfairly(self, board: RaceBoard, study: Study) -> None:
        small, large = study.unfair
        with self.beat("optimizers.fastest"):
            self.play(board.describe(3.0))
        with self.beat("optimizers.small", late=study.late):
            self.play(board.fade_out("ideas"))
            self.play(*board.line_up(small))
            self.play(board.run(study.late, 3.6))
            self.cue()
            self.play(board.name_lowest())
            self.wait(READING)
        with self.beat("optimizers.lead", early=study.early):
            self.play(board.fade_out(*board.lanes))
            self.play(board.show_losses())
            self.play(board.run(study.early, 1.6))
            self.cue()
            self.play(board.name_leader(study.early))
            self.play(board.run(study.late, 2.2))
            self.play(board.name_leader(study.late))
            self.wait(READING)
        with self.beat("optimizers.large"):
            self.play(board.fade_out("losses", "legend"))
            self.play(*board.line_up(large))
            self.cue()
            self.play(board.run(study.late, 3.6))
            self.play(board.name_lowest(), board.name_circling())
            self.wait(READING)

    def make_it_fair(self, board: RaceBoard, study: Study, formula: Maths) -> None:
        with self.beat("optimizers.goal", finish=FINISH):
            self.play(board.fade_out(*board.lanes, "circling"))
            self.title("optimizers.title", formula)
            board.close_in()
            self.play(board.follow("momentum", study.unfair[0]))
            self.play(*board.draw_ring())
            self.cue()
            self.play(board.run(study.passing, 1.6))
            self.play(board.mark_step("passes", study.passing, (-380, 180)))
            self.play(board.run(arrival := study.unfair[0]["momentum"].steps, 3.0))
            self.play(board.mark_step("stays", arrival, (130, 235)))
            self.play(board.run(FINISH, 1.8))
        with self.beat("optimizers.tune", count=study.starts):
            self.play(board.fade_out(*board.showing("plot.note"), "plot.run", "lone"))
            self.play(board.draw_back())
            self.play(board.show_tuning(), board.follow("gd", study.trials[0]))
            self.cue()
            for race in study.trials:
                self.play(board.follow("gd", race))
                self.play(board.run(12 if race["gd"].diverges else race["gd"].steps, 1.4))
                board.keep_dot()
            self.cue()
            self.play(board.try_rates(1.4), board.fade_out("tuning.now"))
            self.play(board.keep_best())
        with self.beat("optimizers.tune_all"):
            self.play(board.fade_out("plot", "lone", "tuning", "ticks"))
            self.play(board.show_ranges())
            for name in NAMES:
                self.play(board.sweep_rates(name, 1.5))
            self.wait(READING)
        with self.beat("optimizers.straight", steps=study.fair[0]["adagrad"].steps):
            self.play(board.fade_out("ranges"))
            self.race(board, 0)

    def turn_the_valley(self, board: RaceBoard) -> None:
        with self.beat("optimizers.suits"):
            self.play(board.fade_out(*board.lanes))
            self.play(board.show_slices())
            self.play(board.to(2.6, sliced=2.0))
        with self.beat("optimizers.own"):
            self.play(board.fade_out("slices", "across", "plot.cuts"))
            self.weigh(board, 0, 2.4)
        with self.beat("optimizers.turn"):
            self.play(board.fade_out("bars", "plot.adagrad"))
            self.play(board.fade_in("slices", "across", "plot.cuts"))
            self.title("optimizers.title", Phrase("optimizers.problem1"))
            self.play(board.to(3.4, angle=float(ANGLE)))
            self.wait(2 * READING)
        with self.beat("optimizers.upset"):
            self.play(board.fade_out("plot", "slices", "across"))
            self.race(board, 1)
        with self.beat("optimizers.same"):
            self.play(board.fade_out(*board.lanes))
            self.play(board.show_map())
            self.weigh(board, 1, 4.4)
            self.cue()
            self.play(board.show_plain_rate())
            self.wait(READING)

    def weigh(self, board: RaceBoard, index: int, seconds: float) -> None:
        self.play(*board.show_own_rates(index))
        self.cue()
        self.play(board.run(board.study.fair[index]["adagrad"].steps, seconds))
        self.wait(READING)

    def race(self, board: RaceBoard, index: int) -> None:
        self.play(*board.line_up(board.study.fair[index]))
        self.cue()
        self.play(board.run(FINISH, 6.0))
        self.play(board.crown())
        self.wait(READING)
