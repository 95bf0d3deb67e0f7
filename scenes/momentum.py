from gd_core import descend
from gd_core.frames.text import Maths, Term
from gd_scenes.pictures.momentum import (
    CARRIED,
    EAGER,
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
_READING = 1.4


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

    def find_the_pattern(self, board: MomentumBoard) -> None:
        board.settle([board.name_minimum()])
        with self.beat("momentum.valley"):
            self.play(board.arrow("plain", board.race.plain.points[:2], FRESH, Maths("-eta g"), 1.2))
            self.cue()
            self.play(take_steps(board, SPLIT, 3.4))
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
            self.play(take_steps(board, 2, 3))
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
            self.play(board.frame_on(second[1, 1]), board.fade_in("plot.heavy", "names.heavy"))
            self.play(take_steps(board, 1, 1.4))
            self.play(
                board.arrow("velocity", run.points[:2], VELOCITY, Maths("v"), 1.2),
                board.line("term", 330, Term("momentum.velocity"), Maths(f"{VELOCITY}(v)")),
            )
            self.cue()
            self.play(
                board.arrow("carried", second[:2], CARRIED, Maths("beta v"), 1.6),
                board.line("beta", 410, Term("momentum.beta")),
                board.fade_in("names.beta"),
            )
        with self.beat("momentum.parts"):
            self.play(board.fade_out("plot.note_velocity"), board.to(0.5, trail=0.0))
            self.play(board.add_plain_step(second))
            self.cue()
            self.play(board.arrow("sum", second[::2], VELOCITY, None, 1), take_steps(board, 2, 1.8))
            self.play(board.name_sum(second), board.line("rule", 600, RULE, size=62))
            self.play(board.line("move", 700, MOVE, size=54))
            self.wait(_READING)
        with self.beat("momentum.sum"):
            self.play(board.fade_out(*board.showing("panel.")))
            self.play(board.split_sum(second, 1))
            self.cue()
            self.play(board.split_sum(second, 0))
            self.wait(_READING)

    def chart_the_velocity(self, board: MomentumBoard) -> None:
        with self.beat("momentum.steady", beta=board.beta):
            self.play(board.fade_out("plot", "names", *board.showing("panel.")))
            self.play(board.show_bars())
            self.play(board.build_up())
        with self.beat(
            "momentum.levels_off", limit=1 / (1 - board.beta), eager=EAGER, top=round(1 / (1 - EAGER))
        ):
            self.play(board.fade_out("bars.steps", "rows"))
            self.play(board.balance(board.beta, 4.8))
            self.cue()
            self.play(board.widen_bars())
            self.play(board.balance(EAGER, 1.7))
            self.play(board.give_top_speed())
            self.wait(_READING)

    def race(self, board: MomentumBoard) -> None:
        (heavy, plain), eager, both = board.runs, board.race.eager, ("plot.plain", "names.plain")
        with self.beat("momentum.race", near=NEAR, steps=heavy.steps, plain=plain.steps):
            self.play(board.fade_out("bars", "ruler", "panel.limit"))
            board.hide(*(f"plot.note_{name}" for name in ("carried", "fresh", "sum", "gain")))
            board.settle([board.frame_on()])
            board.turn(step=0.0, trail=1.0)
            self.play(board.fade_in("plot", "names", *both), board.chart_distances())
            self.play(take_steps(board, SPLIT, 3))
            for index, run in enumerate(board.runs):
                self.cue()
                self.play(take_steps(board, run.steps, 2.2))
                self.play(board.mark_arrival(index), board.fade_in("plot.arrived", "plot.goal"))
        with self.beat("momentum.more", beta=board.beta, eager=EAGER, steps=eager.steps):
            self.play(board.fade_out("chart", "plot.arrived", "plot.goal", "plot.heavy", *both))
            board.turn(step=float(board.race.furthest), beta=0.0)
            self.play(
                board.frame_on(right=eager.points[:, 0].max()),
                board.fade_in("plot.heavy"),
                board.chart_betas(),
            )
            self.cue()
            self.play(board.sweep(board.beta, 2.6))
            self.cue()
            self.play(board.sweep(EAGER, 2.8))
            self.play(board.mark_overshoot())
        half, quick = (board.race.trial(beta, SHARPER).steps for beta in (board.beta, EAGER))
        with self.beat("momentum.narrower", beta=board.beta, eager=EAGER, half=half, steps=quick):
            self.play(board.clear_notes("plot.heavy"))
            board.turn(step=0.0)
            self.play(board.frame_on())
            self.play(board.narrow(3.4))
            self.play(board.name_valleys(), board.fade_in("plot.heavy"))
            self.cue()
            self.play(take_steps(board, quick, 3, box=board.dials["plot_box"].grown(-70)))
        with self.beat("momentum.moral"):
            self.play(board.fade_out("plot", "names", "betas"))
            board.turn(step=0.0, beta=board.beta, sharper=1.0)
            board.settle([board.frame_on(wide=True)])
            self.play(board.fade_in("plot", "names", *both), *board.sum_up())
            self.play(take_steps(board, heavy.steps, 3.6))
            self.play(board.name_ends())
