"""A curve whose tangent is written as y = ax + b, live."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gd_core import Trace
from gd_core.frames import Chart
from gd_core.frames.shapes import Dot, Line, Shape
from gd_core.frames.text import Maths, Phrase
from gd_core.geometry import Window
from gd_video import CurveBoard
from gd_video.picture import STEP, Move, Reading, layout, step_length


def tangent_at(run: Trace, step: int) -> dict[str, float]:
    """The tangent y = ax + b at an iterate x, whose loss is f."""
    x, f, a = float(run.points[step, 0]), float(run.losses[step]), float(run.gradients[step, 0])
    return {"x": x, "f": f, "a": a, "b": f - a * x}


class TangentBoard(CurveBoard):
    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        """With room for the first tangent's intercept, if that is not far."""
        window, intercept = super().frame_runs(runs), tangent_at(runs[0], 0)["b"]
        if window.left < 0 < window.right and 0 < window.bottom - intercept < window.height:
            return replace(window, bottom=intercept - 0.12 * window.height)
        return window

    def extend_tangent(self) -> Move:
        """The whole line, and the point where it meets x = 0."""

        def whole_line(d: Reading) -> Iterator[Shape]:
            line, window = tangent_at(self.run, d.reached), d.plot
            yield Line("axis", ((0, window.bottom), (0, window.top)), 2, colour="muted")
            ends = tuple((x, line["a"] * x + line["b"]) for x in (window.left, window.right))
            yield Line("line", ends, 3, dashed=True, colour="slope")
            yield Dot("intercept", (0, line["b"]), 20, hollow=True, colour="slope")

        return self.reveal("plot.line", whole_line, depth=STEP - 2, seconds=0.6)

    def equation(self, step: int) -> Maths:
        line = tangent_at(self.run, step)
        if not self._slopes_at(step):
            return Maths("y approx {b:3}", b=round(line["b"], 6) + 0.0)
        sign = "-" if line["b"] < 0 else "+"
        return Maths(
            f"y = slope({{a:3}}) thin {self.notation.position} {sign} {{b:3}}", a=line["a"], b=abs(line["b"])
        )

    def follow_step(self) -> Move:
        """Show the length of the step that the ball is about to take."""

        def length(d: Reading, y: float) -> Iterator[Shape]:
            level = Maths(f"ball(abs(Delta {self.notation.position})) approx 0")
            yield self.panel.line(
                "length", step_length(self.run, d.reached) if self._slopes_at(d.reached) else level, y
            )

        return self.panel.show("length", length)

    def follow_tangent(self, name: str) -> None:
        """From here on, this line of the panel is the equation at the ball."""
        self.settle(
            [self.panel.show(name, lambda d, y: [self.panel.line(name, self.equation(d.reached), y)])]
        )

    def show_lengths(self, chart: Chart, last: int | None) -> Move:
        """Chart the steps' lengths, a little lower than other charts, to clear the step's sum."""
        return self.show_chart(
            chart, Phrase("tangent.chart"), last, layout.CHART._replace(top=layout.CHART.top + 40)
        )

    def close_up(self, step: int) -> Window:
        """From this step to as far beyond the run's end."""
        here, end = self.run.points[[step, -1], 0].tolist()
        return self.frame_given(end - 1.2 * abs(here - end), end + 1.2 * abs(here - end))

    def _slopes_at(self, step: int) -> bool:
        """False once the slope is so slight that its digits would only distract."""
        return bool(abs(self.run.gradients[step, 0]) >= 1e-5 * abs(self.run.gradients[0, 0]))
