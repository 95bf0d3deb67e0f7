from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.saddle import Parting, SaddleBoard, pause
from gd_video import LectureScene
from gd_video.picture import rewind
from gd_video.stories import require

# Seconds in which to read what has just been written.
READING = 1.2


class Saddle(LectureScene):
    """Why the loss can pause and fall again: a saddle point draws descent in, and then drives it out."""

    def construct(self) -> None:
        leaves = descend("6 + x^2 - y^2", start=(-2, -0.001), lr=0.1, steps=42)
        gentle = descend("6 + x^2 - 0.1y^2", start=(-2, -0.25), lr=0.1, steps=194)
        parting = require(self, Parting.of(leaves, gentle), leaves, view="surface")
        # Before the board is added, the heading has no formula.
        self.title("saddle.title")
        self.add(board := SaddleBoard(parting))

        self.ask(board, parting)
        self.define(board)
        self.explain(board, parting)
        self.try_starts(board, parting)
        self.soften_the_hill(board, parting)

    def ask(self, board: SaddleBoard, parting: Parting) -> None:
        # The first frame is the poster, so the fall is already drawn.
        board.turn(step=float(pause(parting.leaves)[0]))
        with self.beat("saddle.flat"):
            self.play(board.run_to(parting.nearest + 7, 4))
        with self.beat("saddle.escapes"):
            self.play(board.run_to(parting.leaves.steps, 2.6))
            self.play(board.fade_in("losses.pause"))
        with self.beat("saddle.stationary"):
            self.play(board.place_chart("side"), rewind(board, parting.leaves.steps))
            self.play(board.fade_in("plot", "function"))
            self.play(board.run_to(parting.nearest, 3))
            self.cue()
            self.play(board.name_point(Phrase("saddle.no_slope"), "slope"))

    def define(self, board: SaddleBoard) -> None:
        for axis, key in enumerate(("saddle.valley", "saddle.hill")):
            with self.beat(key):
                self.play(board.fade_out("losses", "count", "plot.name", *board.ball_layers))
                # Face each slice squarely, so that the point is its lowest or highest on the page too.
                turn = board.to(1.6, azimuth=(4.0, 94.0)[axis], elevation=(30.0, 40.0)[axis])
                self.play(turn, *[board.fade_out("plot.slice0")][:axis])
                self.play(board.fade_in(f"part{axis}"), board.to(2.2, **{f"sliced{axis}": 1.0}))
                self.cue()
                self.play(board.fade_in(f"part{axis}.curvature"))
                self.wait(READING)
        with self.beat("saddle.named"):
            self.play(board.to(2.4, azimuth=30.0, elevation=36.0), board.fade_in("plot.slice0"))
            self.play(board.name_saddle())
        with self.beat("saddle.passes"):
            self.play(board.fade_out("part0", "part1", "plot.name", "plot.slice0", "plot.slice1"))
            board.turn(step=0.0)
            self.play(board.fade_in("losses", *board.ball_layers))
            self.play(board.run_to(board.parting.nearest, 2))
            self.cue()
            self.play(board.run_to(board.run.steps, 3.6, speeding=0.7))

    def explain(self, board: SaddleBoard, parting: Parting) -> None:
        """Find the factor that a step multiplies each parameter by, and replay the steps that show it."""
        last, (inwards, outwards) = parting.leaves.steps, parting.factors
        with self.beat("saddle.inwards", variable="x", factor=inwards):
            self.play(board.fade_out("plot", "losses"))
            board.enlarge_parts()
            self.play(board.fade_in("part0", "part1", "count"))
            self.play(board.run_to(3, 2.4), board.fade_in("part0.factor"))
            self.cue()
            self.play(board.run_to(parting.nearest, 2.4, speeding=2))
        with self.beat(
            "saddle.outwards", variable="y", factor=outwards, gap=abs(parting.leaves.points[0, 1])
        ):
            self.play(board.fade_in("part1.factor"))
            self.cue()
            self.play(board.run_to(last - 3, 2.6, speeding=0.6))
            self.play(board.run_to(last, 1.8))
        with self.beat("saddle.all_along"):
            self.play(board.fade_out("part0", "part1"))
            board.turn(step=0.0)
            board.settle([board.place_chart("top")])
            self.play(board.fade_in("losses", "sizes"))
            self.play(board.run_to(last, 5))

    def try_starts(self, board: SaddleBoard, parting: Parting) -> None:
        with self.beat("saddle.stops"):
            self.play(board.fade_out("losses", "sizes"))
            board.hide("plot.name", "losses.pause")
            board.turn(step=0.0, runs=(parting.stays,))
            board.settle([board.place_chart("side")])
            self.play(board.fade_in("plot", "losses"))
            self.play(board.flatten(2.4))
            self.play(board.fade_in("plot.line", "plot.lower", *board.ball_layers))
            self.cue()
            self.play(board.run_to(parting.stays.steps, 2.8, speeding=2))
            self.play(board.fade_in("losses.trapped"))
        with self.beat("saddle.crowd", count=len(board.crowd)):
            self.play(board.fade_out(*board.ball_layers, "losses.run", "losses.trapped", "plot.lower"))
            self.play(board.fade_in("plot.crowd", "losses.crowd"))
            self.cue()
            self.play(board.let_crowd_go())

    def soften_the_hill(self, board: SaddleBoard, parting: Parting) -> None:
        gentle, hill, soft = parting.gentle, parting.curvatures[1], parting.softest
        with self.beat("saddle.gentler", times=hill / soft, factor=round(1 - gentle.lr * soft, 12)):
            self.play(board.fade_out("plot", "losses"))
            board.turn(step=0.0, runs=(gentle,))
            self.play(board.fade_in("part0", "part1", "count"))
            self.play(board.to(2.4, hill=soft))
            self.cue()
            self.play(board.run_to(30, 3.6, speeding=2))
        with self.beat("saddle.waits", count=len(board.crowd)):
            self.play(board.fade_out("part0", "part1", "count"))
            self.play(board.show_gentle_saddle())
            self.play(board.chart_steps(1.2 * gentle.steps))
            self.cue()
            self.play(board.run_to(gentle.steps, 6, speeding=1.6))
            self.wait(READING)
        with self.beat("saddle.closing"):
            self.play(board.fade_out("plot.waiting", "losses.waiting", "losses.crowd"))
            board.turn(step=0.0)
            self.play(board.chart_steps(board.watched), board.place_chart("upper"))
            self.play(board.fade_in("losses.run", "plot.one", "strides"), board.name_saddle())
            self.cue()
            self.play(board.run_to(int(pause(gentle)[-1]), 4.4))
            self.play(board.fade_in("strides.name", "losses.flat"))
