from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_core.frames.text import Phrase
from gd_scenes.pictures.stability import LimitBoard
from gd_video import LectureScene
from gd_video.stories import require

TITLE = "stability.title"


class Stability(LectureScene):
    """Turn up the learning rate, then narrow the parabola: descent converges while η < 2 / curvature."""

    def construct(self) -> None:
        run = descend("x^2", start=-2, lr=0.1, steps=5)
        parabola = require(self, parabola_of(run), run)
        centred = parabola.vertex == 0 == run.objective.value(0)
        require(
            self, centred and 0 < parabola.factor < 1 and abs(run.points[0, 0]) >= 1 and run.steps > 1, run
        )
        board = LimitBoard(run, parabola.curvature)
        self.add(board)
        self.title(TITLE, board.notation.definition)

        self.turn_up_the_rate(board)
        self.narrow_the_parabola(board)
        self.find_the_law(board)
        self.leave_the_parabola(board)

    def turn_up_the_rate(self, board: LimitBoard) -> None:
        limit, c = board.limit, board.dials["curvature"]
        with self.beat("stability.question", steps=board.last, lr=board.run.lr):
            self.play(board.step_to(board.last, 4.4))
            self.play(board.to(0.4, slope=0.0))
        with self.beat("stability.factor", c=c):
            self.play(board.write_slope())
            self.cue()
            self.play(board.write_factor())
            self.play(board.show_factor())
        with self.beat("stability.gentle", lr=limit / 2):
            self.play(board.to(2.6, lr=0.33 * limit))
            self.cue()
            self.play(board.to(1.8, lr=limit / 2))
        with self.beat("stability.zigzag"):
            self.play(board.to(4, lr=0.9 * limit))
        with self.beat("stability.limit", limit=limit):
            self.play(board.to(1.6, lr=limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(2.2, lr=1.05 * limit))

    def narrow_the_parabola(self, board: LimitBoard) -> None:
        lr, wide = board.limit / 4, board.dials["curvature"]
        with self.beat("stability.curvature", c=wide):
            self.play(board.panel.clear(), board.fade_out("side", "ruler.rate"), board.show_run(0))
            self.play(*board.show_slopes())
            self.play(board.slide_across(2.8))
            self.cue()
            self.play(board.to(0.8, probe=0.0))
            self.play(board.to(1.6, probe=1.0, measured=1.0))
            self.cue()
            self.play(board.name_curvature())
            self.wait(0.8)
        with self.beat("stability.safe", lr=lr):
            board.turn(step=0.0, slope=1.0)
            self.play(board.fade_out("plot.probe", "slopes.probe"), board.fade_in("ruler.rate"))
            self.play(board.to(1.2, lr=lr), board.show_run(1))
            self.play(board.step_to(board.last, 3))
            self.play(board.to(0.4, slope=0.0))
        with self.beat("stability.narrower"):
            self.title(TITLE, Phrase("stability.narrowing"))
            self.play(board.fade_in("plot.first"), board.to(2.4, curvature=2 * wide))
            self.cue()
            self.play(board.to(2.4, curvature=3.4 * wide))
        with self.beat("stability.breaks", edge=2 / lr, c=5 * wide):
            self.play(board.to(1.8, curvature=2 / lr))
            self.wait(0.6)
            self.cue()
            self.play(board.to(2.2, curvature=5 * wide))

    def find_the_law(self, board: LimitBoard) -> None:
        limit, c = board.limit, board.dials["curvature"]
        with self.beat("stability.stride"):
            self.title(TITLE, board.definition, Phrase("stability.has", c=c))
            self.play(board.panel.clear(), board.fade_out("slopes", "plot.first"), board.show_run(0))
            board.turn(step=0.0, slope=1.0)
            self.play(board.close_in(), board.show_run(1))
            self.cue()
            self.play(board.measure_distance(), board.argue("slope"))
            self.wait(1.4)
            self.cue()
            self.play(board.show_stride(1.4), board.argue("step"), board.name_step())
            self.wait(0.8)
        with self.beat("stability.across"):
            self.play(board.step_to(AIMED, 0.6))
            self.play(board.to(1.6, lr=limit), board.measure_beyond())
            self.wait(1)
            self.cue()
            self.play(board.to(1.8, lr=0.8 * limit), board.argue("short"))
        with self.beat("stability.law"):
            self.play(board.argue("bound"))
            self.wait(0.8)
            self.cue()
            self.play(board.cancel_distance())
            self.cue()
            self.play(board.state_law())
            self.wait(1.6)
        with self.beat(
            "stability.both", first=board.first_limit, wide=2 / board.first_limit, c=c, limit=limit
        ):
            self.play(board.forget_argument(), board.clear_notes())
            self.play(*board.give_examples())
            self.cue()
            self.play(board.step_to(board.last, 3.2))
            self.play(board.to(0.4, slope=0.0))

    def leave_the_parabola(self, board: LimitBoard) -> None:
        limit = board.limit
        with self.beat("stability.any_curve"):
            self.title(TITLE, Phrase("stability.lopsided", c=board.dials["curvature"]))
            self.play(board.fade_out("examples"), board.show_run(0))
            self.play(board.to(2.4, skew=1.0), board.qualify("exact_on", 0))
            self.cue()
            self.play(*board.fit_parabola())
        with self.beat("stability.guide"):
            self.play(board.show_run(1), board.qualify("guide_near", 1))
            self.play(board.to(2, lr=1.15 * limit))
            self.wait(0.6)
            self.cue()
            self.play(board.to(2.4, lr=0.85 * limit))
