"""A valley beside the squares of its gradients, and a race in it as it turns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, Runner, Style, landed
from gd_core.frames.shapes import FORMULA, Area, Arrow, Axes, Circle, Dot, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Box, Point, Window, point
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Pile,
    Reading,
    box_result,
    gauge,
    grow,
    layout,
    piled,
    reframe,
    rings,
    side_by_side,
    take_steps,
    tiled_square,
)

OWN = STYLES["adagrad"].colour
#: The distance within which a run has arrived, and the steps whose squares are drawn.
NEAR, PILED = 0.5, 4
#: How many equal squares stand for a gradient that keeps its size.
EQUAL = 9
_WIDE, _MAP, _RIVAL = layout.PLOT._replace(right=1790), Box(150, 182, 860, 710), Box(1080, 182, 1790, 710)
_RULE = Box(150, 790, 860, 910)
_LEFT, _TOTAL_LEFT, _BASELINES, _TALLEST = 1010, 1580, (335, 780), 250

_run_to_within = lru_cache(maxsize=64)(Valley.run_to_within)


@dataclass(frozen=True)
class Contest:
    """Adagrad against plain descent in a valley, and in the same valley turned by `angle`."""

    valley: Valley
    start: Point
    lr: float
    plain_lr: float
    angle: float

    @property
    def turned(self) -> Valley:
        return replace(self.valley, angle=self.angle)

    def own(self, valley: Valley, lr: float | None = None) -> Trace:
        return _run_to_within(valley, NEAR, point(valley.turned(self.start)), lr or self.lr, 0, "adagrad")

    def plain(self, valley: Valley, lr: float | None = None) -> Trace:
        return _run_to_within(valley, NEAR, point(valley.turned(self.start)), lr or self.plain_lr, 0, "gd")

    def by_size(self) -> Trace:
        """Steps of η·g/|g|, which are RMSProp's when it keeps nothing."""
        return descend(self.valley.loss, self.start, self.lr, 12, optimizer="rmsprop", beta=0)

    def roots(self, valley: Valley) -> list[float]:
        return [float(np.linalg.norm(g)) for g in self.own(valley).continued(PILED).gradients[:PILED].T]

    @property
    def goes_as_told(self) -> bool:
        """Whether Adagrad beats tuned plain descent, and loses at any rate once its totals are alike."""
        own, turned, plain = self.own(self.valley), self.own(self.turned), self.plain(self.valley)
        (gentle, steep), (x, y) = self.roots(self.valley), self.roots(self.turned)
        fewest = min(self.own(self.turned, self.lr * times).steps for times in (0.5, 0.7, 1.4, 2, 4))
        restless = self.by_size().points[3:]
        return bool(
            all(map(has_settled, (own, turned, plain)))
            and self.start[0] < 0 < self.start[1]
            and plain.steps <= self.plain(self.valley, best_rate(self.valley.loss)).steps
            and PILED < own.steps < plain.steps < turned.steps <= fewest + 2
            and steep > 3 * gentle
            and 0.8 < x / y < 1.25
            and (restless[1:] * restless[:-1] < 0).all()
        )


class SquaresBoard(Board):
    """The valley follows the dials `across` and `angle`, the runs `step`, and the squares `count`."""

    def __init__(self, contest: Contest) -> None:
        super().__init__()
        self.contest, self.by_size, self.runs = contest, contest.by_size(), (contest.own(contest.valley),)
        self._scale = _TALLEST / max(contest.roots(contest.valley))
        self.add_dials(across=contest.valley.across, angle=0.0, step=0.0, count=0.0, wanted=0.0, equal=1.0)
        self.derive("valley", lambda d: Valley(contest.valley.along, d.across, d.angle))
        self.derive("reached", lambda d: landed(d.step))
        self.add_plot("plot", _WIDE, self._window(-0.3, 0.3).with_equal_scales(_WIDE))
        self.add_plot("rival", _RIVAL, lambda d: d.plot, hidden=True)
        for plot in ("plot", "rival"):
            self.put(f"{plot}.ground", lambda d: rings(d.valley.loss, d.view, 1.3), depth=BACK)
            self.put(f"{plot}.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
            self.put(f"{plot}.minimum", Dot("minimum", (0, 0), 24, "plus"), depth=NOTES)
            self.put(f"{plot}.target", Circle("ring", (0, 0), NEAR, 3), depth=NOTES, hidden=True)
            self._put_run(plot, "plain", STYLES["gd"], lambda d: contest.plain(d.valley))
        self._put_run("plot", "trial", Style("ink", "square"), lambda _: self.by_size)
        self._put_run("plot", "own", STYLES["adagrad"], lambda d: contest.own(d.valley))
        self.put("definition", _definition)
        self.settle([self.fade_in("plot.plain", "rival.plain", "plain_name")])

    def step_to(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=_RIVAL)

    def pile_and_hop(self, seconds: float) -> Move:
        now = self.dials["count"]
        return self.to(seconds, count=lambda p: now + ramp(p, 0, 0.6), step=lambda p: now + ramp(p, 0.6, 1))

    def frame_valley(self, bottom: float = -0.32, top: float = 0.32) -> Move:
        return reframe(self, _MAP, self._window(bottom, top))

    def state_rule(self, rule: str) -> Move:
        return self.reveal("rule", Text("rule", Maths(rule), _RULE.centre, 60, 0.5, middle=True))

    def state_angle(self) -> Move:
        def angle(d: Reading) -> Iterator[Shape]:
            at = layout.RIGHT - 16, layout.TITLE_BASELINE
            yield from side_by_side((Phrase("adagrad.turned_by"), Numeral(round(d.angle))), at, 1)
            yield Text("degrees", Maths("degree"), at)

        return self.reveal("angle", angle)

    def show_directions(self) -> Move:
        def directions(d: Reading, share: float) -> Iterator[Shape]:
            reach = 0.22 * abs(self.contest.start[0])
            for name, tip, offset in (("steep", (0, reach), (0, -22)), ("gentle", (reach, 0), (-80, 66))):
                yield Arrow(name, (0, 0), between((0, 0), tip, share), 5)
                label = Phrase(f"adagrad.{name}_rate" if d.wanted > 0.5 else f"adagrad.{name}")
                shown = ramp(share, 0.6, 1) * abs(2 * d.wanted - 1)
                yield Text(name, label, tip, align=0.5, offset=offset, halo=True, opacity=shown)

        return grow(self, "plot.note_directions", directions, 1.4)

    def show_gradient(self) -> list[Move]:
        """The gradient's two parts, as arrows at the ball and as bars."""

        def arrows(d: Reading, share: float) -> Iterator[Shape]:
            start = self.contest.start
            parts = np.diag(d.valley.loss.gradient(*start)) * self._scale / d.view.scale[0]
            for part in parts:
                yield Arrow("part", start, point(start + share * part), colour="slope")
            label, at = Phrase("adagrad.arrows"), point(start + parts[1])
            yield Text("name", label, at, 34, offset=(24, 24), halo=True, colour="slope", opacity=share)

        def bars(d: Reading, share: float) -> Iterator[Shape]:
            sizes = np.abs(d.valley.loss.gradient(*self.by_size.points[d.reached])).round(6).tolist()
            for symbol, size, y in zip("xy", sizes, (230, 590), strict=True):
                yield Text(symbol, Phrase("adagrad.along", variable=symbol), (_LEFT, y), 44)
                yield from _bar(
                    f"{symbol} g", "adagrad.size", size, 3.6 * self._scale * share, y + 62, "slope"
                )

        return [grow(self, "plot.note_gradient", arrows, 1.4), grow(self, "bars.gradient", bars, 1.4)]

    def show_lengths(self) -> Move:
        def lengths(_: Reading, share: float) -> Iterator[Shape]:
            for symbol, y in zip("xy", (412, 772), strict=True):
                yield from _bar(symbol, "adagrad.length", self.contest.lr, 50 * share, y, "ink")

        return grow(self, "bars.lengths", lengths, 1.2)

    def show_legs(self) -> Move:
        """The first step as its two sides, each with its length."""
        start, end = map(point, self.by_size.points[:2])
        corner = end[0], start[1]
        shapes: list[Shape] = [Line("legs", (start, corner, end), 4, dashed=True)]
        for name, ends, offset in (("along", (start, corner), (0, -28)), ("across", (corner, end), (34, 0))):
            at = between(*ends, 0.5)
            shapes.append(Text(name, Maths("eta"), at, align=0.5, offset=offset, halo=True))
        return self.reveal("plot.note_legs", shapes, depth=STEP)

    def piles(self, d: Reading) -> list[Pile]:
        gradients = self.contest.own(d.valley).gradients[:PILED].T
        rows = zip("xy", gradients, _BASELINES, strict=True)
        return [Pile(symbol, g, (_LEFT, y), _TOTAL_LEFT, self._scale) for symbol, g, y in rows]

    def show_rows(self) -> Move:
        def rows(d: Reading) -> Iterator[Shape]:
            yield Text("heading", Phrase("adagrad.squares"), (_LEFT, 178), 36, colour="slope")
            for pile in self.piles(d):
                yield from pile.row(d.count)

        return self.reveal("squares.rows", rows)

    def show_totals(self, rule: str) -> Move:
        def totals(d: Reading) -> Iterator[Shape]:
            yield Text("rule", Maths(rule), (_TOTAL_LEFT, 178), FORMULA, colour="slope")
            for pile in self.piles(d):
                yield from pile.total(d.count)

        return self.reveal("squares.totals", totals)

    def show_arithmetic(self) -> Move:
        """The latest step's length, as η times its gradient over the root."""

        def parts(pile: Pile, count: int) -> list[Maths | Phrase | Numeral]:
            lr, g, root = self.contest.lr, abs(float(pile.gradients[count - 1])), pile.root(count)
            product = Maths("{lr} times slope({g:2} slash {root:3}) =", lr=lr, g=g, root=root)
            return [Phrase("adagrad.length"), product, Numeral(lr * g / root, 2)]

        return self.reveal("squares.arithmetic", partial(self._lines, parts))

    def show_rates(self) -> Move:
        def parts(pile: Pile, count: int) -> list[Maths | Phrase | Numeral]:
            rate = Numeral(self.contest.lr / pile.root(count), 2)
            return [Phrase("adagrad.rate_at", step=count), Maths("eta slash sqrt(s) ="), rate]

        return self.reveal("squares.rates", partial(self._lines, parts))

    def box_rule(self, rule: str) -> Move:
        return box_result(self, "result", Maths(rule), _RULE)

    def show_equal_squares(self) -> list[Move]:
        """The total of gradients that keep their size, beside a chart of the rate that it gives."""

        def squares(d: Reading) -> Iterator[Shape]:
            yield Text("suppose", Phrase("adagrad.suppose"), (_LEFT, 200), colour="slope")
            yield from tiled_square((_LEFT, 700), 140, d.equal)
            count = round(d.equal)
            yield from gauge("count", Phrase("adagrad.count"), Numeral(count), (_LEFT, 850), "slope")
            root = Maths("sqrt(s) = sqrt({count}) thin abs(g)", count=count)
            yield Text("root", root, (_LEFT, 760), FORMULA, colour="slope")

        def rates(d: Reading) -> Iterator[Shape]:
            counts = np.linspace(1, d.equal)
            yield Line("rates", np.column_stack([counts, counts**-0.5]), colour=OWN)
            yield Dot("latest", (d.equal, d.equal**-0.5), 24, "square", colour=OWN)

        axes = Axes("axes", Maths("n"), Phrase("adagrad.share"), counts=True)
        self.add_plot("rates", _MAP, Window(0, EQUAL + 1, 0, 1.1), axes, hidden=True)
        self.put("rates.curve", rates)
        return [self.reveal("steady.squares", squares), self.fade_in("rates")]

    def show_decay(self, rate: Maths) -> Move:
        name = Text("name", Phrase("adagrad.decaying"), (1660, 400), align=0.5, fit=370, colour=OWN)
        return self.reveal("steady.rate", (name, Text("rate", rate, (1660, 520), 48, 0.5)), seconds=0.8)

    def show_rival(self) -> list[Move]:
        """Plain descent on a map of its own, and on both maps the ring within which a run has arrived."""
        rule = Maths("x <- x - ball(eta) thin slope(g)")
        self.put("rival_name.rule", Text("rule", rule, (_RIVAL.centre[0], 865), 52, 0.5))
        self.put("rival_name.plain", partial(self._name, "rival", "plain", STYLES["gd"]))
        self.hide("rival_name")
        name = Text("name", Phrase("adagrad.target", near=NEAR), (0, 0), 34, 0.8, offset=(0, -56), halo=True)
        shown = self.fade_in("rival", "rival_name", "plot.target", "rival.target")
        return [shown, self.reveal("plot.target_name", name, depth=NOTES)]

    def show_both_totals(self) -> Move:
        def totals(d: Reading) -> Iterator[Shape]:
            yield Text("heading", Phrase("adagrad.totals", steps=PILED), (_RIVAL.left, 220), colour="slope")
            for symbol, root, left in zip("xy", self.contest.roots(d.valley), (1080, 1490), strict=True):
                yield from tiled_square((left, 620), 1.25 * self._scale * root, 1)
                yield from gauge(f"{symbol} root", Maths("sqrt(s) ="), Numeral(root, 3), (left, 670), "slope")
                label, rate = Phrase("adagrad.own_rate", variable=symbol), Numeral(self.contest.lr / root, 2)
                yield from gauge(f"{symbol} rate", label, rate, (left, 750), OWN)

        return self.reveal("totals", totals)

    def _window(self, bottom: float, top: float) -> Window:
        """Its edges are in units of the start's distance along x."""
        far = abs(self.contest.start[0])
        return Window(-1.16 * far, 0.32 * far, bottom * far, top * far)

    def _put_run(self, plot: str, name: str, style: Style, run_at: Callable[[Reading], Trace]) -> None:
        """Add a hidden run with its count of steps, and the layer NAME_name above its map."""

        def draw(d: Reading) -> Iterator[Shape]:
            runner, corner = Runner(run_at(d), scale=0.8, style=style), (d.plot.right, d.plot.bottom)
            step = min(d.reached, runner.run.steps)
            yield from runner.trail(step, d.view)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)
            arrived = d["fade:plot.target"] and step == runner.run.steps
            label = Phrase("adagrad.arrived" if arrived else "readout.step")
            for text in side_by_side((label, Numeral(step)), corner, 1, colour=style.colour):
                yield replace(text, offset=(text.offset[0] - 20, -22), halo=True)

        self.put(f"{plot}.{name}", draw, depth=BALL, hidden=True)
        self.put(f"{name}_name", partial(self._name, "plot", name, style), hidden=True)

    def _name(self, plot: str, name: str, style: Style, d: Reading) -> Iterator[Shape]:
        box, lr = d[f"{plot}_box"], self.contest.plain_lr if name == "plain" else self.contest.lr
        yield Text(
            "name", Phrase(f"adagrad.key_{name}", lr=lr), (box.left, box.top - 20), 36, colour=style.colour
        )

    def _lines(
        self, parts: Callable[[Pile, int], list[Maths | Phrase | Numeral]], d: Reading
    ) -> Iterator[Shape]:
        """A line under each parameter's squares."""
        for pile in self.piles(d):
            line = side_by_side(parts(pile, piled(d.count)), (_LEFT, pile.corner[1] + 116), colour=OWN)
            yield from (replace(text, name=f"{pile.name} {text.name}") for text in line)


def _bar(name: str, key: str, value: float, scale: float, y: float, colour: str) -> Iterator[Shape]:
    yield from gauge(name, Phrase(key), Numeral(value, 2), (_LEFT, y), colour)
    yield Area(name, Box(_LEFT, y + 18, _LEFT + scale * value, y + 54).outline(), colour=colour, opacity=0.7)


def _definition(d: Reading) -> Iterator[Shape]:
    start = Maths("f(x, y) = {half} x^2 +", half=d.valley.along / 2)
    parts = start, Numeral(d.across / 2, 2), Maths("y^2")
    *others, last = side_by_side(parts, (layout.RIGHT, layout.TITLE_BASELINE), 1, colour="muted")
    yield from (*others, replace(last, offset=(last.offset[0] - 10, 0)))
