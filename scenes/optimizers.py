from gd_core.tuning import Trials, leader
from gd_video import LectureScene
from gd_video.stories.running import run_on
from gd_video.views.notation import optimizer_name
from gd_video.views.race import RaceBoard
from gd_video.views.trials import TrialsGrid

FAMILIES = {"velocity": ("momentum", "nesterov"), "scaled": ("adagrad", "rmsprop"), "both": ("adam",)}


class Optimizers(LectureScene):
    """Six optimisers race down a curved valley, each at its best learning rate from the same grid."""

    def construct(self) -> None:
        trials = Trials.of(
            "(1 - x)^2 + 5(y - x^2)^2",
            start=(-1.2, 1.8),
            steps=60,
            optimizers=("gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"),
            rates=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
        )
        runs = trials.best
        self.add(board := RaceBoard(runs))
        self.title("optimizers.title", board.notation.definition)
        grid = TrialsGrid(board, trials)

        with self.beat("optimizers.question", count=len(runs), steps=board.last):
            pass
        with self.beat("optimizers.grid"):
            self.play(board.fade_out("plot", "entrants"))
            self.play(board.fade_in("grid"))
            self.play(grid.fill())
        if upset := trials.upset():
            (lr, first), (other_lr, second) = ((run.lr, optimizer_name(run)) for run in upset.values())
            with self.beat("optimizers.unfair", lr=lr, first=first, other_lr=other_lr, second=second):
                for column in upset:
                    self.play(grid.mark_column(column))
                    self.wait(1.2)
        with self.beat("optimizers.fair"):
            self.play(board.fade_out(*board.showing("grid.column")))
            self.play(grid.mark_best())

        with self.beat("optimizers.race"):
            self.play(board.fade_out("grid", "plot.levels"))
            self.play(board.fade_in("plot", "readouts"), board.show_chart())
            run_on(self, board, seconds=8)
        for family, names in FAMILIES.items():
            if members := [index for index, run in enumerate(runs) if run.optimizer.name in names]:
                with self.beat(f"optimizers.{family}"):
                    self.play(*board.spotlight(members))
        winner = leader(runs)
        with self.beat("optimizers.winner", name=optimizer_name(runs[winner]), loss=runs[winner].losses[-1]):
            self.play(*board.spotlight([winner]))
        with self.beat("optimizers.moral"):
            self.play(*board.spotlight(range(len(runs))))
