from gd_core.data import noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.optimizers import RaceBoard, Study, TrainingBoard, name_of
from gd_video import LectureScene
from gd_video.stories import require

# Seconds in which to take in a result before the picture moves on.
_TO_READ = 1.4


class Optimizers(LectureScene):
    """Five tuned optimisers race from many starts. The winner depends on the problem."""

    def construct(self) -> None:
        study = Study(steepness=100, angle=45, starts=30, shared_rates=(1, 0.008), lucky_start=(0, 1.6))
        require(self, study.bears_out_the_story, study.plain)
        self.add(board := RaceBoard(study))
        self.title("optimizers.title", Maths(f"f(x, y) = {study.formula}"))

        self.make_it_fair(board, study)
        self.race_along_the_axes(board)
        self.race_at_a_slant(board, study)
        self.close_the_course(board)

    def make_it_fair(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.fastest"):
            self.play(board.describe(("gd", "momentum"), 1.4))
            self.cue()
            self.play(board.describe(("adagrad", "rmsprop", "adam"), 2))
            self.cue()
            self.cue()
            self.play(board.name_ring())
        (lr, other_lr), (first, second, lucky) = study.shared_rates, study.unfair
        winners = {"first": name_of(first.winner), "second": name_of(second.winner)}
        with self.beat("optimizers.unfair", lr=lr, other_lr=other_lr, **winners):
            self.play(board.fade_out("ideas"))
            for race in (first, second):
                self.play(board.line_up(race))
                self.play(board.run(3.2))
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
            self.play(board.fade_out("plot", "ideas"))
            self.play(board.show_tuning(), board.list_choices())
            self.play(board.try_rates(4))
            self.cue()
            self.play(board.keep_best(2))

    def race_along_the_axes(self, board: RaceBoard) -> None:
        with self.beat("optimizers.floor"):
            self.play(board.fade_out("tuning", "tuning_axes", "choices"))
            self.play(board.fade_in("plot", "scores", "key"))
            self.run_in_turn(board, gd=3.4, momentum=2.4)
        with self.beat("optimizers.scaled"):
            self.play(board.name_axes())
            self.run_in_turn(board, rmsprop=2.2, adam=2, adagrad=2.2)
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
            self.run_in_turn(board, gd=2.6, momentum=2.2)
        with self.beat("optimizers.upset"):
            self.play(board.name_axes())
            self.run_in_turn(board, rmsprop=2.4, adam=2, adagrad=2.8)
            self.play(board.crown())
            self.wait(_TO_READ)
        with self.beat("optimizers.moral"):
            self.play(board.fade_out("plot", "entrants", "scores", "settings", "crown", "key"))
            self.title("optimizers.title", Phrase("optimizers.all_tuned", count=study.starts))
            self.play(board.show_results(3.6))
            self.cue()
            self.play(board.pick_out("momentum", "adam"))
            self.cue()
            self.play(board.state_moral())
            self.wait(2 * _TO_READ)

    def run_in_turn(self, board: RaceBoard, **seconds: float) -> None:
        """Each optimiser has the map to itself, and a sentence."""
        for index, (name, duration) in enumerate(seconds.items()):
            if index:
                self.cue()
            self.play(board.bring_on(name))
            self.play(board.run(duration, name))

    def close_the_course(self, race: RaceBoard) -> None:
        board = TrainingBoard(noisy_line(8, b=0, w=1.5, noise=0.3, span=(0.3, 3), seed=2))
        with self.beat("optimizers.closing"):
            self.play(race.fade_out("results", "valley0", "valley1", "picked", "moral"))
            self.remove(race)
            self.add(board)
            self.title("optimizers.title", Maths("hat(y) = w x"))
            self.play(board.fade_in("data", "plot"))
            self.cue()
            self.play(board.step_to(1, 2.2), board.state_rule())
            self.cue()
            self.play(board.step_to(board.runs[0].steps, 4))
