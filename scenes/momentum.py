from gd_core import descend
from gd_core.frames.text import Maths, Term
from gd_scenes.pictures.momentum import (
    CARRIED,
    EAGER,
    EXCESSIVE,
    FRESH,
    MOVE,
    NEAR,
    RULE,
    SHARPER,
    SPLIT,
    VELOCITY,
    MomentumBoard,
    Race,
    corners,
)
from gd_video import LectureScene
from gd_video.picture import rewind, take_steps
from gd_video.stories import require

# Seconds in which to read something that has just been written.
_READING = 1.0
_PLAIN = "plot.plain", "names.plain"


class Momentum(LectureScene):
    """Keep part of the last step, so that steps which agree build up along a narrow valley."""

    def construct(self) -> None:
        run = descend("x^2 + 20y^2", start=(-10, 3), lr=0.047, steps=50, optimizer="momentum", beta=0.5)
        self.add(board := MomentumBoard(require(self, Race.of(run), run)))
        self.title("momentum.title")

        self.find_the_pattern(board)
        self.build_the_velocity(board)
        self.chart_the_velocity(board)
        self.race(board)
        self.choose_beta(board)

    def find_the_pattern(self, board: MomentumBoard) -> None:
        board.settle([board.name_minimum()])
        with self.beat("momentum.valley"):
            self.play(board.arrow("plain", board.race.plain.points[:2], FRESH, Maths("-eta g"), 1.2))
            self.cue()
            self.play(take_steps(board, SPLIT, 3))
        with self.beat("momentum.pattern"):
            self.play(board.clear_notes(), board.fade_in("plot.plain", opacity=0.3))
            self.play(board.show_part(1))
            self.cue()
            self.play(board.show_part(0))
        with self.beat("momentum.doubled"):
            self.play(board.clear_notes("plot.plain"))
            self.play(board.frame_on(-8.5, 6, wide=True))
            board.turn(step=0.0, boost=2)
            self.play(board.fade_in("plot.plain"))
            self.cue()
            self.play(take_steps(board, 2, 2.2))
            self.play(board.point_outwards())
        with self.beat("momentum.pair"):
            self.play(board.clear_notes("plot.plain"))
            board.turn(step=float(SPLIT), boost=1)
            self.play(board.frame_on(wide=True), board.fade_in("plot.plain", opacity=0.3))
            self.cue()
            self.play(board.add_two_steps())

    def build_the_velocity(self, board: MomentumBoard) -> None:
        run = board.race.heavy
        second = corners(run, 1)
        with self.beat("momentum.first", beta=board.beta):
            self.play(board.clear_notes("plot.plain", "names.plain"), rewind(board, SPLIT))
            self.play(board.close_in(0, 1), board.fade_in("plot.heavy", "names.heavy"))
            self.play(take_steps(board, 1, 1.4))
            self.play(
                board.arrow("velocity", run.points[:2], VELOCITY, Maths("v"), 1.2),
                board.line("term", 340, Term("momentum.velocity"), Maths(f"{VELOCITY}(v)")),
            )
            self.cue()
            self.play(
                board.arrow("carried", second[:2], CARRIED, Maths("beta v"), 1.6),
                board.line("beta", 440, Term("momentum.beta")),
                board.fade_in("names.beta"),
            )
        with self.beat("momentum.parts"):
            self.play(board.fade_out("plot.note_velocity"), board.to(0.5, trail=0.0))
            self.play(board.add_plain_step(second), board.keep_plain_step(second))
            self.wait(_READING)
            self.play(board.fade_out("plot.note_ghost"))
            self.play(board.close_in(1))
            self.cue()
            self.play(board.arrow("sum", second[::2], VELOCITY, None, 1), take_steps(board, 2, 1.8))
            self.play(board.name_sum(second), board.line("rule", 620, RULE, size=80))
            self.play(board.line("move", 740, MOVE, size=66))
            self.wait(_READING)
        with self.beat("momentum.sum"):
            self.play(board.fade_out(*board.showing("panel.")))
            self.play(board.split_sum(second, 1))
            self.cue()
            self.play(board.split_sum(second, 0))
            self.wait(_READING)

    def chart_the_velocity(self, board: MomentumBoard) -> None:
        with self.beat("momentum.steady", beta=board.beta):
            self.play(board.fade_out("plot", "names", *board.showing("panel."), *board.showing("plot.note_")))
            self.play(board.show_bars())
            self.play(board.build_up())
        with self.beat(
            "momentum.levels_off", limit=1 / (1 - board.beta), eager=EAGER, top=round(1 / (1 - EAGER))
        ):
            self.play(board.fade_out("bars.steps", "rows", "slope"))
            self.play(board.fit_bars(board.beta))
            self.cue()
            self.play(board.balance(board.beta, 4.7))
            self.cue()
            self.play(board.fit_bars(EAGER))
            self.play(board.balance(EAGER, 1.7))
            self.play(board.give_top_speed())
            self.wait(_READING)

    def race(self, board: MomentumBoard) -> None:
        heavy, plain = board.runs
        with self.beat("momentum.race", near=NEAR, steps=heavy.steps, plain=plain.steps):
            self.play(board.fade_out("bars", "ruler", *board.showing("panel.")))
            board.settle([board.frame_on()])
            board.turn(step=0.0, trail=1.0)
            self.play(board.fade_in("plot", "names", *_PLAIN), board.chart_distances())
            self.play(take_steps(board, SPLIT, 2.2))
            for index, run in enumerate(board.runs):
                self.cue()
                self.play(take_steps(board, run.steps, 1.7))
                self.play(board.mark_arrival(index))

    def choose_beta(self, board: MomentumBoard) -> None:
        eager = board.race.eager
        with self.beat("momentum.more", beta=board.beta):
            self.play(board.fade_out("chart", "plot.heavy", *_PLAIN))
            board.turn(step=float(board.race.furthest), beta=0.0)
            window = board.frame_on(right=eager.points[:, 0].max())
            self.play(window, board.fade_in("plot.heavy"), board.chart_betas())
            self.cue()
            self.play(board.sweep(board.beta, 2))
            self.cue()
            self.play(board.sweep(EAGER, 2))
        with self.beat("momentum.swings", eager=EAGER, steps=eager.steps):
            self.play(board.fade_out("betas"))
            self.play(board.chart_swings(), board.mark_overshoot())
            self.cue()
            self.play(take_steps(board, eager.steps, 3.8, speeding=1.4), board.to(0.5, trail=0.35))
        quick, slow = (board.race.trial(beta, SHARPER).steps for beta in (EAGER, 0))
        with self.beat("momentum.narrower", eager=EAGER):
            self.play(board.clear_notes("plot.heavy", "swings", "names.count"))
            board.turn(step=0.0, trail=1.0)
            self.play(board.fade_in("betas", "plot.heavy"))
            self.play(board.narrow(3))
            self.cue()
            self.play(board.to(0.5, traced=EXCESSIVE))
            self.wait(_READING)
        with self.beat("momentum.wins", steps=quick, plain=slow):
            self.play(board.fade_out("betas"))
            self.play(board.frame_on(wide=True), board.fade_in("names.count", *_PLAIN))
            self.play(take_steps(board, quick, 3.6))
            self.play(board.name_ends())
        with self.beat("momentum.moral"):
            self.play(board.fade_out("plot", "names"))
            board.hide("plot.note_ends")
            board.turn(step=0.0, beta=board.beta, sharper=1.0)
            self.play(board.fade_in("plot", "names"), *board.sum_up())
            self.play(take_steps(board, board.race.heavy.steps, 3.2))
            self.play(board.name_ends())
