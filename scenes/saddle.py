from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.saddle import Parting, SaddleBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require


class Saddle(LectureScene):
    """A saddle point draws descent in along one direction, and drives it out along another."""

    def construct(self) -> None:
        stays = descend("x^2 - y^2", start=(-2, 0), lr=0.1, steps=42)
        leaves = descend("x^2 - y^2", start=(-2, -0.001), lr=0.1, steps=42)
        gentle = descend("x^2 - 0.1y^2", start=(-2, -0.001), lr=0.1, steps=400)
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

    def try_starts(self, board: SaddleBoard, parting: Parting) -> None:
        with self.beat("saddle.stops"):
            self.play(board.clear_notes(), board.fade_in(*board.ball_layers))
            self.cue()
            self.play(board.run_to(parting.stays.steps, 3.6, speeding=2.6))
        with self.beat("saddle.along_y", gap=parting.offset, step=parting.nearest):
            self.play(board.restart(parting.leaves))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("part0", "part1"))
            self.play(board.fade_in("losses"))
            self.play(board.run_to(parting.nearest, 3.4, speeding=1.6))
        with self.answer("saddle.escapes"):
            self.play(board.run_to(parting.leaves.steps, 3.6))
            self.play(board.point_onwards())
        with self.beat("saddle.all_along"):
            self.play(board.fade_out("losses", "plot.onwards"), board.restart(parting.leaves))
            self.play(board.fade_in("sizes"))
            self.play(board.run_to(parting.leaves.steps, 4))

    def explain(self, board: SaddleBoard, parting: Parting) -> None:
        """Find the factor that a step multiplies each parameter by, and replay the steps that show it."""
        last = parting.leaves.steps
        with self.beat("saddle.inwards", variable="x", factor=parting.factors[0]):
            self.play(board.fade_out("plot", "sizes"))
            board.settle([board.enlarge_parts(), board.restart(parting.leaves)])
            board.hide("count")
            self.play(board.fade_in("part0", "law"), board.fade_in("part1", opacity=0.3))
            self.play(board.run_to(4, 3), board.show_steps(0))
            self.cue()
            self.play(board.write_factor(0), board.run_to(parting.nearest, 2.4, speeding=2))
        with self.beat("saddle.outwards", variable="y", factor=parting.factors[1]):
            self.play(board.fade_in("part0", opacity=0.3), board.fade_in("part1"))
            self.play(board.run_to(last - 4, 3, speeding=0.6), board.show_steps(1))
            self.cue()
            self.play(board.write_factor(1), board.fade_in("part0"), board.run_to(last, 2.4))

    def weigh_up(self, board: SaddleBoard, parting: Parting) -> None:
        """Race the ball down its hill and down a gentler one, and then try random starts."""
        steps, gentle = parting.leaves.steps, parting.gentle
        with self.beat("saddle.gentler", factor=parting.factors[2]):
            self.play(board.fade_out("part0", "part1.steps", "part1.ball"))
            self.title("saddle.title", rate_of(gentle))
            self.play(board.move_hill())
            self.play(board.fade_in("part2"))
            self.play(board.to(1.8, softened=1.0))
            self.play(board.name_curvature(2))
            self.cue()
            self.play(board.write_factor(2))
            self.wait(0.6)
        with self.beat("saddle.race", steps=steps, slow=gentle.steps, edge=parting.edge):
            board.turn(step=0.0)
            self.play(board.fade_in("part1.ball", "part2.ball"), *board.mark_finish())
            self.play(board.run_to(steps, 1.8))
            self.cue()
            self.play(board.run_to(gentle.steps, 3.6))
            self.wait(1)
        with self.beat("saddle.crowd"):
            self.play(board.fade_out("part1", "part2", "law", "losses.run"))
            self.title("saddle.title")
            board.turn(step=0.0)
            board.settle([board.widen_chart(), board.frame_crowd()])
            self.play(board.fade_in("map", "losses", "losses.crowd", "count"))
            self.cue()
            self.play(board.run_to(board.all_gone, 4.4, speeding=1.4))
        with self.beat("saddle.closing"):
            self.play(board.widen_chart(bottom=660))
            self.play(board.state(Phrase("saddle.result")), board.name_pause())
            self.wait(1.4)
