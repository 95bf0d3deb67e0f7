import math

from gd_core import descend
from gd_core.frames.text import Maths, Phrase, Term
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
        with self.beat("momentum.pair"):
            self.play(board.clear_notes())
            self.play(board.add_two_steps())

    def build_the_velocity(self, board: MomentumBoard) -> None:
        run = board.race.heavy
        second = corners(run, 1)
        with self.beat("momentum.first"):
            self.play(board.clear_notes("plot.plain", "names.plain"), rewind(board, SPLIT))
            self.play(board.fade_in("plot.heavy", "names.heavy"))
            self.play(take_steps(board, 1, 1.6))
            self.play(board.frame_closely(run.points[:2], second), board.fade_in("plot.ground", opacity=0.3))
            self.play(board.name_stretch())
            self.cue()
            self.play(
                board.arrow("velocity", run.points[:2], VELOCITY, Maths("v"), 1.2),
                board.line("term", 330, Term("momentum.velocity"), Maths(f"{VELOCITY}(v)")),
            )
        with self.beat("momentum.parts", beta=board.beta):
            self.play(
                board.arrow("carried", second[:2], CARRIED, Maths("beta v"), 1.6),
                board.line("beta", 410, Term("momentum.beta")),
                board.fade_in("names.beta"),
            )
            self.cue()
            self.play(board.add_plain_step(second))
            self.wait(_READING)
        with self.beat("momentum.sum"):
            self.play(
                board.fade_out("plot.note_velocity", "plot.note_measured"), board.slide_plain_step(second)
            )
            self.play(board.line("rule", 600, RULE, size=62))
            self.cue()
            self.play(board.line("move", 700, MOVE, size=54))
            self.play(board.arrow("sum", second[::2], VELOCITY, None, 1), take_steps(board, 2, 1.8))
            self.cue()
            self.play(board.mark_gain(second))
            self.wait(_READING)

    def chart_the_velocity(self, board: MomentumBoard) -> None:
        beta = board.beta
        with self.beat("momentum.steady"):
            self.play(board.fade_out("plot", "names", *board.showing("panel.")))
            self.play(*board.build_up(), board.descend_ramps())
        with self.beat("momentum.levels_off", limit=1 / (1 - beta)):
            self.play(board.fade_out("panel.ramps"))
            for move in board.find_the_balance():
                self.play(move)
                self.wait(_READING / 2)
            self.wait(_READING)
        with self.beat("momentum.reversing", times=round(1 / (1 + beta), 2)):
            self.play(board.fade_out(*board.showing("panel.")), board.fade_out("bars.dropped"))
            self.play(board.make_room())
            self.play(*board.swing())
            self.cue()
            self.play(board.fade_in("swings.level"))
            self.wait(_READING)

    def race(self, board: MomentumBoard) -> None:
        (heavy, plain), eager, both = board.runs, board.race.eager, ("plot.plain", "names.plain")
        with self.beat("momentum.doubled"):
            self.play(board.fade_out("bars", "swings", "key", *board.showing("panel.")))
            board.hide(
                *(f"plot.note_{name}" for name in ("carried", "fresh", "sum", "ghost", "gain", "stretch"))
            )
            board.hide("plot.heavy", "names.heavy", "names.beta")
            board.settle([board.frame_widely(-8.5, 8.5), board.fade_in("plot.ground")])
            board.turn(step=0.0, boost=2, rise=200)
            self.play(board.fade_in("plot", "names", *both))
            self.cue()
            self.play(take_steps(board, 2, 3))
            self.play(board.point_outwards(), board.remark("flies", (-6.6, 6.5), FRESH))
        with self.beat("momentum.strides", beta=board.beta):
            self.play(board.clear_notes("plot.plain"))
            board.turn(step=0.0, boost=1)
            self.play(board.frame_widely(-4.4), board.to(1.2, rise=80))
            self.play(
                board.fade_in("plot.heavy", "names.heavy", "names.beta", *both), board.lay_out_strides()
            )
            self.play(take_steps(board, SPLIT, 4))
        with self.beat("momentum.race", near=NEAR, steps=heavy.steps, plain=plain.steps):
            self.play(board.clear_notes())
            self.play(board.frame_aside())
            self.play(board.chart_distances())
            for index, run in enumerate(board.runs):
                self.play(take_steps(board, run.steps, 2.8 - 0.6 * index))
                self.play(board.mark_arrival(index), board.fade_in("plot.arrived"))
        with self.beat("momentum.more", beta=board.beta, eager=EAGER, steps=eager.steps):
            self.play(board.fade_out("chart", "plot.arrived", "plot.heavy", *both))
            board.turn(step=math.inf, beta=0.0)
            self.play(board.frame_aside(eager.points), board.fade_in("plot.heavy"), board.chart_betas())
            self.cue()
            self.play(board.sweep(board.beta, 2.6))
            self.play(board.mark_count("heavy", (-24, 24)))
            self.cue()
            self.play(board.sweep(EAGER, 2.8))
            self.play(board.mark_count("eager", (-28, 10)), board.mark_best())
        with self.beat("momentum.swings", beta=EAGER):
            self.play(board.fade_out("plot.heavy"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.heavy"), take_steps(board, board.race.furthest, 3))
            self.play(board.mark_overshoot())
        slow, quick = (board.race.trial(beta, SHARPER).steps for beta in (0, EAGER))
        with self.beat("momentum.narrower", beta=EAGER, plain=slow, steps=quick):
            self.play(board.clear_notes(), board.fade_out("plot.heavy", "betas"))
            board.turn(step=0.0)
            self.play(board.frame_widely(-3.6))
            self.play(board.to(2, sharper=float(SHARPER), rise=400))
            self.cue()
            self.play(board.fade_in("plot.heavy", *both))
            self.play(take_steps(board, quick, 3.4, box=board.dials["plot_box"].grown(-70)))
            self.play(
                board.remark("arrives", (-3.4, 1.5), VELOCITY, steps=quick),
                board.remark("slow", (-6.3, -2.6), FRESH, steps=slow),
            )
        with self.beat("momentum.moral"):
            self.play(board.fade_out("plot", "names"))
            board.hide("plot.note_arrives", "plot.note_slow")
            board.turn(step=0.0, beta=board.beta, sharper=1.0, rise=80)
            board.settle([board.frame_aside()])
            self.play(board.fade_in("plot", "names", *both), *board.sum_up())
            self.play(take_steps(board, heavy.steps, 3.6))
            self.play(
                board.line("agree", 660, Phrase("momentum.agree")),
                board.line("differ", 740, Phrase("momentum.differ")),
            )
