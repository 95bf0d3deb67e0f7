"""Made-up speech, whose pauses are known, and meters that share no code with the product."""

import av
import numpy as np
import pyloudnorm
from scipy import signal

from gd_video.voice.audio import RATE


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def hum(seconds, level=0.2):
    """A vowel at 140 Hz, in five syllables a second."""
    t = np.arange(round(seconds * RATE)) / RATE
    buzz = sum(np.sin(2 * np.pi * 140 * k * t) / k for k in range(1, 12))
    return (level * buzz * (0.6 + 0.4 * np.cos(2 * np.pi * 5 * t))).astype(np.float32)


def talk(*seconds):
    """Silence and speech by turns, for these lengths of time."""
    return np.concatenate([hum(length) if i % 2 else silence(length) for i, length in enumerate(seconds)])


def in_a_room(sound, level=0.003):
    """Add noise that is strongest at low pitches, as a fan's is."""
    noise = signal.lfilter([1], [1, -0.97], np.random.default_rng(0).standard_normal(len(sound)))
    return (sound + level * noise / noise.std()).astype(np.float32)


def lufs(sound):
    return pyloudnorm.Meter(RATE).integrated_loudness(sound)


def true_peak(sound):
    return 20 * np.log10(np.abs(signal.resample_poly(sound, 4, 1)).max())


def save(path, *channels, rate=RATE, codec=None, title=None):
    codec = codec or {".wav": "pcm_s16le", ".mp3": "mp3", ".m4a": "aac"}[path.suffix.lower()]
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(channels)]
    data = np.ascontiguousarray(signal.resample_poly(channels, rate, RATE, axis=1), np.float32)
    frame = av.AudioFrame.from_ndarray(data, "fltp", layout)
    frame.sample_rate = rate
    with av.open(path, "w") as file:
        if title:
            file.metadata["title"] = title
        stream = file.add_stream(codec, rate, layout=layout)
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def load(path):
    with av.open(path) as file:
        return np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
