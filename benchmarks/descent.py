"""Times 1,000,000 steps against a bare Python loop, and a short trace against `import manim`.

Run with `python benchmarks/descent.py`. It exits 1 if a target is missed.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from gd_core import descend, objective
from gd_core.optimizers import OPTIMIZERS

STEPS, RATE, TARGET = 1_000_000, 1e-7, 10


def bare_line(f: Callable[[float], float], slope: Callable[[float], float]) -> None:
    x, points, losses, slopes = -3.0, [], [], []
    for _ in range(STEPS):
        g = slope(x)
        points.append(x)
        losses.append(f(x))
        slopes.append(g)
        x -= RATE * g


def bare_plane(
    f: Callable[[float, float], float], gradient: Callable[[float, float], tuple[float, ...]]
) -> None:
    x, y, points, losses, slopes = -2.0, 1.0, [], [], []
    for _ in range(STEPS):
        g = gradient(x, y)
        points.append((x, y))
        losses.append(f(x, y))
        slopes.append(g)
        x, y = x - RATE * g[0], y - RATE * g[1]


def seconds(job: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        began = clock()
        job()
        times.append(clock() - began)
    return min(times)


def main() -> int:
    square = (lambda x: x * x, lambda x: 2 * x)
    bowl = (lambda x, y: x * x + 4 * y * y, lambda x, y: (2 * x, 8 * y))
    line, plane = seconds(lambda: bare_line(*square)), seconds(lambda: bare_plane(*bowl))
    cases = [
        ("x^2 in Python", objective(*square), (-3.0,), "gd", line),
        ("x^2 + 4y^2 in Python", objective(*bowl), (-2.0, 1.0), "gd", plane),
        ("x^2", objective("x^2"), (-3.0,), "gd", line),
        *(("x^2 + 4y^2", objective("x^2 + 4y^2"), (-2.0, 1.0), name, plane) for name in OPTIMIZERS),
    ]
    missed = False
    print(f"{STEPS:,} steps, against a bare loop of plain descent on hand-written functions")
    for label, f, start, optimizer, bare in cases:
        ours = seconds(partial(descend, f, start, RATE, STEPS, optimizer=optimizer))
        missed |= optimizer == "gd" and ours > TARGET * bare
        print(f"{label:22}{optimizer:10}{ours:6.2f} s{ours / bare:6.1f}×")

    def process(code: str) -> float:
        return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), time.perf_counter)

    trace = process("import gd_core; gd_core.descend('x^4 - 8x^3', -3, 0.001, 35).to_dict()")
    manim = process("import manim")
    print(f"A short trace with its verdict: {trace:.2f} s. import manim: {manim:.2f} s")
    return int(missed or trace > manim)


if __name__ == "__main__":
    sys.exit(main())
