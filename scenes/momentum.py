from gd_core import descend
from gd_core.frames.text import Term
from gd_scenes.pictures.momentum import (
    CARRIED,
    EAGER,
    FRESH,
    NEAR,
    SPLIT,
    VELOCITY,
    MomentumBoard,
    Race,
    step_past,
)
from gd_video import LectureScene
from gd_video.picture import rate_of, steadily
from gd_video.stories import require, run_on

RULE = f'{VELOCITY}(v) <- {CARRIED}(beta v) {FRESH}("" - eta g)'
MOVE = f"(x, y) <- (x, y) + {VELOCITY}(v)"


class Momentum(LectureScene):
    """Keep part of the last step: in a narrow valley the zigzag cancels and the progress adds up."""

    def construct(self) -> None:
        run = descend("x^2 + 20y^2", start=(-10, 3), lr=0.047, steps=50, optimizer="momentum", beta=0.5)
        self.add(board := MomentumBoard(require(self, Race.of(run), run)))
        self.title("momentum.title", board.notation.definition, rate_of(run))

        self.find_the_pattern(board)
        self.build_the_velocity(board)
        self.race(board)
        self.sweep_beta(board)

    def find_the_pattern(self, board: MomentumBoard) -> None:
        with self.beat("momentum.valley", lr=board.run.lr):
            self.play(board.draw_tangent())
            self.cue()
            first = board.race.plain.points[:2]
            self.play(board.label("gradient", "g", first[[0, 0]] + (0, 0.7), "slope", 1), board.show_stride())
            self.play(board.label("plain", "-eta g", first, FRESH, -1))
            self.cue()
            self.play(board.hop(1), board.fade_out("plot.note_gradient"))
            run_on(self, board, SPLIT, seconds=3.4)
        with self.beat("momentum.across"):
            self.play(board.clear_notes(), board.to(0.4, slope=0.0), board.frame_aside())
            self.play(board.show_bars("across"), board.fade_in("plot.trail1", opacity=0.3))
            self.play(board.to(3.6, across_split=steadily(0, SPLIT)))
        with self.beat("momentum.along"):
            self.play(board.fade_out("plot.across"), board.show_bars("along"))
            self.play(board.to(3.2, along_split=steadily(0, SPLIT)))
            self.cue()
            self.cue()
            self.play(board.draw_sum())

    def build_the_velocity(self, board: MomentumBoard) -> None:
        run, beta = board.run, board.run.settings["beta"]
        second = board.corners(run, 1)
        with self.beat("momentum.rule", beta=beta):
            self.play(board.clear_notes("plot.along"), board.show_bars("along", "across", opacity=0))
            self.play(
                board.write("term", Term("momentum.velocity")), board.rewind(), board.frame_aside(second)
            )
            self.play(
                board.fade_out("names.plain", *board.layers_of(1)),
                board.fade_in("names.heavy", *board.layers_of(0)),
            )
            self.play(board.write("rule", RULE))
            self.cue()
            self.play(board.write("beta", Term("momentum.beta")))
            self.cue()
            self.play(board.fade_in("memory"), board.to(2.4, ages=SPLIT + 1.0))
            self.cue()
            self.play(board.write("move", MOVE, before="beta"))
        with self.beat("momentum.first"):
            self.play(board.hop(2.4))
            self.play(board.draw_velocity(), board.label("velocity", "v", run.points[:2], VELOCITY, -1))
        with self.beat("momentum.parts"):
            board.draw_pushes(run, 1)
            self.play(board.push(0, 1.2))
            self.play(board.label("carried", "beta v", second[:2], CARRIED, -1))
            self.cue()
            self.play(board.push(1, 2.4))
            self.play(board.label("fresh", "-eta g", second[1:], FRESH, 1))
        with self.beat("momentum.cancel"):
            self.play(board.tabulate(run, 1), board.fade_out("memory", *board.showing("plot.note_velocity")))
            self.play(board.hop(3))
        with self.beat("momentum.again"):
            for step in 2, 3:
                self.play(board.clear_notes("plot.pushes", "panel.table"), run_time=0.2)
                board.draw_pushes(run, step)
                self.play(board.push(0, 0.5))
                self.play(board.push(1, 1))
                self.play(board.hop(1.2))

    def race(self, board: MomentumBoard) -> None:
        with self.beat("momentum.compare"):
            self.play(board.fade_out("plot.pushes"), board.panel.clear(), board.rewind(), board.frame_aside())
            board.pair_bars()
            self.play(board.show_bars("along", "across"), board.fade_in("names.plain", *board.layers_of(1)))
            run_on(self, board, SPLIT, seconds=4.4)
        with self.beat("momentum.race", near=NEAR, steps=board.run.steps, plain=board.last):
            self.play(board.show_bars("along", "across", opacity=0))
            self.play(board.chart_distances())
            for index, run in enumerate(board.runs):
                self.cue()
                run_on(self, board, run.steps, seconds=2.2)
                self.play(board.mark_arrival(index))

    def sweep_beta(self, board: MomentumBoard) -> None:
        beta, eager = board.run.settings["beta"], board.race.eager
        past = step_past(eager)
        corners = board.corners(eager, past)
        with self.beat("momentum.more", beta=beta):
            runs = *board.layers_of(0), *board.layers_of(1)
            self.play(
                board.fade_out("chart", "names.plain", *runs), board.frame_aside(eager.points, 1.15 * corners)
            )
            board.settle([board.chart_betas(), board.sweep(0, 0, 1)])
            board.hide("betas", "plot.trial")
            self.play(board.fade_in("betas", "plot.trial"))
            self.cue()
            self.play(board.sweep(0, beta, 3.6))
            self.play(board.mark_beta((-10, 56)))
        with self.answer("momentum.too_much", beta=EAGER, steps=eager.steps):
            self.play(board.sweep(beta, EAGER, 4))
            self.play(board.mark_beta((-30, 10)))
        with self.beat("momentum.overshoot"):
            self.play(board.fade_out("betas"), board.to(0.8, tried=lambda p: round(eager.steps * (1 - p))))
            self.play(
                board.write("rule", RULE), board.fade_in("memory"), board.to(3, tried=steadily(0, past))
            )
            self.cue()
            board.draw_pushes(eager, past)
            self.play(board.push(0, 0.6), board.label("carried", "beta v", corners[:2], CARRIED, -1))
            self.play(board.push(1, 1.2), board.tabulate(eager, past))
            self.play(board.label("fresh", "-eta g", corners[1:], FRESH, 1))
            self.cue()
            self.play(board.to(1.2, tried=steadily(past, past + 1)))
        with self.beat("momentum.moral"):
            self.play(board.clear_notes("plot.trial", "plot.pushes", "panel.table"), board.fade_out("memory"))
            board.turn(trial=None, step=0.0)
            self.play(board.frame_aside(), board.fade_in("names.plain", *runs))
            self.play(board.write("move", MOVE), board.show_betas_below())
            run_on(self, board, board.run.steps, seconds=3.4)
