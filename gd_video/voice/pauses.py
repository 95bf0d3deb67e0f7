"""Finds where a recording has speech and where it pauses, and cuts it into sentences."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gd_video.voice.audio import RATE, Samples

#: A row for each stretch of speech: its first sample, and the one after its last.
Stretches = NDArray[np.intp]

_HOP = RATE // 100
#: In hertz. An "s" or an "f" is quieter than a room's hum, but stands out in a band of its own.
_BANDS = np.array([100, 500, 1500, 3500, 7000, 12000])
#: Narrow bands flicker more, so sound must stand further above their noise.
_ABOVE_NOISE = np.array([12, 6, 4, 4, 4])
#: Seconds kept before and after speech, which fades in and out below any threshold.
_BEFORE, _AFTER = 0.08, 0.12
#: A shorter gap may be the closure of a "p" or a "t", inside a word.
_SHORTEST_PAUSE = _BEFORE + _AFTER


def find_speech(samples: Samples) -> Stretches:
    """The stretches that stand out from the room's noise. Silence, steady noise and clicks have none."""
    nothing = np.empty((0, 2), np.intp)
    if len(samples) < 20 * _HOP:
        return nothing
    power = _band_power(samples)
    steady = sliding_window_view(power, 10, axis=0).mean(axis=2)
    loud = steady.sum(axis=1).max()
    noise = np.percentile(steady, 3, axis=0)
    if loud <= 10 * noise.sum():
        # Nothing stands out. If it is too loud for a room, it is all speech.
        return np.array([[0, len(samples)]]) if samples.std() > 0.03 else nothing
    # Above the noise in some band, and within 50 dB of the loudest syllable.
    sounding = (power > np.maximum(_ABOVE_NOISE * noise, loud * 1e-5)).any(axis=1)
    edges = np.flatnonzero(np.diff(sounding, prepend=False, append=False)).reshape(-1, 2) * _HOP
    is_pause = _gaps(edges) >= _SHORTEST_PAUSE
    speech = np.column_stack([edges[np.r_[True, is_pause], 0], edges[np.r_[is_pause, True], 1]])
    # Shorter than a syllable and far from any: the key that starts or stops the recorder.
    is_far = np.r_[True, _gaps(speech) > 0.4, True]
    return np.delete(speech, is_far[:-1] & is_far[1:] & (_lengths(speech) < 0.1), axis=0)


def _lengths(speech: Stretches) -> NDArray[np.float64]:
    return (speech[:, 1] - speech[:, 0]) / RATE


def _gaps(speech: Stretches) -> NDArray[np.float64]:
    return (speech[1:, 0] - speech[:-1, 1]) / RATE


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


def by_sentence(speech: Stretches, sentences: Sequence[str]) -> list[Stretches]:
    """Share the stretches among the sentences. One that no pause parts from the last gets none."""
    from scipy.optimize import linear_sum_assignment

    spoken = _lengths(speech).cumsum()
    # A Chinese character takes about as long to say as three letters, and has three bytes. A digit is a word.
    written = np.cumsum([len(re.sub(r"\d", "four", sentence).encode()) + 1 for sentence in sentences])
    expected = written[:-1] / written[-1] * spoken[-1]
    # A row for each sentence's end, and a column for each pause: near and long is good.
    # With squared distances the best assignment never puts two ends out of order.
    misses = (spoken[:-1] - expected[:, None]) / (0.3 + 0.04 * spoken[-1])
    costs = misses**2 / 2 - 3 * np.log(np.minimum(_gaps(speech), 1.5) / _SHORTEST_PAUSE)
    no_pause = np.full((len(expected), len(expected)), 3.0)
    _, chosen = linear_sum_assignment(np.hstack([costs, no_pause]))
    # An end with no pause moves on to the next cut, or to the end of the take.
    cuts = np.minimum.accumulate(np.minimum(chosen + 1, len(speech))[::-1])[::-1]
    return np.split(speech, cuts)
