from gd_core.frames.text import Maths, Phrase
from gd_core.swarm_race import NEAR
from gd_scenes.pictures.optimizers import EARLY, LATE, RaceBoard, Study, name_of
from gd_video import LectureScene
from gd_video.stories import require

# Seconds in which to take in a result before the picture moves on.
_TO_READ = 0.8


class Optimizers(LectureScene):
    """Four tuned optimisers race from many starts. The winner depends on the problem."""

    def construct(self) -> None:
        study = Study(steepness=100, slight=5, angle=45, starts=30, shared_rates=(0.008, 1))
        require(self, study.bears_out_the_story, study.plain)
        self.add(board := RaceBoard(study))
        self.title("optimizers.title", Maths(f"f(x, y) = {study.formula}"))

        self.race_unfairly(board, study)
        self.make_it_fair(board, study)
        self.race_along_the_axes(board)
        self.turn_the_valley(board, study)
        self.sum_up(board)

    def race_unfairly(self, board: RaceBoard, study: Study) -> None:
        (lr, other_lr), (first, second) = study.shared_rates, study.unfair
        with self.beat("optimizers.fastest"):
            self.play(board.describe(3.4))
        with self.beat("optimizers.lead", early=EARLY, late=LATE):
            self.play(board.fade_out("ideas", "entrants"))
            self.play(board.show_losses(first, LATE))
            self.play(board.run_all(EARLY, 2.4))
            self.play(board.name_leader(EARLY))
            self.cue()
            self.play(board.run_all(LATE, 3))
            self.play(board.name_leader(LATE))
            self.wait(_TO_READ)
        leaders = {"first": name_of(first.leader(EARLY)), "second": name_of(second.leader(EARLY))}
        with self.beat("optimizers.unfair", lr=lr, other_lr=other_lr, **leaders):
            self.play(board.clear_map("losses", "legend"))
            self.play(board.show_losses(second, EARLY))
            self.play(board.run_all(EARLY, 3))
            self.play(board.name_leader(EARLY))
            self.wait(_TO_READ)

    def make_it_fair(self, board: RaceBoard, study: Study) -> None:
        stay = study.fair[0].stay
        with self.beat("optimizers.cloud", count=study.starts, stay=stay):
            self.play(board.clear_map("losses", "legend"))
            self.play(
                board.state_term(0, Phrase("optimizers.ring", near=NEAR, stay=stay)), board.draw_ring(1.4)
            )
            self.cue()
            self.play(
                board.state_term(1, Phrase("optimizers.starts", count=study.starts)), board.scatter(2.8)
            )
            self.cue()
            self.play(board.state_term(2, Phrase("optimizers.own_settings")))
            self.wait(_TO_READ)
        with self.beat("optimizers.tune"):
            self.play(board.fade_out("plot", "terms"))
            self.play(board.show_tuning())
            self.play(board.try_rates("momentum", 3))
            self.cue()
            self.play(board.keep_best("momentum"))
        with self.beat("optimizers.tune_all"):
            for name in ("gd", "adam", "adagrad"):
                self.play(board.try_rates(name, 1.6))
                self.play(board.keep_best(name))

    def race_along_the_axes(self, board: RaceBoard) -> None:
        with self.beat("optimizers.floor"):
            self.play(board.fade_out("tuning", "tuning_axes"))
            self.play(board.fade_in("plot", "entrants", "key"), board.line_up(board.study.fair[0]))
            self.run_in_turn(board, gd=3)
            self.cue()
            self.run_in_turn(board, momentum=2.2)
        with self.beat("optimizers.scaled"):
            self.play(board.name_axes())
            self.run_in_turn(board, adam=2)
            self.cue()
            self.run_in_turn(board, adagrad=2)
            self.play(board.crown())
            self.wait(_TO_READ)

    def turn_the_valley(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.turn", angle=study.angle):
            self.play(board.clear_map("scores", "crown", "plot.axis_names"))
            self.title("optimizers.title", Phrase("optimizers.same_valley", angle=study.angle))
            self.play(board.turn_valley(study.angle, 2.4))
            self.play(board.line_up(study.fair[study.angle]))
        with self.beat("optimizers.same"):
            self.run_in_turn(board, gd=2, momentum=1.6)
        with self.beat("optimizers.upset"):
            self.play(board.name_axes())
            self.run_in_turn(board, adagrad=3)
        with self.beat("optimizers.fallback"):
            self.play(board.fade_out("plot.axis_names"))
            self.run_in_turn(board, adam=2.6)
            self.play(board.crown())
        with self.beat("optimizers.between", angle=study.slight):
            self.play(board.clear_map("plot", "key", "entrants", "scores", "crown"))
            self.title("optimizers.title", Phrase("optimizers.any_angle"))
            self.play(board.show_angles())
            self.play(board.trace_angles(3.4))
            self.play(*board.name_curves())
            self.wait(_TO_READ)

    def sum_up(self, board: RaceBoard) -> None:
        with self.beat("optimizers.moral"):
            self.play(board.fade_out("angles", "across", "curves"))
            self.title("optimizers.title", Phrase("optimizers.limits"))
            for index in range(2):
                self.play(*board.recall_winner(index, 1.6))
            self.cue()
            self.play(board.state_moral())
            self.wait(_TO_READ)

    def run_in_turn(self, board: RaceBoard, **seconds: float) -> None:
        """Each optimiser has the map to itself."""
        for name, duration in seconds.items():
            self.play(board.bring_on(name))
            self.play(board.run(name, duration))
