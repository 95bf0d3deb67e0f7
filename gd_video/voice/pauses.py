"""Finds where a recording has speech and where it pauses, and cuts it into sentences."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gd_video.voice.audio import RATE, Samples

#: A row for each stretch of speech: its first sample, and the one after its last.
Stretches = NDArray[np.intp]

_HOP = RATE // 100
#: In hertz. An "s" or an "f" is quieter than a room's hum, but stands out in a band of its own.
_BANDS = np.array([100, 500, 1500, 3500, 7000, 12000])
#: In seconds. A shorter gap may be the closure of a "p" or a "t", inside a word.
_SHORTEST_PAUSE = 0.15
#: Seconds kept before and after speech, which fades in and out below any threshold.
_BEFORE, _AFTER = 0.06, 0.12


def find_speech(samples: Samples) -> Stretches:
    """The stretches that stand out from the room's noise. Silence and steady noise have none."""
    if len(samples) < 20 * _HOP:
        return np.empty((0, 2), np.intp)
    power = _band_power(samples)
    steady = sliding_window_view(power, 10, axis=0).mean(axis=2)
    loud = steady.sum(axis=1).max()
    noise = np.percentile(steady, 2, axis=0)
    if loud <= 10 * noise.sum():
        return np.empty((0, 2), np.intp)
    sounding = (power > np.maximum(6 * noise, loud * 1e-5)).any(axis=1)
    edges = np.flatnonzero(np.diff(sounding, prepend=False, append=False)).reshape(-1, 2) * _HOP
    is_pause = edges[1:, 0] - edges[:-1, 1] >= _SHORTEST_PAUSE * RATE
    return np.column_stack([edges[np.r_[True, is_pause], 0], edges[np.r_[is_pause, True], 1]])


def _band_power(samples: Samples) -> NDArray[np.float64]:
    """The power in each band, every hundredth of a second."""
    size = 1024
    windows = sliding_window_view(np.pad(samples, size // 2, "reflect"), size)[::_HOP]
    blocks = np.array_split(windows, len(windows) // 500 + 1)
    spectra = (np.abs(np.fft.rfft(block * np.hanning(size))) ** 2 for block in blocks)
    return np.vstack([np.add.reduceat(block, _BANDS * size // RATE, axis=1)[:, :-1] for block in spectra])


def trimmed(samples: Samples, speech: Stretches) -> Samples:
    """The sound from the first of these stretches to the last, faded at each end so as not to click."""
    if not len(speech):
        return samples[:0]
    kept = samples[max(0, speech[0, 0] - int(_BEFORE * RATE)) : speech[-1, 1] + int(_AFTER * RATE)].copy()
    fade = np.linspace(0, 1, _HOP // 2)
    kept[: len(fade)] *= fade
    kept[-len(fade) :] *= fade[::-1]
    return kept
