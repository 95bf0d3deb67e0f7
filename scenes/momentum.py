import math

from gd_core import descend
from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.momentum import (
    BOLDER,
    CARRIED,
    EAGER,
    FRESH,
    MOVE,
    NARROWER,
    NEAR,
    RULE,
    SIGN,
    SPLIT,
    VELOCITY,
    MomentumBoard,
    Race,
    corners,
)
from gd_video import LectureScene
from gd_video.picture import about, rewind, take_steps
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
        self.race(board)
        self.sweep_beta(board)

    def find_the_pattern(self, board: MomentumBoard) -> None:
        board.settle([board.name_symbols()])
        with self.beat("momentum.valley"):
            self.play(board.arrow("plain", board.race.plain.points[:2], FRESH, Maths("-eta g"), 1.2))
            self.cue()
            self.play(take_steps(board, SPLIT, 3.4))
            self.cue()
            self.play(board.name_optimiser())
        with self.beat("momentum.pattern"):
            self.play(
                board.clear_notes("names.term", "plot.levels"), board.fade_in("plot.plain", opacity=0.3)
            )
            self.play(board.show_part(1))
            self.cue()
            self.play(board.show_part(0))

    def build_the_velocity(self, board: MomentumBoard) -> None:
        run = board.race.heavy
        second = corners(run, 1)
        with self.beat("momentum.first"):
            self.play(board.clear_notes("plot.plain", "names.plain"), rewind(board, SPLIT))
            self.play(board.fade_in("plot.heavy", "names.heavy", "plot.levels"))
            self.play(take_steps(board, 1, 1.6))
            self.cue()
            self.play(board.frame_aside(second))
            self.play(
                board.arrow("velocity", run.points[:2], VELOCITY, Maths("v"), 1.2),
                board.line("term", 230, Term("momentum.velocity"), Maths(f"{VELOCITY}(v)")),
            )
        with self.beat("momentum.parts", beta=board.beta):
            self.play(
                board.arrow("carried", second[:2], CARRIED, Maths("beta v"), 1.6),
                board.line("beta", 300, Term("momentum.beta")),
                board.fade_in("names.beta"),
            )
            self.cue()
            self.play(board.add_plain_step(second))
            self.wait(_READING)
        with self.beat("momentum.sum"):
            self.play(
                board.fade_out("plot.note_velocity", "plot.note_measured"), board.slide_plain_step(second)
            )
            self.play(board.line("rule", 460, RULE, size=62))
            self.cue()
            self.play(board.fade_out("plot.note_ghost"), board.line("move", 560, MOVE, size=54))
            self.play(board.arrow("sum", second[::2], VELOCITY, Maths("v"), 1), take_steps(board, 2, 1.8))
            self.wait(_READING)
        with self.beat("momentum.cancel"):
            self.play(board.fade_out(*board.showing("panel.")))
            for axis in range(2):
                self.play(board.add_up(second, axis))
                self.cue()
            self.wait(_READING)
        with self.beat("momentum.steady"):
            self.play(board.fade_out("plot", "names", *board.showing("panel.")))
            self.play(board.show_rule_above(), *board.build_up(), board.descend_ramps())
        with self.beat("momentum.levels_off", limit=1 / (1 - board.beta)):
            self.play(board.fade_out("panel.ramps"), board.to(3.2, dropped=1.0))
            self.cue()
            for move in board.find_the_balance():
                self.play(move)
            self.wait(_READING)

    def race(self, board: MomentumBoard) -> None:
        heavy, plain = board.runs
        with self.answer("momentum.race", near=NEAR, steps=heavy.steps, plain=plain.steps):
            self.play(board.fade_out("steady", *board.showing("panel.")))
            board.hide("plot.note_carried", "plot.note_fresh", "plot.note_sum")
            board.settle([board.frame_aside()])
            board.turn(step=0.0)
            self.play(board.fade_in("plot", "names", "plot.plain", "names.plain"), board.chart_distances())
            for index, run in enumerate(board.runs):
                self.play(take_steps(board, run.steps, 2.6 - 0.6 * index))
                self.play(board.mark_arrival(index))
        bold = board.race.trial(board.beta, bolder=BOLDER)
        with self.beat("momentum.bolder", lr=bold.lr, steps=bold.steps):
            self.play(board.fade_out("chart", "plot.arrived", "plot.levels"))
            board.turn(step=math.inf)
            self.play(board.show_safe_rates())
            self.cue()
            self.play(board.to(3, bolder=BOLDER), board.fade_in("plot.plain", opacity=0.5))
            self.play(board.give_verdicts())
            self.wait(_READING)

    def sweep_beta(self, board: MomentumBoard) -> None:
        race, plain = board.race, ("plot.plain", "names.plain")
        with self.beat("momentum.more", beta=board.beta):
            self.play(board.fade_out("plot.heavy", *plain, *board.showing("panel.")))
            board.turn(beta=0.0, bolder=1.0)
            self.play(board.frame_aside(race.eager.points), board.fade_in("plot.heavy"), board.chart_betas())
            self.cue()
            self.play(board.sweep(board.beta, 3.4))
            self.play(board.mark_count("heavy", (-24, 24)))
        with self.answer("momentum.too_much", beta=EAGER, steps=race.eager.steps):
            self.play(board.sweep(EAGER, 3.6))
            self.play(board.mark_count("eager", (-28, 10)))
        with self.beat("momentum.swings"):
            self.play(board.fade_out("betas"))
            for axis in range(2):
                self.play(*board.chart_swings(axis))
                self.cue()
        ratio = race.valley.loss.condition_number
        with self.beat("momentum.narrower", ratio=ratio, larger=NARROWER * ratio, beta=EAGER):
            self.play(board.fade_out("along", "across", "plot", "names"))
            for move in board.chart_narrower():
                self.play(*move)
                self.cue()
        quick, slow = (race.trial(beta, NARROWER).steps for beta in (EAGER, 0))
        with self.beat("momentum.tenfold", beta=EAGER, steps=quick, plain=about(slow)):
            self.play(board.fade_out("betas"))
            board.turn(step=0.0, narrower=float(NARROWER))
            board.settle([board.frame_wide()])
            self.play(board.fade_in("plot", "names", "plot.levels", *plain), board.mark_build_up())
            self.cue()
            self.play(take_steps(board, quick, 4.4, speeding=1.4, box=SIGN))
            self.wait(_READING)
        with self.beat("momentum.moral"):
            self.play(board.fade_out("plot", "names"))
            board.hide("plot.note_most")
            board.turn(step=0.0, narrower=1.0, beta=board.beta)
            board.settle([board.frame_aside()])
            self.play(board.fade_in("plot", "names"), *board.sum_up())
            self.play(take_steps(board, race.heavy.steps, 4))
            self.play(board.line("agree", 680, Phrase("momentum.agree"), size=50))
