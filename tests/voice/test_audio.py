import numpy as np
import pytest
from scipy.io import wavfile
from sounds import hum, load, lufs, save, talk, true_peak

from gd_video.voice.audio import RATE, levelled, resampled, write_wav


@pytest.mark.parametrize("level", [1e-5, 0.02, 3])
def test_speech_of_any_level_comes_to_the_same_loudness(level):
    assert lufs(levelled(hum(3, level))) == pytest.approx(-16, abs=0.5)


def test_a_word_shorter_than_the_meters_window_is_levelled():
    assert lufs(np.tile(levelled(hum(0.2, 0.01)), 10)) == pytest.approx(-16, abs=0.5)


def test_peaks_are_limited_and_do_not_clip_in_aac(tmp_path):
    sound = hum(3, 0.02)
    for start in range(RATE // 2, len(sound), RATE // 2):
        sound[start : start + 300] *= 12
    assert true_peak(sound) - lufs(sound) > 17  # Gain alone would clip it.
    result = levelled(sound)
    assert lufs(result) == pytest.approx(-16, abs=0.5)
    assert true_peak(result) < -1.5
    assert true_peak(load(save(tmp_path / "sound.m4a", result))) < -0.5


def test_levelling_keeps_the_timing():
    sound = talk(0.5, 1, 0.5, 1, 0.3)
    result = levelled(sound)
    assert (result.dtype, result.shape) == (np.float32, sound.shape)
    assert np.corrcoef(sound, result)[0, 1] > 0.999


def test_resampling_keeps_the_pitch_and_the_length():
    result = resampled(np.sin(2 * np.pi * 440 * np.arange(22050) / 22050).astype(np.float32), 22050)
    assert len(result) == RATE
    assert np.abs(np.fft.rfft(result)).argmax() == 440


def test_a_wav_holds_the_samples_and_an_overload_does_not_wrap_round(tmp_path):
    write_wav(tmp_path / "new" / "a.wav", np.array([0, 0.25, -1, 1.5], np.float32))
    rate, samples = wavfile.read(tmp_path / "new" / "a.wav")
    assert (rate, samples.tolist()) == (RATE, [0, 8192, -32767, 32767])
