from gd_core.frames.text import Phrase
from gd_scenes.pictures.optimizers import RaceBoard, Trials, TrialsGrid, is_held_back_by_first_slopes, leader
from gd_video import LectureScene
from gd_video.picture import optimizer_name

FAMILIES = {"one_rate": ("gd", "momentum", "nesterov"), "own_rates": ("adagrad", "rmsprop", "adam")}


class Optimizers(LectureScene):
    """Six optimisers race down a curved valley, each at its best learning rate from the same grid."""

    def construct(self) -> None:
        trials = Trials.of(
            "(1 - x)^2 + 5(y - x^2)^2",
            start=(-1.2, 1.8),
            steps=60,
            optimizers=("momentum", "gd", "nesterov", "adagrad", "rmsprop", "adam"),
            rates=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
        )
        runs = trials.best
        self.add(board := RaceBoard(runs))
        self.title("optimizers.title", board.notation.definition)
        grid = TrialsGrid(board, trials)

        self.say("optimizers.question", count=len(runs), steps=board.last)
        for family, names in FAMILIES.items():
            if members := [index for index in board.order if runs[index].optimizer.name in names]:
                with self.beat(f"optimizers.{family}"):
                    if not board.showing("rows"):
                        self.play(board.fade_out("plot", "entrants"))
                        self.play(board.fade_in("rows"), grid.name_steady_steps())
                    self.play(*grid.light(family, members))
                    for index in members:
                        self.play(grid.describe(index, Phrase(f"optimizers.{runs[index].optimizer.name}")))
                        self.play(grid.show_steady_steps(index))
        with self.beat("optimizers.grid"):
            self.play(board.fade_out("plot", "entrants", *board.showing("rule", "band")))
            self.play(board.fade_in("grid", "rows"))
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
            self.play(board.fade_out("grid", "rows"))
            self.play(board.show_lanes())
            self.wait(0.6)
            self.play(board.step_to(board.last, 8))
        winner = leader(runs)
        with self.beat("optimizers.winner", name=optimizer_name(runs[winner]), loss=runs[winner].losses[-1]):
            self.play(*board.spotlight([winner]), board.mark_winner(winner))
        for loser in sorted(board.order, key=lambda index: -runs[index].losses[-1])[:2]:
            if is_held_back_by_first_slopes(runs[loser]):
                with self.beat(f"optimizers.{runs[loser].optimizer.name}_trails"):
                    self.play(*board.spotlight([loser]))
        with self.beat("optimizers.moral"):
            self.play(*board.spotlight(range(len(runs))))
