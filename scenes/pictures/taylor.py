"""Contours with the red circle of Taylor's approximation, the ramp of a close-up, and its test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.frames import LANDED, EvenContours, right_angle
from gd_core.frames.shapes import Area, Arrow, Ball, Circle, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, joined, point, window_on
from gd_video import ContourBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    WIDE_PLOT,
    Gauge,
    Move,
    Reading,
    box_result,
    gauge,
    gauge_below,
    layout,
    reframe,
    side_by_side,
)

BESIDE_RAMP = Box(186, 182, 776, 772)
# The ramp on the page: its middle, and where a unit of θ₁, of θ₂ and of height leads.
_MIDDLE, _OBLIQUE = (1365, 490), np.array([(280, 0), (190, -88), (0, -235)])
# The gradient is drawn this many radii long, so that it is longer than the step.
_LONG = 1.25
_label = partial(Text, size=40, middle=True, halo=True)
_green, _orange = partial(_label, colour="slope"), partial(_label, colour="ball")
_thin = partial(Line, width=2.5, faint=True, colour="muted")


@dataclass(frozen=True)
class Expansion:
    """L ≈ s + uΔθ₁ + vΔθ₂ about the point where a run is at `step`."""

    run: Trace
    step: int = 0

    @property
    def centre(self) -> Point:
        return point(self.run.points[self.step])

    @property
    def loss(self) -> float:
        return float(self.run.losses[self.step])

    @property
    def gradient(self) -> Point:
        return point(self.run.gradients[self.step])

    @property
    def steepness(self) -> float:
        return math.hypot(*self.gradient)

    @property
    def bottom(self) -> Point:
        return point(self.centre - np.linalg.solve(self.run.objective.hessian(*self.centre), self.gradient))

    @property
    def reaching_rate(self) -> float:
        """The rate whose circle passes through the bowl's bottom."""
        return math.dist(self.centre, self.bottom) / self.steepness

    def is_bowl(self) -> bool:
        """Whether the loss is a quadratic bowl in which each slope is a multiple of its own θ."""
        here, *others = (self.run.objective.hessian(*at) for at in self.rim(self.run.lr)[::25])
        upright = np.allclose(np.diag(here) * self.centre, self.gradient) and not here[0, 1]
        return bool(upright and np.allclose(others, here) and np.linalg.eigvalsh(here).min() > 0)

    def swings_away(self) -> bool:
        """Whether the true lowest point is against the gradient on a small circle, and not on a large one."""
        close = self.degrees_off(self.run.lr / 4) < 4 and self.share_of_best(self.run.lr) > 0.9
        return close and self.degrees_off(self.reaching_rate) > 15

    def radius(self, lr: float) -> float:
        return lr * self.steepness

    def rim(self, lr: float, turns: Array | None = None) -> Array:
        """Points of the circle, so many turns from the gradient's direction. By default, a whole lap."""
        turns = np.linspace(0, 1, 73) if turns is None else turns
        angles = math.atan2(self.gradient[1], self.gradient[0]) + 2 * np.pi * turns
        points: Array = self.centre + self.radius(lr) * np.column_stack([np.cos(angles), np.sin(angles)])
        return points

    def on_rim(self, lr: float, turn: float) -> Point:
        return point(self.rim(lr, np.array([turn]))[0])

    def lowest_turn(self, lr: float) -> float:
        """Where on the circle the true loss is lowest."""
        turns = np.linspace(0, 1, 3601)
        return float(turns[self.run.objective.values(*self.rim(lr, turns).T).argmin()])

    def degrees_off(self, lr: float) -> float:
        return 360 * abs(self.lowest_turn(lr) - 0.5)

    def fall(self, lr: float, turn: float) -> float:
        return self.loss - self.value(self.on_rim(lr, turn))

    def share_of_best(self, lr: float) -> float:
        """The fall against the gradient, over the largest fall on the circle."""
        return self.fall(lr, 0.5) / self.fall(lr, self.lowest_turn(lr))

    def value(self, at: Point) -> float:
        return self.run.objective.value(*at)

    def predicted(self, at: Point) -> float:
        return self.loss + float(np.dot(self.gradient, np.subtract(at, self.centre)))

    def circle(self, lr: float, lit: float = 1.0) -> Circle:
        """A circle that is no longer `lit` stays as a faint ring."""
        radius = self.radius(lr)
        return Circle("circle", self.centre, radius, 4 + 2 * lit, colour="rim", opacity=0.6 + 0.4 * lit)


def on_ramp(taylor: Expansion, window: Window, places: Array, *, floor: bool = False) -> Array:
    """Where places are drawn on the loss over a square window, whose height is scaled to fill a block."""
    values, marks = taylor.run.objective.values, np.linspace(-1, 1, 11) * window.height / 2
    losses = values(*np.meshgrid(window.centre[0] + marks, window.centre[1] + marks))
    heights = 2 * (values(*places.T) - losses.min()) / np.ptp(losses) - 1
    offsets = (places - window.centre) / marks[-1]
    page: Array = (
        _MIDDLE + np.column_stack([offsets, np.full_like(heights, -1.08) if floor else heights]) @ _OBLIQUE
    )
    return page


class TaylorBoard(ContourBoard):
    """The dial `lr` sets the circle's radius, and `turn` takes a trial move round it.

    `legs` counts the parts made of a move along θ₁ and θ₂. `rise` turns it from downhill to level.
    `built` draws the gradient, and `quarter` turns the level move on to it.
    """

    def __init__(self, run: Trace) -> None:
        self.taylor = taylor = Expansion(run)
        (u, v), least = taylor.gradient, taylor.value(taylor.bottom)
        #: The side of a square of the grid, and a move that changes nothing.
        self.unit = run.lr / 4
        self.level = v * self.unit, -u * self.unit
        # Its second part differs from the level move's, so that its two changes can be told apart.
        self._downhill = self.level[0], -1.5 * self.level[1]
        #: The rate of the circle that is seen close up.
        self.tiny = math.hypot(*self._downhill) / taylor.steepness
        fine = -u * self.level[0] / 2
        self._coarse = EvenContours(run.objective, least, (taylor.loss - least) / 4, 38)
        self._sparse = replace(self._coarse, step=2 * self._coarse.step, count=19)
        self._fine = EvenContours(run.objective, taylor.loss - 14 * fine, fine, 28)
        super().__init__(run, box=WIDE_PLOT, readouts=False)
        around = Window.centred(between(taylor.centre, taylor.bottom, 0.3), 0, 4.4 * taylor.radius(run.lr))
        self.turn(plot=around.with_equal_scales(WIDE_PLOT))

    def compose(self) -> None:
        taylor = self.taylor
        self.add_dials(lr=self.run.lr, rise=0.0, turn=0.0, legs=0.0, built=0.0, quarter=0.0, traced=0.0)
        self.derive("move", lambda d: between(self._downhill, self.level, d.rise))
        self.derive("target", lambda d: taylor.on_rim(d.lr, d.turn))
        self.put("plot.ground", self._ground, depth=BACK)
        self.put("plot.flat", self._flat, depth=BACK + 1, hidden=True)
        self.put("plot.levels", self._levels, depth=2.5)
        self.put_axes()
        self.put_runs()
        self.put("plot.minimum", Dot("minimum", taylor.bottom, 28, "plus"), depth=BALL + 0.5)
        self.put("plot.circle", lambda d: [taylor.circle(d.lr)], depth=1)
        self.put("plot.probe", self._probe, depth=STEP)
        self.put("plot.legs", self._legs, depth=STEP)
        self.put("plot.level", self._level_move, depth=STEP, hidden=True)
        self.put("plot.parts", self._gradient_parts, depth=STEP + 1)
        self.put("plot.square", lambda d: right_angle(taylor.centre, taylor.gradient, d.view), hidden=True)
        self.put("plot.grid", self._grid, depth=BACK + 1, hidden=True)
        self.put("plot.counts", self._counts, depth=NOTES, hidden=True)
        self.put("ramp.surface", self._ramp)
        self.put("ramp.stairs", self._stairs, depth=STEP)
        self.put(
            "ramp.circle", lambda d: [Line("circle", on_ramp(taylor, d.plot, taylor.rim(d.lr)), colour="rim")]
        )
        self.hide("ramp")

    def show_trial(self) -> list[Move]:
        """The directions tried so far, and the loss before and after the present one."""

        def tried(d: Reading) -> Iterator[Shape]:
            for turn in np.arange(0.125, min(d.turn, 1), 0.125).tolist():
                if turn != d.turn % 1:
                    end = self.taylor.on_rim(d.lr, turn)
                    yield Arrow("tried", self.taylor.centre, end, 4, colour="ball", opacity=0.7)

        self.put("plot.tried", tried, depth=STEP - 1)
        before = Gauge(Phrase("taylor.before"), lambda _: Numeral(self.taylor.loss, decimals=2), "curve")
        after = Gauge(Phrase("taylor.probed"), lambda d: Numeral(self.taylor.value(d.target), decimals=2))
        return [gauge_below(self, "before", before, 460), gauge_below(self, "after", after, 1060)]

    def point_uphill(self, lr: float) -> Move:
        """The gradient's direction, drawn longer than the step at this rate."""
        start, tip = self.taylor.centre, self.taylor.on_rim(_LONG * lr, 0)
        name = _green("name", Phrase("taylor.uphill"), tip, size=38, align=1, offset=(-26, 10))
        arrow = Arrow("gradient", start, tip, 9, colour="slope")
        return self.reveal("plot.gradient", (arrow, name), depth=STEP + 1)

    def frame_circle(self, box: Box, lr: float | None = None, seconds: float = 1.2) -> Move:
        """Glide to the circle of this rate, which is by default the tiny one."""
        side = 2.3 * self.taylor.radius(lr or self.tiny)
        return reframe(self, box, Window.centred(self.taylor.centre, side, side), seconds)

    def leave_ring(self, name: str, lr: float) -> Move:
        """A faint ring where the circle of this rate was."""
        return self.reveal(name, self.taylor.circle(lr, 0))

    def frame_shadow(self) -> Move:
        """The small circle fills the plot, with room above for the gradient's tip."""
        (x, y), radius = self.taylor.centre, self.taylor.radius(self.tiny)
        return reframe(
            self, layout.PLOT, Window.centred((x - 0.15 * radius, y + 0.08 * radius), 0, 2.3 * radius)
        )

    def frame_stairs(self) -> Move:
        """Close in on the part of the ramp that the two moves cover."""
        (x, y), (across, up) = self.taylor.centre, self.level
        return reframe(self, BESIDE_RAMP, Window.centred((x + 0.54 * across, y - up / 4), 1.64 * across, 0))

    def frame_triangles(self) -> Move:
        (x, y), radius = self.taylor.centre, self.taylor.radius(self.unit)
        return reframe(self, layout.PLOT, Window.centred((x, y + 0.44 * radius), 0, 1.55 * radius))

    def write_slope(self, axis: int) -> Move:
        theta, g = f"theta_{axis + 1}", self.taylor.gradient[axis]
        text = f"slope({'uv'[axis]}) = partial L slash partial {theta} = {{times}} {theta} = slope({{g}})"
        slope = Maths(text, times=g / self.taylor.centre[axis], g=g)
        return self._under(f"slope{axis}", slope, BESIDE_RAMP.left)

    def write_change(self, axis: int) -> Move:
        g, move = self.taylor.gradient[axis], self.read().move[axis]
        term = f"slope({'uv'[axis]}) thin ball(Delta theta_{axis + 1})"
        text = Maths(term + " = slope({g}) times ball({move:()}) = {change}", g=g, move=move, change=g * move)
        return self._under(f"change{axis}", text, 960)

    def write_balance(self) -> Move:
        (u, v), (across, up) = self.taylor.gradient, self.level
        text = "slope({u}) times ball({across}) + slope({v}) times ball({up}) = 0"
        return self._under("balance", Maths(text, u=u, v=v, across=across, up=up), 1060)

    def name_plane(self, formula: str) -> Move:
        name = Text("name", Term("taylor.name"), (BESIDE_RAMP.left, 920), 44, fit=520)
        plane = Text("plane", Maths(formula, now=Phrase("taylor.now")), (740, 920), 46)
        return self.reveal("formula", (name, plane))

    def show_losses(self) -> Move:
        """The loss at the top of the stairs, and the predicted and the true loss after them."""
        taylor, d = self.taylor, self.read()
        end = point(np.add(taylor.centre, d.move))
        top = point(on_ramp(taylor, d.plot, np.array([taylor.centre]))[0])
        now = _label("now", Phrase("taylor.now_is", loss=taylor.loss), top, align=1, offset=(-34, 0))
        losses = Phrase("taylor.compared", new=taylor.predicted(end), true=round(taylor.value(end), 2))
        return self.reveal("losses", (now, Text("end", losses, (layout.RIGHT, 920), 44, 1)), depth=NOTES)

    def note_down(self, row: int, name: Phrase, maths: Maths, colour: str) -> Move:
        """A named formula beside the map."""
        at = layout.PANEL.left, 290 + 200 * row
        lines = Text("name", name, at, 44, colour=colour), Text("maths", maths, at, 52, offset=(0, 70))
        return self.reveal(f"working.row{row}", lines)

    def name_contour(self) -> Iterator[Move]:
        """The contour through the ball, on the map and on the ramp."""
        ends = self.taylor.rim(self.tiny, np.array((0.25, 0.75)))
        at = between(point(ends[0]), point(ends[1]), 0.78)
        name = _label("name", Phrase("taylor.contour"), at, align=1, offset=(-10, -46), colour="level")
        yield self.reveal("plot.contour", (Line("contour", ends, 8, colour="level"), name), depth=2)
        path = self.taylor.centre + np.outer((-0.15, 1.2), self.level)
        lifted = on_ramp(self.taylor, self.read().plot, path)
        name = replace(name, at=between(point(lifted[0]), point(lifted[1]), 0.55), offset=(0, -44))
        yield self.reveal("ramp.contour", (Line("contour", lifted, 8, colour="level"), name), depth=2)

    def split_move(self) -> Move:
        """The move as its shadow on the gradient's line, and a part along the contour."""
        taylor, start = self.taylor, self.taylor.centre

        def foot(d: Reading) -> Point:
            return between(start, taylor.on_rim(d.lr, 0), math.cos(math.tau * d.turn))

        def parts(d: Reading) -> Iterator[Shape]:
            yield Line("axis", (start, taylor.on_rim(_LONG * d.lr, 0.5)), 3, colour="slope")
            yield Line("along", (d.target, foot(d)), 6, dashed=True, colour="level")
            yield Line("shadow", (start, foot(d)), 30, opacity=0.35)
            gap = self._fine.step / taylor.steepness
            for count in range(1, int(math.dist(start, foot(d)) / gap + 1e-6) + 1):
                at = between(start, taylor.on_rim(d.lr, 0.5), count * gap / taylor.radius(d.lr))
                yield Text(f"count{count}", Numeral(count), at, 36, 0.5, True, (-40, 20), halo=True)

        def names(d: Reading) -> Iterator[Shape]:
            at = between(start, foot(d), 0.6)
            yield _label("shadow", Phrase("taylor.shadow_name"), at, align=1, offset=(-80, 56))
            yield _label(
                "along", Phrase("taylor.no_change"), foot(d), size=32, offset=(24, 16), colour="level"
            )

        self.put("plot.shadow", parts, depth=STEP - 1, hidden=True)
        self.put("plot.names", names, depth=NOTES, hidden=True)
        return self.fade_in("plot.shadow", "plot.names", seconds=1.2)

    def turn_across(self, contours: int) -> float:
        """The turn at which the trial move is predicted to cross so many contours."""
        most = self.taylor.radius(self.tiny) * self.taylor.steepness
        return 0.5 + math.acos(contours * self._fine.step / most) / math.tau

    def show_fall(self) -> Move:
        """The predicted fall as a count of the contours that the shadow crosses."""
        taylor, left = self.taylor, layout.PANEL.left

        def product(d: Reading) -> Iterator[Shape]:
            fall, each = taylor.loss - taylor.predicted(d.target), self._fine.step
            rows = ("reach", fall / each, 1, "ink"), ("steep", each, 1, "level"), ("fall", fall, 2, "rim")
            for row, (key, value, decimals, colour) in enumerate(rows):
                parts = Phrase(f"taylor.{key}"), Numeral(value, decimals=decimals)
                yield from side_by_side(parts, (left, 400 + 110 * row), size=56, prefix=key, colour=colour)

        return self.reveal("fall", product)

    def settle_probe(self) -> Move:
        """On to the lowest point, which is half a turn from the gradient."""
        return self.to(1.6, turn=0.5)

    def state_rule(self, rule: str) -> Move:
        return box_result(self, "rule", Maths(rule), Box(layout.PANEL.left - 10, 430, layout.RIGHT, 570))

    def state_condition(self) -> Move:
        at, words = (layout.PANEL.centre[0], 390), Phrase("taylor.condition")
        return self.reveal("condition", Text("words", words, at, 44, 0.5, fit=layout.PANEL.width))

    def show_radius(self) -> Move:
        """The rate, and how it gives the radius."""

        def shapes(d: Reading) -> Iterator[Shape]:
            yield Text("radius", Phrase("taylor.radius"), (layout.PANEL.left, 660), 44, colour="rim")
            yield from gauge("rate", Maths("eta ="), Numeral(d.lr, 2), (layout.PANEL.left, 740))

        return self.reveal("radius", shapes)

    def show_bars(self) -> Move:
        """How far the loss falls: against the gradient, and at best. Both keep one scale."""
        taylor, left = self.taylor, layout.PANEL.left
        scale = layout.PANEL.width / (taylor.loss - taylor.value(taylor.bottom))

        def bar(row: int, d: Reading) -> Iterator[Shape]:
            key, colour = (("against", "ball"), ("lowest", "level"))[row]
            y, fall = 420 + 200 * row, taylor.fall(d.lr, d.lowest if row else 0.5)
            yield from gauge(key, Phrase(f"taylor.{key}"), Numeral(fall, decimals=2), (left, y), colour)
            yield Area("bar", Box(left, y + 24, left + scale * fall, y + 84).outline(), colour=colour)

        self.derive("lowest", lambda d: taylor.lowest_turn(d.lr))
        for row, name in enumerate(("against", "best")):
            self.put(f"bars.{name}", partial(bar, row), hidden=True)
        self.put(
            "bars.rate", lambda d: gauge("rate", Maths("eta ="), Numeral(d.lr, 3), (left, 300)), hidden=True
        )
        return self.fade_in("bars.rate", "bars.against", seconds=1)

    def search_rim(self, seconds: float) -> list[Move]:
        """A diamond goes round the circle, and stops at its true lowest point."""
        taylor = self.taylor

        def shapes(d: Reading) -> Iterator[Shape]:
            at = taylor.on_rim(d.lr, d.lowest + d.traced - 1)
            yield Line("line", (taylor.centre, at), 5, dashed=True, colour="level")
            yield Dot("lowest", at, 28, "diamond", colour="level")
            words = Phrase("taylor.minimum" if d.lr == taylor.reaching_rate else "taylor.best_point")
            shown = ramp(d.traced, 0.9, 1)
            yield _label("name", words, at, offset=(34, 14), colour="level", opacity=shown)
            if d.lr == taylor.reaching_rate:
                yield Line("arc", taylor.rim(0.45 * d.lr, np.linspace(0.5, d.lowest, 21)), 5, colour="level")
                off = Maths("{off} degree", off=round(taylor.degrees_off(d.lr)))
                yield _label("angle", off, taylor.on_rim(0.66 * d.lr, (0.5 + d.lowest) / 2), align=0.5)

        return [self.reveal("plot.lowest", shapes, depth=BALL + 1), self.to(seconds, traced=1.0)]

    def close_on_steps(self) -> Move:
        """A window on the run, with room on the left for the gradient's label."""
        taylor, self.box, lr = self.taylor, layout.PLOT, self.run.lr
        held = np.vstack([taylor.rim(_LONG * lr), taylor.bottom, taylor.on_rim(3.2 * lr, 0.18)])
        self.keep_window(window := window_on(held, 1.2, self.box))
        return reframe(self, self.box, window, 2.4)

    def circle_every_step(self) -> Move:
        """From here on the circle goes with the ball, and the first few stay faintly."""
        run = self.run

        def circles(d: Reading) -> Iterator[Shape]:
            whole, share = self.runner().split(d.step)
            renewed = ease(share, LANDED, 1)
            for step in (*range(min(whole, 4)), whole):
                yield Expansion(run, step).circle(run.lr, 0 if step < whole else 1 - renewed)
                if step < min(whole, 4):
                    here, there = point(run.points[step]), point(run.points[step + 1])
                    yield Arrow("step", here, there, 7, colour="ball")
            if renewed:
                yield Expansion(run, whole + 1).circle(run.lr * renewed)

        self.put("plot.circle", circles, depth=1)
        name = Text("name", Phrase("taylor.minimum"), self.taylor.bottom, 36, 0.5, offset=(0, 66))
        return self.reveal("plot.name", name)

    def _closeness(self, window: Window) -> float:
        """From 0 to 1, as the close-up's contours take over from the whole bowl's."""
        return 1 - ease(window.height / self.taylor.radius(self.tiny), 3.2, 6)

    def _ground(self, d: Reading) -> Iterator[Shape]:
        close = self._closeness(d.plot)
        far = ease(d.plot.height / self.taylor.radius(self.taylor.reaching_rate), 1.4, 2.1)
        if close < 1 and far < 1:
            yield from self._coarse.shapes(d.plot)
        if far:
            yield from self._sparse.shapes(d.plot, far)
        if close:
            yield from self._fine.shapes(d.plot, close)

    def _flat(self, d: Reading) -> Iterator[Shape]:
        """The ramp's own contours, which are straight."""
        taylor = self.taylor
        rise = self._fine.step * np.array(taylor.gradient) / taylor.steepness**2
        lines = [taylor.centre + n * rise + np.outer((-4, 4), self.level) for n in range(-14, 15)]
        yield Area("band", d.plot.outline(), colour="curve", tint=self._fine.tint(taylor.loss))
        yield Line("contours", joined(lines), 2.5, faint=True, colour="curve", opacity=0.7)

    def _levels(self, d: Reading) -> Iterator[Shape]:
        window, (x, y) = d.plot, self.taylor.bottom
        if window.glide:
            return iter(())
        if self._closeness(window):
            left = window.left + 0.08 * window.width
            fine = replace(self._fine, step=2 * self._fine.step)
            labels = fine.labels(d.view, (left, window.bottom), (left, window.top))
        elif window.holds(np.array((x, y))):
            labels = self._sparse.labels(d.view, (x, y), (1.9 * self.taylor.centre[0], y))
        else:
            right = window.right - 0.08 * window.width
            labels = self._coarse.labels(d.view, (right, window.bottom), (right, window.top))
        centre, radius, gap = self.taylor.centre, self.taylor.radius(d.lr), 30 / d.view.scale[0]
        return (s for s in labels if isinstance(s, Text) and abs(math.dist(s.at, centre) - radius) > gap)

    def _probe(self, d: Reading) -> Iterator[Shape]:
        yield Arrow("reach", self.taylor.centre, d.target, 7, 13, colour="ball")
        yield Dot("probe", d.target, 28, hollow=True, colour="ball")

    def _under(self, name: str, formula: Maths, left: float) -> Move:
        return self.reveal(f"panel.{name}", Text(name, formula, (left, 920), 46))

    def _ramp(self, d: Reading) -> Iterator[Shape]:
        """The map, with its contours, circle and ball, lifted to the height of the loss."""
        taylor, w = self.taylor, d.plot
        lift = partial(on_ramp, taylor, w)
        corners = (w.left, w.bottom), (w.right, w.bottom), (w.right, w.top)
        for shape in self._ground(d):
            if isinstance(shape, Area | Line):
                yield replace(shape, points=lift(np.asarray(shape.points)))
        for axis, offset in enumerate(((0, -22), (44, 36))):
            edge = np.linspace(corners[axis], corners[axis + 1], 21)
            top, floor = lift(edge), lift(edge, floor=True)
            wall = np.vstack([top, floor[[-1, 0]], top[0]])
            yield Area("wall", wall, colour="muted", tint=0.12)
            yield _thin("edge", wall)
            yield Text(f"axis{axis}", Maths(f"theta_{axis + 1}"), point(floor[10]), 40, 0.5, offset=offset)
        border = np.linspace(w.outline()[:-1], w.outline()[1:], 21, axis=1)
        yield _thin("border", lift(border.reshape(-1, 2)))
        yield Ball("ball", point(lift(np.array([taylor.centre]))[0]), colour="ball")
        yield Text("height", Phrase("taylor.height"), (900, 220), 36, 0, colour="muted")

    def _parts(self, d: Reading) -> Iterator[tuple[int, float, Point, Point]]:
        """Each part of the move that has begun: its axis, its share that is made, and its two ends."""
        place = self.taylor.centre
        for axis, move in enumerate(np.diag(d.move)):
            if share := ramp(d.legs, axis, axis + 1):
                yield axis, share, place, point(place + share * move)
                place = point(place + move)

    def _legs(self, d: Reading) -> Iterator[Shape]:
        for axis, share, here, there in self._parts(d):
            yield Arrow(f"part{axis}", here, there, 8, colour="ball")
            name, at = Maths(f"Delta theta_{axis + 1}"), between(here, there, 0.5)
            offset = (56, 0) if axis else (0, 42)
            yield _orange(f"name{axis}", name, at, align=0.5, offset=offset, opacity=share)

    def _stairs(self, d: Reading) -> Iterator[Shape]:
        """Each part of the move as a stair on the ramp: a level tread, and the change in the loss."""
        for axis, share, here, there in self._parts(d):
            top, foot = map(point, on_ramp(self.taylor, d.plot, np.array([here, there])))
            tread = point(top + 2 / d.plot.height * np.subtract(there, here) @ _OBLIQUE[:2])
            yield Area(f"stair{axis}", np.array([top, tread, foot]), colour="paper", opacity=0.8)
            yield Line(f"tread{axis}", (top, tread), 3, dashed=True, colour="muted")
            yield Line(f"drop{axis}", (tread, foot), 8)
            yield Arrow(f"move{axis}", top, foot, 8, colour="ball")
            change = self.taylor.gradient[axis] * (there[axis] - here[axis])
            # The first change's number makes way for the second stair as that swings back.
            offset = between((-110, 0), (22, 0), d.rise) if axis else between((22, 0), (-104, -20), d.rise)
            number, at = Maths("{change:+}", change=round(change, 1)), between(tread, foot, 0.5)
            settled = share == 1 and d.rise in (0, 1)
            yield from (
                [_label(f"change{axis}", number, at, size=40, offset=offset, halo=bool(axis or not d.rise))]
                if settled
                else ()
            )

    def _grid(self, _: Reading) -> Iterator[Shape]:
        """Squares of such a size that the level move's sides count the two slopes."""
        lines = [np.array([(n, -16), (n, 16)])[:, ::way] for n in range(-16, 17) for way in (1, -1)]
        yield _thin("grid", self.taylor.centre + self.unit * joined(lines), opacity=0.3)

    def _level_move(self, d: Reading) -> Iterator[Shape]:
        """The move along the contour, and a copy that turns until it covers the gradient."""
        start, move = self.taylor.centre, complex(*self.level)
        yield from _triangle(start, move, 0, "ball")
        if d.quarter:
            area, _, arrow = _triangle(start, move, d.quarter, "ball")
            yield from (replace(shape, name=f"turned {shape.name}") for shape in (area, arrow))

    def _counts(self, _: Reading) -> Iterator[Shape]:
        start, move, (u, v) = self.taylor.centre, complex(*self.level), self.taylor.gradient
        at = (start[0] + move.real / 2, start[1]), (start[0] + move.real, start[1] + 0.45 * move.imag)
        yield _orange("across", Phrase("taylor.across", count=v), at[0], align=0.5, offset=(0, 46))
        yield _orange("up", Phrase("taylor.up", count=-u), at[1], align=1, offset=(-16, 14), halo=False)

    def _gradient_parts(self, d: Reading) -> Iterator[Shape]:
        """The gradient's two sides and then the whole, at a square of the grid for each unit of slope."""
        start, tip = self.taylor.centre, self.taylor.on_rim(self.unit, 0)
        corner, (u, v) = (start[0], tip[1]), self.taylor.gradient
        sides = ("v", v, start, corner, 0.6, (24, 0)), ("u", u, corner, tip, 0.1, (0, -40))
        for index, (name, slope, first, last, along, offset) in enumerate(sides):
            if share := ramp(3 * d.built, index, index + 1):
                yield Line(f"side {name}", (first, between(first, last, share)), 8, colour="slope")
                words, at = Maths(name + " = {g}", g=slope), between(first, last, along)
                yield _green(name, words, at, align=index, offset=offset, opacity=share)
        if share := ramp(3 * d.built, 2, 3):
            yield Arrow("whole", start, between(start, tip, share), 9, colour="slope")
            at = between(start, tip, 0.5)
            yield _green("name", Phrase("taylor.gradient"), at, align=1, offset=(-36, 0), opacity=share)


def _triangle(at: Point, move: complex, quarters: float, colour: str) -> Iterator[Shape]:
    """A move over its parts along the axes, turned by so many quarters of a turn."""
    turned = np.array((0, move.real, move, 0)) * 1j**quarters
    corners = at + np.column_stack([turned.real, turned.imag])
    yield Area(f"{colour} triangle", corners, colour=colour, opacity=0.3)
    yield Line(f"{colour} sides", corners[:3], 4.5, colour=colour)
    yield Arrow(f"{colour} whole", at, point(corners[2]), 8, colour=colour)
