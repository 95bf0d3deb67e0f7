"""A valley beside the squares of its gradients, and a race in it as it turns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, Style, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Circle, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, point
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    grow,
    layout,
    reframe,
    side_by_side,
    take_steps,
)

OWN = STYLES["adagrad"].colour
#: The distance within which a run has arrived.
NEAR = 0.5
_WIDE, _MAP = layout.PLOT._replace(right=1790), Box(150, 182, 940, 790)
_HALF, _RIVAL = Box(150, 182, 900, 830), Box(1060, 182, 1810, 830)
# The squares stand on the floor, in two columns.
_COLUMNS, _FLOOR, _TALLEST = (1050, 1480), 570, 355
# The two totals stand side by side, over a row for each rate.
_SHELF, _ROWS, _RATES = 440, (620, 700), 1390
_STYLES = {"plain": STYLES["gd"], "trial": Style("ink", "circle"), "own": STYLES["adagrad"]}

_run_to_within = lru_cache(maxsize=64)(Valley.run_to_within)


@dataclass(frozen=True)
class Contest:
    """Adagrad against tuned plain descent in a valley, and in the same valley turned by `angle`."""

    valley: Valley
    start: Point
    lr: float
    short_lr: float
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
        return descend(self.valley.loss, self.start, self.lr, 8, optimizer="rmsprop", beta=0)

    def roots(self, valley: Valley, steps: int | None = None) -> list[float]:
        """Each parameter's √s after so many steps, or on arrival."""
        return [float(np.linalg.norm(g)) for g in self.own(valley).gradients[:-1][:steps].T]

    @property
    def goes_as_told(self) -> bool:
        """Whether Adagrad beats tuned plain descent, and loses at any rate once its totals are alike."""
        own, turned, plain = self.own(self.valley), self.own(self.turned), self.plain(self.valley)
        (gentle, sharp), (x, y) = self.roots(self.valley), self.roots(self.turned)
        tuned = min(self.own(self.turned, times * self.lr).steps for times in (0.5, 0.7, 1.4, 2, 4))
        restless = self.by_size().points[3:]
        return bool(
            all(map(has_settled, (own, turned, plain)))
            and self.start[0] < 0 < self.start[1]
            and plain.steps <= self.plain(self.valley, best_rate(self.valley.loss)).steps
            and 2 < own.steps < plain.steps / 2
            and plain.steps < turned.steps <= tuned
            and 0.4 < (own.points[2, 0] - own.points[1, 0]) / self.lr < 0.6  # the script says about half
            and self.own(self.valley, self.short_lr).steps > plain.steps
            and sharp > 3 * gentle
            and 0.8 < x / y < 1.25
            and self.lr / min(x, y) < self.plain_lr < self.lr / gentle
            and (restless[1:] * restless[:-1] < 0).all()
        )


class SquaresBoard(Board):
    """The valley follows the dials `across` and `angle`, each run NAME_step, and x's squares `count`."""

    def __init__(self, contest: Contest) -> None:
        super().__init__()
        self.contest, self.by_size, self.runs = contest, contest.by_size(), (contest.own(contest.valley),)
        # Pixels to a unit of gradient: for x's total alone, and for both totals.
        self._scales = (_TALLEST / contest.roots(contest.valley)[0], 190 / max(contest.roots(contest.turned)))
        self.add_dials(across=contest.valley.across, angle=0.0, count=0.0, laid=0.0, rated=0.0, lr=contest.lr)
        self.add_dials(**{f"{name}_step": 0.0 for name in _STYLES})
        self.derive("valley", lambda d: Valley(contest.valley.along, d.across, d.angle))
        self.derive("own", lambda d: contest.own(d.valley, d.lr))
        self.derive("plain", lambda d: contest.plain(d.valley))
        self.add_plot("plot", _WIDE, self._window(-0.3, 0.3, 0.3).with_equal_scales(_WIDE))
        self.add_plot("rival", _RIVAL, lambda d: d.plot, hidden=True)
        for plot in ("plot", "rival"):
            self._put_ground(plot)
            self.put(f"{plot}.plain", lambda d: _path(d.plain, "plain", d.plain_step, d), depth=BALL)
        trial = partial(_path, self.by_size, "trial")
        self.put("plot.trial", lambda d: trial(d.trial_step, d), depth=BALL, hidden=True)
        self.put("plot.own", lambda d: _path(d.own, "own", d.own_step, d), depth=BALL, hidden=True)
        self.put("key", partial(self._key, "plain", "plain", _WIDE))
        self.put("definition", _definition)
        for name in ("pile", "totals"):
            self.put(name, getattr(self, f"_{name}"), hidden=True)
        self.put("share", self._share)
        self.put("plot.share", self._share_on_map, depth=STEP)

    def run(self, name: str, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, f"{name}_step", speeding, _RIVAL._replace(right=1100))

    def race(self, last: int, seconds: float, speeding: float = 1) -> Move:
        first = self.dials["own_step"]

        def step(progress: float) -> float:
            return float(first + (last - first) * progress**speeding)

        return self.to(seconds, own_step=step, plain_step=step)

    def enter(self, name: str, label: str = "") -> list[Move]:
        key = partial(self._key, name, label or name, _MAP)
        return [self.fade_in(f"plot.{name}"), self.reveal("key", key)]

    def frame_valley(self) -> Move:
        return reframe(self, _MAP, self._window(-0.3, 0.3, 0.36))

    def frame_race(self, bottom: float, top: float, seconds: float = 1) -> Move:
        return reframe(self, _HALF, self._window(bottom, top, 0.16), seconds)

    def state_rule(self, rule: str) -> Move:
        return self.reveal("rule", Text("rule", Maths(rule), (960, 910), 56, 0.5))

    def show_directions(self) -> Move:
        def directions(_: Reading, share: float) -> Iterator[Shape]:
            x, y = corner = -0.2 * abs(self.contest.start[0]), 0.4 * self.contest.start[1]
            label = partial(Text, size=42, halo=True, opacity=ramp(share, 0.6, 1))
            for tip in ((x, 2 * y), (x + y, y)):
                yield Arrow("way", corner, between(corner, tip, share), 5)
            yield label("sharp", Phrase("adagrad.sharp"), (x, 2 * y), align=0.5, offset=(0, -22))
            yield label("gentle", Phrase("adagrad.gentle"), (x + y, y), offset=(20, 12))
            yield label("minimum", Phrase("adagrad.minimum"), (0, 0), offset=(30, 12))

        return grow(self, "plot.note_directions", directions, 1.4)

    def show_bars(self, *, divided: bool) -> Move:
        """The first gradient's two sizes, or the two steps once each is divided by its size."""
        key, colour, top = ("length", "ink", 570) if divided else ("size", "slope", 220)
        sizes, left = np.abs(self.by_size.gradients[0]).tolist(), _COLUMNS[0]

        def bars(_: Reading, share: float) -> Iterator[Shape]:
            for symbol, size, y in zip("xy", sizes, (top, top + 130), strict=True):
                right = left + share * (400 if divided else 740 * size / max(sizes))
                yield Text(
                    symbol, Phrase(f"adagrad.{key}", variable=symbol, size=size), (left, y), 44, colour=colour
                )
                yield Area("bar", Box(left, y + 22, right, y + 66).outline(), colour=colour, opacity=0.75)

        return grow(self, f"bars.{key}", bars, 1.3)

    def show_legs(self) -> Move:
        """The first step as its two sides, each with its length."""
        start, end = map(point, self.by_size.points[:2])
        corner = end[0], start[1]
        shapes: list[Shape] = [Line("legs", (start, corner, end), 4, dashed=True)]
        for name, ends, offset in (("along", (start, corner), (0, -28)), ("across", (corner, end), (34, 0))):
            shapes.append(Text(name, Maths("eta"), between(*ends, 0.5), 48, 0.5, offset=offset, halo=True))
        return self.reveal("plot.note_legs", shapes, depth=STEP)

    def start_race(self) -> list[Move]:
        """Both balls at the start, each on its own map, with a count of steps under it."""

        def scores(d: Reading) -> Iterator[Shape]:
            yield from _score("own", d.own, d.own_step, (_HALF.left, 935))
            if shown := d["fade:rival"]:
                yield from _score("plain", d.plain, d.plain_step, (_RIVAL.left, 935), shown)

        self.turn(own_step=0.0, plain_step=0.0)
        words = Phrase("adagrad.within", near=NEAR)
        name = Text("name", words, (0, NEAR), 36, 0.6, offset=(0, -30), halo=True)
        for plot in ("plot", "rival"):
            self.put(f"{plot}.ring", (Circle("ring", (0, 0), NEAR, 3), name), depth=NOTES)
        self.put("key", partial(self._key, "own", "own", _HALF))
        self.put("rival_key", partial(self._key, "plain", "plain", _RIVAL))
        self.put("scores", scores, hidden=True)
        return [self.fade_in("rival", "rival.plain", "plot.own", "key", "rival_key", "scores")]

    def show_moves(self, name: str) -> Move:
        """The size of each of x's gradients so far, over the step that it led to."""
        # One scale serves every run, so that a longer yardstick or step looks longer.
        short = self.contest.own(self.contest.valley, self.contest.short_lr)
        left, scale = _COLUMNS[0], 280 / float(np.linalg.norm(short.gradients[: self.runs[0].steps, 0]))

        def moves(d: Reading) -> Iterator[Shape]:
            run, count = d.own if name == "own" else self.by_size, landed(d[f"{name}_step"])
            sizes, lengths = np.abs(run.gradients[:count, 0]), np.abs(np.diff(run.points[: count + 1, 0]))
            tallest = scale * float(np.linalg.norm(run.gradients[: self.runs[0].steps, 0]))
            for row, heights, top, floor, colour in (
                ("sizes", scale * sizes, 480 - tallest, 570, "slope"),
                (f"{name}_lengths", 140 * lengths / self.contest.lr, 640, 805, _STYLES[name].colour),
            ):
                yield Text(row, Phrase(f"adagrad.{row}"), (left, top), 44, colour=colour)
                for i, height in enumerate(heights.tolist()):
                    bar = Box(left + 95 * i, floor - height, left + 95 * i + 70, floor)
                    yield Area(row, bar.outline(), colour=colour, opacity=0.75)
            yield Text("first", Numeral(float(sizes[0])), (left + 35, 552 - scale * sizes[0]), 40, 0.5)
            if name == "own":
                for i, root in enumerate(np.sqrt(np.cumsum(sizes**2)).tolist()):
                    y = 570 - scale * root
                    yield Line("root", ((left + 95 * i, y), (left + 95 * i + 70, y)), 8)
                parts = Phrase("adagrad.yardstick"), Numeral(round(root))
                yield from side_by_side(parts, (left + 735, y - 24), 1, size=44, prefix="root")

        return self.reveal("moves", moves)

    def outline_total(self, i: int, label: str, y: float) -> Move:
        """One parameter's total and rate in the first valley, to compare with those after a change."""
        root = self.contest.roots(self.contest.valley)[i]
        outlines = _outline(_COLUMNS[i], self._scales[1] * root, _SHELF), self._rate(root, _ROWS[i])
        key = Text("key", Phrase(label), (_COLUMNS[0], y), 40, colour="muted")
        return self.reveal("before", (key, *(Line("was", o, 4, dashed=True) for o in outlines)), depth=NOTES)

    def show_plain_rate(self) -> Move:
        x, y = float(self._rate(self.contest.lr / self.contest.plain_lr, 0)[:, 0].max()), _ROWS[1] + 40
        words = Phrase("adagrad.plain_rate", lr=self.contest.plain_lr)
        line = Line("plain", ((x, _ROWS[0] - 56), (x, y)), 7, colour="ball")
        name = Text("plain", words, (x, y + 46), 42, 0.5, colour="ball")
        return self.reveal("plain_rate", (line, name), depth=NOTES)

    def show_first_gradient(self) -> list[Move]:
        """The way downhill from the start, with the two legs whose squares start the totals."""

        def first(d: Reading) -> Iterator[Shape]:
            start, g = point(d.own.points[0]), d.own.gradients[0]
            end = point(start - 0.12 * g)
            corner = end[0], start[1]
            yield Line("legs", (start, corner, end), 9, colour="slope")
            yield Arrow("downhill", start, end, 6)
            yield Dot("start", start, 26, STYLES["adagrad"].marker, colour=OWN)
            for symbol, tip, offset in (("x", start, (-50, -26)), ("y", end, (20, 12))):
                name, at = Phrase("adagrad.leg", variable=symbol), between(corner, tip, 0.5)
                yield Text(symbol, name, at, 44, offset=offset, colour="slope", halo=True)

        key = Text("key", Phrase("adagrad.downhill"), (_HALF.left + 20, _HALF.top - 20), 40)
        return [self.reveal("plot.first", first, depth=NOTES), self.reveal("first_key", key)]

    def show_every_angle(self) -> Move:
        """The steps needed at each angle, drawn as the valley turns back."""
        contest, plain = self.contest, self.contest.plain(self.contest.valley).steps
        angles = np.linspace(0, contest.angle, 10)
        counts = np.array([(a, contest.own(replace(contest.valley, angle=a)).steps) for a in angles.tolist()])

        def lines(d: Reading) -> Iterator[Shape]:
            now, name = (d.angle, d.own.steps), partial(Text, size=42, offset=(0, -24))
            yield Line("plain", ((0, plain), (contest.angle, plain)), 7, colour="ball")
            yield name("plain", Phrase("adagrad.name_plain"), (1, plain), colour="ball")
            yield Line("own", np.vstack([now, counts[angles > d.angle]]), 7, colour=OWN)
            yield Dot("now", now, 30, STYLES["adagrad"].marker, colour=OWN)
            yield name("own", Phrase("adagrad.name_own"), point(counts[-1]), align=1, colour=OWN)

        axes = Axes("axes", Phrase("adagrad.angle"), Phrase("adagrad.needed"), grid=False)
        window = Window(-2, contest.angle + 1, 0, 1.16 * counts[:, 1].max())
        self.add_plot("angles", _RIVAL._replace(left=1080), window, axes, hidden=True)
        self.put("angles.lines", lines)
        return self.fade_in("angles")

    def recap(self, total: str, step: str) -> Move:
        shapes: list[Shape] = []
        for name, rule, y in (("its_total", total, 290), ("its_rate", step, 580)):
            shapes.append(Text(name, Phrase(f"adagrad.{name}"), (_COLUMNS[0], y), 48))
            shapes.append(Text(f"{name} rule", Maths(rule), (_COLUMNS[0], y + 110), 76))
        return self.reveal("rule", shapes)

    def name_both(self) -> Move:
        """Under the map, the key to two runs of one length."""
        words = Phrase("adagrad.both", steps=self.runs[0].steps)
        return self.reveal("scores", Text("plain", words, (_HALF.left, 935), 44, colour="ball"))

    def _put_ground(self, plot: str) -> None:
        """The contours keep their levels as the valley changes."""
        step = 0.4 * self.contest.valley.loss.value(*self.contest.start)

        def ground(d: Reading) -> Iterator[Shape]:
            return EvenContours(d.valley.loss, -0.8 * step, step, 16).shapes(d[plot], 0.6)

        self.put(f"{plot}.ground", ground, depth=BACK)
        self.put(f"{plot}.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put(f"{plot}.minimum", Dot("minimum", (0, 0), 24, "plus"), depth=NOTES)

    def _window(self, bottom: float, top: float, right: float) -> Window:
        """Its edges are in units of the start's distance along x."""
        far = abs(self.contest.start[0])
        return Window(-1.12 * far, right * far, bottom * far, top * far)

    def _key(self, name: str, label: str, box: Box, d: Reading) -> Iterator[Shape]:
        lr = self.contest.plain_lr if name == "plain" else round(d.lr, 1)
        parts = Phrase(f"adagrad.key_{label}"), Numeral(lr)
        return side_by_side(parts, (box.left + 20, box.top - 20), colour=_STYLES[name].colour, size=40)

    def _pile(self, d: Reading) -> Iterator[Shape]:
        """x's newest square rises, and then drains into a band of the same area round the total."""
        sizes, scale, (left, right) = np.abs(self.runs[0].gradients[:, 0]), self._scales[0], _COLUMNS
        index = max(int(np.ceil(d.count)) - 1, 0)
        size, old = float(sizes[index]), float(np.linalg.norm(sizes[:index]))
        raised, poured = ease(d.count - index, 0, 0.3), ease(d.count - index, 0.45, 0.95)
        root, side = float(np.hypot(old, size * poured**0.5)), scale * size
        summed = Maths("s = {a} + {b} = {s}", a=round(old**2), b=round(size**2), s=round(old**2 + size**2))
        heading = summed if index and poured == 1 else Phrase("adagrad.total")
        yield Text("total", heading, (left, _FLOOR - scale * root - 24), 44, colour="slope")
        yield Text("newest", Phrase("adagrad.newest"), (right, _FLOOR - side - 24), 44, colour="slope")
        yield Text("yardstick", Phrase("adagrad.stick"), (left, _FLOOR + 126), 44)
        yield Text("gradient", Phrase("adagrad.gradient"), (right, _FLOOR + 126), 44, colour="slope")
        yield from _square(left, scale * root)
        yield Area("old", _outline(left, scale * old), colour="slope", tint=0.2)
        yield Line("root", ((left, _FLOOR), (left + scale * root, _FLOOR)), 10)
        full = Box(right, _FLOOR - side * raised, right + side, _FLOOR)
        unpoured = full._replace(top=_FLOOR - full.height * (1 - poured))
        yield Area("new", unpoured.outline(), colour="slope", opacity=0.5)
        yield Line("new edge", full.outline(), 4, colour="slope")
        yield Line("side", ((right, _FLOOR), (right + side, _FLOOR)), 10, colour="slope")
        total = Maths("sqrt(s) ="), Numeral(root, decimals=1)
        yield from side_by_side(total, (left, _FLOOR + 70), size=48, prefix="root")
        if index:
            at = left + scale * old / 2, _FLOOR - scale * old / 2
            yield Text("old area", Numeral(round(old**2)), at, 48, 0.5, middle=True)
        if raised == 1:
            # The number goes with its area: to the middle of the first square, or on to the band.
            height = (old + root) / 2 if index else root / 2
            at = between(full.centre, (left + scale * root / 2, _FLOOR - scale * height), poured)
            yield Text("area", Numeral(round(size**2)), at, 42, 0.5, middle=True, halo=poured < 1)
            shown = ramp(poured, 0.7, 1)
            yield Text("was", Numeral(round(size**2)), full.centre, 42, 0.5, middle=True, opacity=shown)
        newest = Maths("abs(g) ="), Numeral(round(size, 1))
        yield from side_by_side(newest, (right, _FLOOR + 70), size=48, colour="slope")

    def _second(self) -> tuple[float, float]:
        """x's |g| and √s at the second step."""
        sizes = np.abs(self.runs[0].gradients[:2, 0])
        return float(sizes[-1]), float(np.linalg.norm(sizes))

    def _share(self, d: Reading) -> Iterator[Shape]:
        """The new square's side slides on to the total's, and covers the step's share of η."""
        if d.laid:
            size, root = self._second()
            left = _COLUMNS[1] + ease(d.laid, 0, 0.6) * (_COLUMNS[0] - _COLUMNS[1])
            side = Box(left, _FLOOR - 14, left + self._scales[0] * size, _FLOOR + 14).outline()
            yield from (Area("side", side, colour="slope"), Line("edge", side, 2, colour="paper"))
            line = "eta dot slope({g}) slash {root:3} approx {share:2} thin eta"
            worked = Maths(line, g=round(size, 6), root=root, share=size / root)
            parts, shown = (Phrase("adagrad.step_is", t=2), worked), ease(d.laid, 0, 0.3)
            yield from side_by_side(parts, (_COLUMNS[0], 796), size=52, colour=OWN, opacity=shown)

    def _share_on_map(self, d: Reading) -> Iterator[Shape]:
        """The same share of a ruler of length η, above the place that the step leaves."""
        if shown := ease(d.laid, 0.5, 0.9):
            (x, y), (size, root), lr = point(self.runs[0].points[1]), self._second(), self.contest.lr
            top = self.contest.start[1] + 0.6
            yield Line("drop", ((x, y), (x, top)), 3, dashed=True, colour="muted", opacity=shown)
            whole = Window(x, x + lr, top - 0.3, top + 0.3).outline()
            yield Line("eta", whole, 3, colour=OWN, opacity=shown)
            part = Window(x, x + lr * size / root, top - 0.3, top + 0.3).outline()
            yield Area("step", part, colour=OWN, opacity=shown)
            brace = (x, top + 0.6), (x, top + 1), (x + lr, top + 1), (x + lr, top + 0.6)
            yield Line("brace", brace, 4, opacity=shown)
            label = partial(Text, align=0.5, halo=True, opacity=shown)
            yield label("eta", Maths("eta"), (x + lr / 2, top + 1.7), 50)
            share = Maths("{share:1} eta", share=size / root)
            yield label("share", share, (x + 0.3 * lr, top - 1.5), 42, colour=OWN)

    def _totals(self, d: Reading) -> Iterator[Shape]:
        """Each parameter's total so far, and the rate that it gives."""
        steps = max(landed(d.own_step), 1) if d.own_step < self.runs[0].steps else None
        roots, heading = self.contest.roots(d.valley, steps), "on_arrival" if d.rated else "totals"
        yield Text("heading", Phrase(f"adagrad.{heading}"), (_COLUMNS[0], 190), 42, colour="slope")
        for symbol, root, left, row in zip("xy", roots, _COLUMNS, _ROWS, strict=True):
            yield from _square(left, self._scales[1] * root, _SHELF)
            parts = Phrase("adagrad.whose", variable=symbol), Maths("sqrt(s) ="), Numeral(round(root))
            yield from side_by_side(parts, (left, _SHELF + 62), size=44, prefix=symbol, colour="slope")
            if d.rated:
                yield Area("rate", self._rate(root / d.rated, row), colour=OWN, opacity=0.85)
                rate = Phrase("adagrad.rate_is", variable=symbol), Numeral(self.contest.lr / root, 2)
                at, name = (_COLUMNS[0], row), f"{symbol} rate"
                yield from side_by_side(rate, at, size=42, prefix=name, colour=OWN, opacity=d.rated)

    def _rate(self, root: float, floor: float) -> Array:
        return Box(_RATES, floor - 30, _RATES + 1260 * self.contest.lr / root, floor).outline()


def _path(run: Trace, name: str, step: float, d: Reading) -> Iterator[Shape]:
    runner, step = Runner(run, scale=0.75, style=_STYLES[name]), min(step, run.steps)
    yield Line("path", run.points[: landed(step) + 1], 4 if name == "plain" else 6, colour=runner.colour)
    yield from (*runner.trail(landed(step), d.view), *runner.ball(step, d.view))


def _score(name: str, run: Trace, step: float, at: Point, opacity: float = 1) -> Iterator[Shape]:
    count = min(landed(step), run.steps)
    parts = Phrase("adagrad.arrived" if count == run.steps else "adagrad.count"), Numeral(count)
    return side_by_side(parts, at, size=50, prefix=name, colour=_STYLES[name].colour, opacity=opacity)


def _outline(left: float, side: float, floor: float = _FLOOR) -> Array:
    return Box(left, floor - side, left + side, floor).outline()


def _square(left: float, side: float, floor: float = _FLOOR) -> Iterator[Shape]:
    yield Area("square", _outline(left, side, floor), colour="slope", opacity=0.5)
    yield Line("edge", _outline(left, side, floor), 3, colour="slope")


def _definition(d: Reading) -> Iterator[Shape]:
    start = Maths("f(x, y) = {half} x^2 +", half=d.valley.along / 2)
    parts = start, Numeral(round(d.across / 2, 1)), Maths("y^2")
    *others, last = side_by_side(parts, (layout.RIGHT, layout.TITLE_BASELINE), 1, colour="muted")
    yield from (*others, replace(last, offset=(last.offset[0] - 10, 0)))
