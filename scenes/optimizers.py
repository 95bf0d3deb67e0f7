from gd_core.frames.text import Maths, Phrase
from gd_core.swarm_race import DEADLINE, END, RATES
from gd_scenes.pictures.optimizers import EARLY, LATE, RaceBoard, Study, TrainingBoard, name_of
from gd_video import LectureScene
from gd_video.stories import require

# Seconds in which to take in a result before the picture moves on.
_TO_READ = 1.4


class Optimizers(LectureScene):
    """Four tuned optimisers race from many starts. The winner depends on the problem."""

    def construct(self) -> None:
        study = Study(steepness=100, angle=45, starts=30, shared_rates=(1, 0.008), lucky_start=(0, 1.6))
        require(self, study.bears_out_the_story, study.plain)
        self.add(board := RaceBoard(study))
        self.title("optimizers.title", Maths(f"f(x, y) = {study.formula}"))

        self.make_it_fair(board, study)
        self.race_along_the_axes(board)
        self.race_at_a_slant(board, study)
        self.sum_up(board, study)
        self.close_the_course(board)

    def make_it_fair(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.fastest", deadline=DEADLINE, end=END):
            self.play(board.describe(3.4))
            self.cue()
            self.cue()
            self.play(board.name_ring())
            self.wait(_TO_READ)
        (lr, other_lr), (first, second, lucky) = study.shared_rates, study.unfair
        winners = {"first": name_of(first.winner), "second": name_of(second.winner)}
        with self.beat("optimizers.unfair", lr=lr, other_lr=other_lr, **winners):
            self.play(board.fade_out("ideas", "plot.ring_name"))
            for race in (first, second):
                self.play(board.line_up(race))
                self.play(board.run(2.8))
                self.play(board.crown())
                self.wait(_TO_READ)
                self.cue()
        with self.beat("optimizers.lucky"):
            self.play(board.move_start(lucky))
            self.play(board.run(2.8))
            self.play(board.crown())
            self.wait(_TO_READ)
        with self.beat("optimizers.cloud", count=study.starts):
            self.play(board.clear_scores())
            self.play(board.scatter(2.8), board.fade_in("ideas"))
        with self.beat("optimizers.tune"):
            self.play(board.fade_out("plot", "ideas", "entrants"))
            self.play(board.show_tuning())
            self.play(board.try_rates(["momentum"], 3))
            self.cue()
            self.play(board.keep_best(["momentum"]))
            self.wait(_TO_READ)
        with self.beat("optimizers.tune_all", rates=len(RATES)):
            others = ["gd", "adagrad", "adam"]
            self.play(board.try_rates(others, 3.4), board.list_choices())
            self.cue()
            self.play(board.keep_best(others))
            self.wait(_TO_READ)

    def race_along_the_axes(self, board: RaceBoard) -> None:
        with self.beat("optimizers.floor"):
            self.play(board.fade_out("tuning", "tuning_axes"))
            self.play(board.fade_in("plot", "entrants", "scores", "settings", "key"))
            self.run_in_turn(board, gd=3.4, momentum=2.4)
        with self.beat("optimizers.scaled"):
            self.play(board.name_axes())
            self.run_in_turn(board, adagrad=2.6, adam=2.2)
            self.play(board.crown())
            self.wait(_TO_READ)

    def race_at_a_slant(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.turn", angle=study.angle):
            self.play(board.clear_scores(), board.fade_out("plot.axis_names", "key"))
            self.title("optimizers.title", Phrase("optimizers.same_valley"))
            self.play(board.turn_valley(3))
            self.play(board.line_up(study.turned, at_once=False))
        with self.beat("optimizers.same"):
            self.play(board.fade_in("key"))
            self.run_in_turn(board, gd=2.4, momentum=2)
        with self.beat("optimizers.upset"):
            self.play(board.name_axes(), board.bring_on("adagrad"))
            self.cue()
            self.play(board.run(3.6, "adagrad"))
            self.wait(_TO_READ)
        with self.beat("optimizers.fallback"):
            self.play(board.fade_out("plot.axis_names"))
            self.run_in_turn(board, adam=2.8)
            self.play(board.crown())
        with self.beat("optimizers.lead", early=EARLY):
            self.play(board.fade_out("plot", "entrants", "scores", "settings", "crown", "key"))
            self.play(board.show_losses())
            self.play(board.follow_losses(EARLY, 2.2))
            self.play(board.name_leader(EARLY))
            self.cue()
            self.play(board.follow_losses(LATE, 2.8))
            self.play(board.name_leader(LATE))
            self.wait(_TO_READ)

    def sum_up(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.moral"):
            self.play(board.fade_out("losses", "losses_across"))
            self.title("optimizers.title", Phrase("optimizers.all_tuned", count=study.starts))
            self.play(board.show_results(3.6))
            self.wait(_TO_READ)
        with self.beat("optimizers.scope", end=END):
            self.play(board.close_up_rows())
            self.play(board.state_condition(0, Phrase("optimizers.exact")))
            self.cue()
            self.play(board.state_condition(1, Phrase("optimizers.short", end=END)))
            self.wait(_TO_READ)
            self.cue()
            self.play(board.state_moral())
            self.wait(2 * _TO_READ)

    def run_in_turn(self, board: RaceBoard, **seconds: float) -> None:
        """Each optimiser has the map to itself, and a sentence."""
        for index, (name, duration) in enumerate(seconds.items()):
            if index:
                self.wait(_TO_READ / 2)
                self.cue()
            self.play(board.bring_on(name))
            self.play(board.run(duration, name))

    def close_the_course(self, race: RaceBoard) -> None:
        board = TrainingBoard(rides=[(2, 4), (4, 14), (6, 14), (8, 28)], new_distance=7)
        with self.beat("optimizers.closing", distance=board.new_distance, time=board.prediction):
            self.play(race.fade_out("results", "valley0", "valley1", "conditions", "moral"))
            self.remove(race)
            self.add(board)
            self.title("optimizers.title", Phrase("optimizers.model"))
            self.play(board.fade_in("data", "plot"))
            self.cue()
            self.play(board.step_to(1, 2.2), board.state_rule())
            self.cue()
            self.play(board.step_to(board.runs[0].steps, 3.4))
            self.play(board.predict(1.2))
