from gd_core import descend
from gd_core.frames.text import Maths
from gd_scenes.pictures.saddle import Parting, SaddleBoard
from gd_video import LectureScene
from gd_video.picture import STEP_GAUGE, take_steps
from gd_video.stories import require


class Saddle(LectureScene):
    """A saddle point draws descent in along one direction, and drives it out along another."""

    def construct(self) -> None:
        stays = descend("x^2 - y^2", start=(-2, 0), lr=0.1, steps=40)
        leaves = descend("x^2 - y^2", start=(-2, -0.001), lr=0.1, steps=40)
        parting = require(self, Parting.of(stays, leaves), stays, leaves, view="surface")
        self.add(board := SaddleBoard(parting))
        self.title("saddle.title")

        self.define(board)
        self.try_starts(board, parting)
        self.explain(board, parting)
        self.weigh_up(board, parting)

    def define(self, board: SaddleBoard) -> None:
        with self.beat("saddle.stationary"):
            self.play(board.to(1.6, probe=0.7))
            self.cue()
            self.play(board.to(2.4, probe=0.0))
            self.play(board.show_level_tangents(), board.fade_out("plot.probe"))
        for axis, key in enumerate(("saddle.valley", "saddle.hill")):
            with self.beat(key):
                self.play(board.fade_out(*board.showing("panel.", "plot.note_")))
                self.play(board.fade_in(f"cut{axis}"), board.to(2.6, **{f"sliced{axis}": 1.0}))
                self.cue()
                self.play(board.name_curvature(axis))
                self.wait(0.8)
        with self.beat("saddle.named"):
            self.play(board.name_saddle(), board.to(3.4, swing=0.3))

    def try_starts(self, board: SaddleBoard, parting: Parting) -> None:
        stays, leaves = parting.stays, parting.leaves
        with self.beat("saddle.stops"):
            self.play(board.fade_out("plot.name"), board.panel.show_gauges("count", STEP_GAUGE))
            self.play(board.fade_in(*board.ball_layers))
            self.cue()
            self.play(take_steps(board, stays.steps, 4, speeding=2.6))
        with self.beat("saddle.along_x"):
            self.play(board.restart(stays))
            self.play(board.move_start(parting.shifted), board.mark_first_start())
            self.cue()
            self.play(take_steps(board, stays.steps, 3, speeding=2.2))
        with self.beat("saddle.along_y", gap=parting.offset, step=parting.nearest):
            self.play(board.restart(leaves), board.clear_notes())
            self.cue()
            self.play(take_steps(board, parting.nearest, 3.6, speeding=1.6))
            self.wait(1.2)
        with self.answer("saddle.escapes"):
            self.play(take_steps(board, leaves.steps, 4))

    def explain(self, board: SaddleBoard, parting: Parting) -> None:
        """Find the factor that a step multiplies each parameter by, and replay the steps that show it."""
        with self.beat("saddle.above"):
            self.play(board.fade_out(*board.ball_layers, "panel.count", "plot.slice0", "plot.slice1"))
            self.play(board.flatten(2.4))
            self.play(board.name_heights())
            self.cue()
            self.play(board.grow_steps())
        stretches = (0, 4), (parting.leaves.steps - 5, parting.leaves.steps)
        for axis, (key, name) in enumerate((("saddle.inwards", "x"), ("saddle.outwards", "y"))):
            factor, (first, last) = parting.factors[axis], stretches[axis]
            values = {"lr": parting.stays.lr, "c": parting.curvatures[axis], "factor": factor}
            with self.beat(key, variable=name, factor=factor):
                self.play(board.fade_out(*board.showing("panel.", "plot.field", "plot.ball", "plot.trail")))
                board.turn(step=float(first))
                self.play(board.fade_out(f"cut{1 - axis}"), board.fade_in(*board.ball_layers))
                rule = Maths(f"{name} <- {name} - {{lr}} dot slope(({{c}}{name}))", **values)
                self.play(board.enlarge_cut(axis), board.write("rule", rule))
                self.cue()
                result = board.write("factor", Maths(f'"" = {{factor}} thin {name}', **values), indent=28)
                self.play(result, take_steps(board, last, 4))

    def weigh_up(self, board: SaddleBoard, parting: Parting) -> None:
        with self.beat("saddle.delay", more=parting.delay):
            self.play(board.fade_out("plot", "cut1", *board.showing("panel.")))
            self.play(board.open_losses())
            self.play(board.to(2, traced=1.0))
            self.cue()
            for tenths in (1.0, 2.0):
                self.play(board.to(1.6, tenths=tenths))
                self.wait(0.6)
        with self.beat("saddle.closing"):
            self.play(board.fade_out("losses", *board.ball_layers))
            self.play(*board.scatter_starts())
            self.cue()
            self.play(take_steps(board, board.last, 4.6, "crowd", speeding=2))
