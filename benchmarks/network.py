"""Times a 2-16-16-1 network on 1,000 rows for 1,000 steps against PyTorch, and its clip against a formula's.

Run with `python benchmarks/network.py PYTHON`, where PYTHON has PyTorch. It exits 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from render import SIZES, cold, print_heading, print_row

ROWS, STEPS, RATES = 1000, 1000, {"gd": 0.3, "adam": 0.01}
CLIP_SECONDS, CLIP_TARGET = 45, 3


def timed(train: Callable[[], float]) -> tuple[float, float]:
    """The best time of three, and the last loss."""
    results = []
    for _ in range(3):
        began = time.perf_counter()
        loss = train()
        results.append((time.perf_counter() - began, loss))
    return min(results)


def train_in_pytorch(folder: Path, optimizer: str, precision: str) -> float:
    """From the same start as ours, on the same rows."""
    torch = import_module("torch")  # only the other Python has it
    nn, dtype = torch.nn, getattr(torch, precision)
    saved = {name: torch.tensor(array, dtype=dtype) for name, array in np.load(folder / "start.npz").items()}
    x, y = saved.pop("x"), saved.pop("y")
    model = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 1)).to(
        dtype
    )
    model.load_state_dict(saved)
    rule = {"gd": torch.optim.SGD, "adam": torch.optim.Adam}[optimizer](model.parameters(), RATES[optimizer])
    loss = nn.BCEWithLogitsLoss()
    for _ in range(STEPS):
        rule.zero_grad()
        loss(model(x), y).backward()
        rule.step()
    return float(loss(model(x), y).item())


def compare_training(python: str, folder: Path) -> bool:
    from gd_core import descend
    from gd_core.data.reading import read_samples
    from gd_core.models import model_loss

    rows = read_samples(folder / "moons.csv", model="mlp")
    f = model_loss(rows, hidden=(16, 16))
    start, layers = f.network.start(), dict[str, Any]()
    for depth, (biases, weights) in enumerate(f.network.layers(start)):
        layers |= {f"{2 * depth}.bias": biases, f"{2 * depth}.weight": weights}
    np.savez(folder / "start.npz", x=f.features(rows.x).T.copy(), y=rows.y[:, None], **layers)

    def train(optimizer: str) -> float:
        return float(descend(f, start, RATES[optimizer], STEPS, optimizer=optimizer).losses[-1])

    print_heading(
        "Training", "gd-video", "PyTorch, float64 (target)", "PyTorch, float32", "Last losses differ by"
    )
    met = True
    for name in RATES:
        ours, loss = timed(partial(train, name))
        (double, their_loss), (single, _) = (
            json.loads(
                subprocess.check_output([python, __file__, python, "--child", folder, name, precision])
            )
            for precision in ("float64", "float32")
        )
        print_row(
            name, *(f"{seconds:.2f} s" for seconds in (ours, double, single)), f"{abs(loss - their_loss):.0e}"
        )
        met &= ours <= double
    return met


def compare_clips(folder: Path, quality: str) -> bool:
    render = "-m", "gd_video", "render", "-q", quality, "--seconds", CLIP_SECONDS, "--steps", STEPS
    formula = cold(*render, "--f", "x^2 + 10y^2", "--start=-4,1", "--lr", 0.003).seconds
    network = cold(*render, "--data", folder / "moons.csv", "--hidden", "16,16", "--lr", RATES["gd"]).seconds
    print_heading(f"A clip of {CLIP_SECONDS} s", "Time", f"Over the formula's (target {CLIP_TARGET}×)")
    for name, seconds in ("x² + 10y²", formula), ("The network", network):
        print_row(name, f"{seconds:.1f} s", f"{seconds / formula:.1f}×")
    return network <= CLIP_TARGET * formula


def write_moons(path: Path) -> None:
    generator = np.random.default_rng(0)
    angles, y = generator.uniform(0, np.pi, ROWS), np.arange(ROWS) % 2
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    x = np.where(y[:, None], (1, 0.5) - arc, arc) + generator.normal(0, 0.2, arc.shape)
    np.savetxt(path, np.column_stack([x, y]), "%.6g", ",", header="a,b,class", comments="")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="a Python that has PyTorch")
    parser.add_argument("-q", "--quality", choices=SIZES, default="h")
    parser.add_argument("--no-clips", action="store_true", help="time the training alone")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        place, optimizer, precision = options.child
        print(json.dumps(timed(lambda: train_in_pytorch(Path(place), optimizer, precision))))
        return 0
    with TemporaryDirectory() as place:
        write_moons(Path(place, "moons.csv"))
        met = compare_training(options.python, Path(place))
        met &= options.no_clips or compare_clips(Path(place), options.quality)
    return not met


if __name__ == "__main__":
    sys.exit(main())
