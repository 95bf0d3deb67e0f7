from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.saddle import ASKEW, Parting, SaddleBoard
from gd_video import LectureScene
from gd_video.picture import Notation, rate_of
from gd_video.stories import require


class Saddle(LectureScene):
    """A saddle point draws descent in along one direction, and drives it out along another."""

    def construct(self) -> None:
        stays = descend("x^2 - y^2", start=(-2, 0), lr=0.1, steps=42)
        leaves = descend("x^2 - y^2", start=(-2, -0.001), lr=0.1, steps=42)
        gentle = descend("x^2 - 0.01y^2", start=(-2, -1), lr=0.9, steps=400)
        parting = require(self, Parting.of(stays, leaves, gentle), stays, leaves, view="surface")
        self.add(board := SaddleBoard(parting))
        self.title("saddle.title")

        self.define(board)
        self.try_starts(board, parting)
        self.explain(board, parting)
        self.weigh_up(board, parting)

    def define(self, board: SaddleBoard) -> None:
        with self.beat("saddle.stationary"):
            self.play(board.to(1.4, probe=0.7))
            self.cue()
            self.play(board.to(2.2, probe=0.0))
            self.play(board.name_stationary_point())
        for axis, key in enumerate(("saddle.valley", "saddle.hill")):
            with self.beat(key):
                self.play(board.clear_notes("gradient", "plot.probe", "plot.slice0", "plot.plane0"))
                self.play(board.face(axis))
                self.play(*board.slice_along(axis))
                self.cue()
                self.play(board.name_curvature(axis))
                self.wait(0.6)
        with self.beat("saddle.named"):
            self.play(board.clear_notes("plot.plane1"), board.face(None))
            self.play(board.name_saddle(), board.fade_in("plot.slice0"))
            self.wait(1)
        with self.beat("saddle.diagonal"):
            self.play(board.fade_out("plot", "part0", "part1"))
            self.title("saddle.title", Notation(ASKEW).definition)
            self.play(board.fade_in("askew", "turned"))
            self.wait(0.6)
            for degrees in (-90.0, -135.0):
                self.cue()
                self.play(board.to(1.8, degrees=degrees))
                self.wait(0.8)

    def try_starts(self, board: SaddleBoard, parting: Parting) -> None:
        with self.beat("saddle.stops"):
            self.play(board.fade_out("askew", "turned"))
            self.title("saddle.title")
            board.hide("plot.note_saddle")
            self.play(board.fade_in("plot", "part0", "part1", *board.ball_layers))
            self.cue()
            self.play(board.run_to(parting.stays.steps, 3.6, speeding=2.6))
        with self.beat("saddle.along_y", gap=parting.offset, step=parting.nearest):
            self.play(board.restart(parting.leaves))
            self.cue()
            self.play(board.run_to(parting.nearest, 3.4, speeding=1.6))
            self.wait(1)
        with self.answer("saddle.escapes"):
            self.play(board.fade_out("part0", "part1"))
            self.play(board.fade_in("sizes"))
            self.play(board.run_to(parting.leaves.steps, 3.6))

    def explain(self, board: SaddleBoard, parting: Parting) -> None:
        """Find the factor that a step multiplies each parameter by, and replay the steps that show it."""
        last, lr = parting.leaves.steps, parting.leaves.lr
        with self.beat("saddle.inwards", variable="x", factor=parting.factors[0]):
            self.play(board.fade_out("plot", "sizes"))
            board.settle([board.enlarge_parts(), board.restart(parting.leaves)])
            self.play(board.fade_in("part0"), board.fade_in("part1", opacity=0.3))
            self.play(board.run_to(4, 3), board.show_steps(0))
            self.cue()
            self.play(
                board.write_factor(0, lr),
                board.fade_in("law"),
                board.run_to(parting.nearest, 2.4, speeding=2),
            )
        with self.beat("saddle.outwards", variable="y", factor=parting.factors[1]):
            self.play(board.fade_in("part0", opacity=0.3), board.fade_in("part1"))
            self.play(board.run_to(last - 4, 3, speeding=0.6), board.show_steps(1))
            self.cue()
            self.play(board.write_factor(1, lr), board.run_to(last, 2.4))

    def weigh_up(self, board: SaddleBoard, parting: Parting) -> None:
        gentle, steps = parting.gentle, parting.leaves.steps
        with self.beat("saddle.crowd"):
            self.play(board.fade_out("part0", "part1", "factor0", "factor1", "law", *board.ball_layers))
            board.hide("part0.steps", "part1.steps", "part1.curvature")
            self.play(board.fade_in("map", "losses", "count"), board.rewind())
            self.cue()
            self.play(board.run_to(steps, 4.4, speeding=1.8))
        definition, capped, lr = Notation(gentle.objective).definition, parting.capped, parting.leaves.lr
        with self.beat("saddle.gentle", factor=parting.gentle_factor(lr)):
            self.play(board.fade_out("losses", "map", "count"))
            self.play(board.fade_in("part0", "part1", "factor0", "law"))
            self.title("saddle.title", definition, rate_of(parting.leaves))
            self.play(board.soften())
            self.play(board.name_curvature(1))
            self.cue()
            self.play(board.write_factor(1, lr))
            self.wait(0.8)
        factor = parting.gentle_factor(capped.lr)
        with self.beat("saddle.capped", start=capped.points[0, 1], most=capped.lr, factor=factor):
            self.play(board.fade_out("factor0", "factor1"))
            self.title("saddle.title", definition, rate_of(capped))
            board.turn(runs=(capped,), step=0.0)
            self.play(board.fade_in(*board.ball_layers), board.write_factor(0, capped.lr))
            self.play(board.run_to(capped.steps // 2, 2.4))
            self.cue()
            self.play(board.write_factor(1, capped.lr), board.run_to(capped.steps, 2.4))
            self.wait(0.6)
        with self.beat("saddle.stalls", lr=gentle.lr):
            self.play(board.fade_out("part0", "part1", "factor0", "factor1", "law", "count"))
            self.title("saddle.title", definition, rate_of(gentle))
            board.turn(rate=gentle.lr, step=0.0)
            self.play(board.fade_in("losses", "map", "count"))
            self.cue()
            self.play(board.run_to(steps, 4, speeding=2))
        with self.beat("saddle.closing"):
            self.play(board.lengthen_chart())
            self.play(board.run_to(gentle.steps, 3))
            self.wait(0.6)
            self.cue()
            self.play(board.state(Phrase("saddle.result")))
            self.wait(1.4)
