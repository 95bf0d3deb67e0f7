from gd_core import descend
from gd_core.frames import Chart, distance_chart
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.saddle import WAYS, Parting, SaddleBoard
from gd_video import LectureScene
from gd_video.stories import require, run_on


class Saddle(LectureScene):
    """Level ground that is no minimum: one ball stops on it, and another lingers and slides off."""

    def construct(self) -> None:
        stays = descend("x^2 - y^2", start=(-2, 0), lr=0.1, steps=40)
        leaves = descend("x^2 - y^2", start=(-2, 0.001), lr=0.1, steps=40)

        parting = require(self, Parting.of(stays, leaves), stays, leaves, view="surface")
        self.add(board := SaddleBoard(parting))
        self.title("saddle.title")
        x, y = board.objective.variables
        level = Maths(f"slope({board.notation.slope}{{at}}) = slope((0, 0))", at=parting.saddle)

        board.settle([board.write("level", level)])
        with self.beat("saddle.question", at=parting.saddle):
            self.play(board.look_round(4.5))
        with self.answer("saddle.shape", x=x, y=y):
            for axis, name in enumerate(board.objective.variables):
                bend = Phrase(("saddle.up", "saddle.down")[axis], variable=name)
                words = board.write(f"bend{axis}", bend, paragraph=True, colour=WAYS[axis])
                self.play(board.draw_slice(axis), words, board.draw_profile(axis))

        with self.beat("saddle.starts", gap=abs(leaves.points[0] - stays.points[0]).max()):
            self.play(board.fade_out(*board.showing("panel.", "plot.slice")))
            losses = Chart((stays.losses, leaves.losses))
            self.play(board.fade_in("readouts"), *board.focus(None), board.show_chart(losses))
        with self.answer("saddle.lingers", step=parting.nearest):
            run_on(self, board, parting.nearest, seconds=4.5)
        with self.answer("saddle.parts", y=y, step=parting.gone):
            run_on(self, board, parting.gone, seconds=4.2)

        with self.beat("saddle.above"):
            run_on(self, board, seconds=0.8)
            self.play(board.flatten(), board.fade_out("readouts", "chart"))
        for axis, symbol in enumerate(board.objective.symbols):
            centre, factor = parting.saddle[axis], parting.factors[axis]
            offset = f"({symbol} - {{centre:()}})" if centre else symbol
            away = f"{WAYS[axis]}({offset})"
            values = {"centre": centre, "lr": stays.lr, "c": parting.curvatures[axis], "factor": factor}
            with self.beat(("saddle.inwards", "saddle.outwards")[axis], variable=(x, y)[axis], factor=factor):
                rule = Maths(f"{away} <- {away} - {{lr}} dot slope({{c:()}} {offset})", **values)
                self.play(board.write(f"rule{axis}", rule, paragraph=True))
                result = Maths(f'"" = {{factor}} thin {away}', **values)
                self.play(board.write(f"factor{axis}", result, indent=28), *board.show_way(axis))
        with self.beat("saddle.chart"):
            distances = distance_chart(board.runs, parting.saddle)
            self.play(board.show_chart(distances, Phrase("saddle.distance")))
            self.play(*board.name_factors())
        self.say("saddle.moral")
