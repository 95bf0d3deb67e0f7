"""A valley's contours beside its two cross-sections, with a learning rate and a shape that can be swept."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, Runner, path_of
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Point, Window, point
from gd_core.valleys import Valley, best_rate
from gd_video import ContourBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    Reading,
    extent,
    gauge,
    put_tally,
    reframe,
    rings,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
#: How many steps are compared while the rate changes.
SHOWN = 5

_WIDE, _ASIDE, _CHART = Box(150, 200, 1790, 862), Box(150, 200, 950, 862), Box(1130, 200, 1790, 862)
_SECTIONS = {"along": Box(1130, 612, 1790, 862), "across": Box(1130, 200, 1790, 450)}
_BESIDE_STEEP, _ABOVE_GENTLE = (1710, 350), (1460, 690)
_ORIGIN = 0.0, 0.0


class NarrowBoard(ContourBoard):
    """It shows its own run at the dial `step`, or else the whole of the run in the dial `trial`."""

    def __init__(self, run: Trace, valley: Valley) -> None:
        self.valley, self.start = valley, point(run.points[0])
        self.reach = abs(self.start[0])
        super().__init__(run, box=_WIDE, readouts=False)

    def frame_runs(self, _: object) -> Window:
        x, y = self.start
        return Window.centred((0.45 * x, 0), 1.4 * abs(x), 2.7 * abs(y)).with_equal_scales(self.box)

    def compose(self) -> None:
        self.add_dials(trial=None, beeline=0.0, along_cut=0.0, across_cut=0.0, rest=0.0)
        self.derive("shown", lambda d: d.trial or self.run)
        self.derive("moment", lambda d: d.trial.steps if d.trial else d.step)
        self.derive("taken", lambda d: d.trial.steps if d.trial else d.reached)
        self.derive("valley", lambda d: Valley(*np.diag(d.shown.objective.hessian(0, 0)).tolist()))
        rise = self.valley.loss.value(self.reach / 5, 0)
        self.put("plot.ground", lambda d: rings(d.valley.loss, d.view, rise), depth=BACK)
        self.put_axes()
        self.put("plot.minimum", Dot("minimum", _ORIGIN, 28, "plus"), depth=STEP)
        self.put("plot.directions", self._directions())
        self.put("plot.shadows", self._shadows, depth=TRAIL - 2, hidden=True)
        self.put("plot.beeline", self._beeline)
        self.put("plot.trail", lambda d: _trail(d.shown, d.taken), depth=TRAIL)
        self._put_ball("plot", lambda d: Runner(d.shown))
        self.put("eta", lambda d: gauge("rate", Maths("eta ="), Numeral(d.shown.lr, 3), (260, 178)))
        self.put("count", lambda d: gauge("count", Phrase("readout.step"), Numeral(d.taken), (560, 178)))
        for axis, name in enumerate(_SECTIONS):
            self._put_section(axis, name)

    def tuned(self, ratio: float) -> Trace:
        """The run at the best rate, in the valley that has this condition number."""
        valley = Valley(self.valley.along, ratio * self.valley.along)
        return self.arriving(best_rate(valley.loss), valley)

    def arriving(self, lr: float, valley: Valley | None = None) -> Trace:
        near = (1 - PERCENT / 100) * float(np.hypot(*self.start))
        return (valley or self.valley).run_to_within(near, self.start, lr)

    def opening_at(self, lr: float) -> Trace:
        return descend(self.objective, self.start, lr, SHOWN)

    def sweep(self, trial: Callable[[float], Trace], start: float, end: float, seconds: float) -> Move:
        return self.to(seconds, trial=lambda progress: trial(start + (end - start) * ease(progress)))

    def replay(self, run: Trace, seconds: float, first: int = 0) -> Move:
        return self.to(seconds, trial=lambda p: run.continued(round(first + (run.steps - first) * p**1.6)))

    def name_minimum(self) -> Move:
        return self.note("minimum", Phrase("label.minimum"), _ORIGIN, nudge=(110, 0))

    def move_aside(self) -> Move:
        return reframe(self, _ASIDE, Window.centred((0.45 * self.start[0], 0), 1.4 * self.reach, 0))

    def show_sections(self, opacity: float = 1.0) -> Move:
        return self.fade_in(*_SECTIONS, *(f"{name}_words" for name in _SECTIONS), opacity=opacity)

    def show_rest(self, seconds: float) -> Move:
        """Grow an arrow over the distance that x has yet to go, on the contours and on its cross-section."""

        def arrow(at: Point, d: Reading) -> Iterator[Shape]:
            yield Arrow("rest", at, between(at, (0, at[1]), d.rest))

        x, y = self.runner().place(SHOWN)
        self.put("plot.rest", partial(arrow, (x, y)), depth=STEP)
        self.put("along.rest", partial(arrow, (x, 0.4 * float(self.run.losses[0]))), depth=NOTES)
        return self.to(seconds, rest=1.0)

    def write_slopes(self) -> Iterator[Move]:
        steep = Maths("display((partial f)/(partial y)) = {c} y", c=self.valley.across)
        gentle = Maths("display((partial f)/(partial x)) = x")
        for name, slope, at in ("across", steep, _BESIDE_STEEP), ("along", gentle, _ABOVE_GENTLE):
            yield self.reveal(f"{name}_words.slope", Text("slope", slope, at, align=0.5, colour="slope"))

    def mark_limit(self) -> Move:
        law = Maths("eta < 2 slash {c}", c=self.valley.across)
        limit = Text("limit", law, _BESIDE_STEEP, 44, 0.5, offset=(0, 40), colour="rim")
        needs = Text(
            "needs", Phrase("condition.needs"), _BESIDE_STEEP, align=0.5, offset=(0, -14), colour="rim"
        )
        return self.reveal("across_words.limit", (needs, limit))

    def mark_gain(self, percent: float) -> Move:
        words = Text("gain", Phrase("condition.gain", percent=percent), _ABOVE_GENTLE, align=0.5)
        return self.reveal("along_words.gain", words)

    def chart_rates(self, low: float, high: float) -> Move:
        counts = np.array([(lr, self.arriving(lr).steps) for lr in np.linspace(low, high, 120).tolist()])
        axes = Axes("axes", Maths("eta"), Phrase("condition.needed", percent=PERCENT))
        put_tally(self, "rates", _CHART, axes, counts, lambda d: (d.shown.lr, d.taken), STYLES["gd"])
        limit, top = self.valley.loss.largest_rate, self.dials["rates"].top
        law = Maths("2 slash {c}", c=self.valley.across)
        self.put("rates.wall", Line("wall", ((limit, 0), (limit, top)), 4, dashed=True, colour="rim"))
        self.put("rates.law", Text("law", law, (limit, 0), align=1, offset=(-14, -14), colour="rim"))
        slow = Text("slow", Phrase("condition.slow"), point(counts[22]), offset=(26, 0))
        bouncy = Text("bouncy", Phrase("condition.bouncy"), point(counts[-1]), align=1, offset=(-30, 10))
        self.put("rates.sides", (slow, bouncy), hidden=True)
        return self.fade_in("rates")

    def chart_ratios(self, high: float) -> Move:
        counts = np.array([(ratio, self.tuned(ratio).steps) for ratio in np.linspace(high, 1, 60).tolist()])
        axes = Axes("axes", Maths("kappa"), Phrase("condition.needed_at_best"))
        put_tally(self, "ratios", _CHART, axes, counts, lambda d: (_ratio(d), d.taken), STYLES["gd"])
        return self.fade_in("ratios")

    def mark_count(self, chart: str, at: Point, offset: Point, align: float = 0) -> Move:
        number = Text("steps", Numeral(round(at[1])), at, align=align, offset=offset, colour="ball")
        return self.reveal(f"{chart}.count{round(at[1])}", (Dot("count", at, 18, colour="ball"), number))

    def name_ratio(self) -> Move:
        """Write the term over the contours, with the two curvatures of the moment divided."""
        term = Text("term", Term("condition.term"), (_ASIDE.left + 24, _ASIDE.bottom - 26))
        plate = Area("plate", _ASIDE._replace(top=_ASIDE.bottom - 76).outline(), colour="paper", opacity=0.85)

        def draw(d: Reading) -> Iterator[Shape]:
            yield from (plate, last := term)
            parts: tuple[tuple[Content, str], ...] = (
                (Maths("kappa ="), "ink"),
                (Numeral(d.valley.across, 3), "rim"),
                (Maths("slash"), "ink"),
                (Numeral(d.valley.along, 3), "rim"),
            )
            for index, (content, colour) in enumerate(parts):
                at = extent(last).right + (12 if index else 36), term.at[1]
                yield (last := Text(f"part{index}", content, at, colour=colour))

        return self.reveal("ratio", draw)

    def _directions(self) -> Iterator[Shape]:
        """Two arrows from the minimum, which climb to the same contour."""
        far = 0.8 * self.start[0]
        ends = {"gentle": (far, 0.0), "steep": (0.0, abs(far) / self.valley.loss.elongation)}
        for name, end in ends.items():
            yield Arrow(name, between(_ORIGIN, end, 0.4 / max(map(abs, end))), end, 4, colour="muted")
            yield Text(name, Phrase(f"condition.{name}"), end, offset=(30, 56), halo=True)

    def _shadows(self, d: Reading) -> Iterator[Shape]:
        """The ball's place on each cut, which is where it is on that cross-section."""
        ball = next(self.runner().ball(d.step, d.view))
        assert isinstance(ball, Dot)
        x, y = ball.at
        yield Line("drops", ((x, 0), (x, y), (0, y)), 3, dashed=True, colour="muted")
        yield from (Dot("shadow", at, 22, hollow=True, colour="ball") for at in ((x, 0), (0, y)))

    def _beeline(self, d: Reading) -> Iterator[Shape]:
        yield Line("beeline", (self.start, between(self.start, _ORIGIN, d.beeline)), 4, dashed=True)

    def _put_ball(self, plot: str, runner: Callable[[Reading], Runner]) -> None:
        def slope(d: Reading) -> Iterator[Shape]:
            return runner(d).slope(d.moment, d.view, d.slope) if d.slope else iter(())

        self.put(f"{plot}.slope", slope, depth=TRAIL - 1)
        self.put(f"{plot}.stride", lambda d: runner(d).stride(d.moment), depth=STEP)
        self.put(f"{plot}.ball", lambda d: runner(d).ball(d.moment, d.view), depth=BALL)

    def _put_section(self, axis: int, name: str) -> None:
        """The loss on one axis, traced as the dial NAME_cut draws that axis on the contours."""
        box, reach = _SECTIONS[name], 1.15 * self.reach
        top = 1.3 * float(self.run.losses[0])
        axes = Axes("axes", Maths("xy"[axis]), Maths("f"), grid=False)
        self.add_plot(name, box, Window(-reach, reach, -0.1 * top, top), axes, hidden=True)

        def traced_to(d: Reading) -> float:
            return float(d[f"{name}_cut"] * min(reach, np.sqrt(2 * top / getattr(d.valley, name))))

        def drawn(d: Reading) -> Iterator[Shape]:
            places = np.linspace(-1, 1, 121) * traced_to(d)
            heights = getattr(d.valley, name) * places**2 / 2
            yield Line("curve", np.column_stack([places, heights]), colour="curve")

        def cut(d: Reading) -> Iterator[Shape]:
            end = np.eye(2)[axis] * traced_to(d)
            yield Line("cut", np.array([-end, end]), colour="curve")

        def runner(d: Reading) -> Runner:
            return Runner(_section(d.shown, axis), scale=0.8)

        def curvature(d: Reading) -> Iterator[Shape]:
            number, at = Numeral(getattr(d.valley, name), 3), (box.left, box.top - 22)
            return gauge("curvature", Phrase(f"condition.{name}_label"), number, at, "rim")

        def factor(d: Reading) -> Iterator[Shape]:
            number = Numeral(1 - d.shown.lr * getattr(d.valley, name), decimals=2)
            return gauge("factor", Phrase("condition.factor_label"), number, (box.right - 180, box.top - 22))

        self.put(f"plot.{name}", cut, hidden=True)
        self.put(f"{name}.curve", drawn, depth=TRAIL - 2)
        self.put(f"{name}.trail", lambda d: _trail(_section(d.shown, axis), d.taken), depth=TRAIL)
        self._put_ball(name, runner)
        self.put(f"{name}_words.curvature", curvature)
        self.put(f"{name}_words.factor", factor, hidden=True)
        self.hide(f"{name}_words", f"{name}.trail", f"{name}.ball")


def _trail(run: Trace, taken: int) -> Iterator[Shape]:
    """Every step, in a line that thins as the steps crowd."""
    places = path_of(run, np.arange(taken + 1))
    yield Line("path", places, float(np.interp(run.steps, (30, 200), (4, 2))), colour="ball", opacity=0.8)
    yield Dots("visited", places, float(np.interp(run.steps, (30, 200), (13, 5))), colour="ball")


def _ratio(d: Reading) -> float:
    return float(d.valley.across / d.valley.along)


@lru_cache(maxsize=4)
def _section(run: Trace, axis: int) -> Trace:
    """One parameter's part of a run, as a descent of its own parabola."""
    curvature = float(run.objective.hessian(0, 0)[axis, axis])
    return descend(f"{curvature / 2}x^2", run.points[0, axis], run.lr, run.steps)
