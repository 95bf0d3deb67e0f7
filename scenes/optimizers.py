from gd_scenes.pictures.optimizers import RaceBoard, Study, Trials
from gd_video import LectureScene
from gd_video.picture import optimizer_name
from gd_video.stories import require


class Optimizers(LectureScene):
    """Five optimisers race, each at its best rate. The winner depends on the length and on the function."""

    def construct(self) -> None:
        curved = Trials.of("(1 - x)^2 + 5(y - x^2)^2", start=(-1.2, 1.8), steps=100)
        aligned = Trials.of("x^2 + 100y^2", start=(-2.2, 1.4), steps=curved.steps)
        study = Study(curved, aligned, shared_rates=(0.01, 0.1), sprint=25)
        require(self, study.bears_out_the_story, *curved.best)
        self.add(board := RaceBoard(curved))
        self.title("optimizers.title", curved.definition)

        self.make_it_fair(board, study)
        self.run_the_race(board)
        self.change_the_race(board, study)
        self.sum_up(board, study)

    def make_it_fair(self, board: RaceBoard, study: Study) -> None:
        trials, (lr, other_lr) = study.curved, study.shared_rates
        with self.beat("optimizers.question", count=len(trials.best), steps=trials.steps):
            for names in (("gd", "momentum"), ("adagrad", "rmsprop", "adam")):
                self.cue()
                for name in names:
                    self.play(board.describe(name))
        first, second = (optimizer_name(trials.winner_at(rate)) for rate in study.shared_rates)
        with self.beat("optimizers.shared", lr=lr, first=first):
            self.play(board.fade_out("entrants", "ideas", "plot.note_start", "plot.note_minimum"))
            self.play(board.line_up(trials.at_rate(lr)))
            self.play(board.race(4.5))
        with self.beat("optimizers.unfair", lr=lr, first=first, other_lr=other_lr, second=second):
            self.play(board.line_up(trials.at_rate(other_lr)))
            self.play(board.race(4.5))
        with self.beat("optimizers.tune", count=len(trials.rates), last=trials.scored_steps):
            self.play(board.fade_out("plot", "chart", "across", "names"))
            self.play(board.show_tuning())
            self.play(board.try_rates(5))
        with self.beat("optimizers.fair"):
            self.play(board.mark_best_rates())

    def run_the_race(self, board: RaceBoard) -> None:
        with self.beat("optimizers.plain"):
            self.play(board.fade_out("tuning", "tuning_axes", "names"))
            self.play(board.line_up(board.trials.best, "gd"))
            self.play(board.race(4.5, "gd"))
        for key, names in (("velocity", ["momentum"]), ("scaled", ["adagrad", "rmsprop"]), ("tie", ["adam"])):
            with self.beat(f"optimizers.{key}"):
                self.play(board.bring_on(*names))
                self.play(board.race(4.5, *names))

    def change_the_race(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.lead"):
            self.play(board.fade_out("plot"))
            self.play(*board.widen_chart())
            self.play(board.race(5.5))
        with self.beat("optimizers.sprint", steps=study.sprint):
            self.play(board.move_finish(study.sprint, 3))
            self.play(board.name_leader(study.sprint))
        with self.beat("optimizers.other"):
            self.play(board.fade_out("chart", "across", "names"))
            self.title("optimizers.title", study.aligned.definition)
            self.play(board.change_function(study.aligned))
        with self.answer("optimizers.upset"):
            self.play(board.fade_out("entrants", "plot.note_start", "plot.note_minimum"))
            self.play(board.line_up(study.aligned.best))
            self.play(board.race(4))
            self.play(board.bring_on("adagrad", "rmsprop"))
            self.play(board.race(2.6, "adagrad", "rmsprop"))

    def sum_up(self, board: RaceBoard, study: Study) -> None:
        with self.beat("optimizers.results"):
            self.play(board.fade_out("plot", "chart", "across", "names"))
            self.title("optimizers.title")
            self.play(board.show_table())
            for column in range(len(study.races)):
                self.play(board.show_scores(study, column))
        with self.beat("optimizers.moral"):
            self.play(board.fade_in("table.buys"))
            for names in (("gd", "momentum"), ("adagrad", "rmsprop"), ("adam",)):
                for name in names:
                    self.play(board.show_what_it_buys(name))
                self.cue()
