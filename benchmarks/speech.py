"""Speak a seeded sample of script sentences, transcribe each with Whisper, and score what was heard.

Usage: `speech.py [--sentences N] [--seed N] [--tuning] [--voice NAME]`. It needs the voice extra, and
torch, transformers and jiwer, on which the package never depends. It exits with 1 if a target is missed.

Words: the words given to the voice against the transcript, both through Whisper's English normaliser.
The rate is all substitutions, deletions and insertions over all words.

Numbers: the numbers and the signs + and − of the *written* sentence against those of the transcript, in
order and by value. So a fault in putting them into words counts too.

The sentences fall into two fixed halves by their wording. Mend what `--tuning` shows, and report the other.
"""

import argparse
import logging
import random
import re
import sys
import tempfile
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import resample_poly

from gd_video.scene import LectureScene
from gd_video.sources import resolve
from gd_video.text.words import catalogue
from gd_video.voice.audio import RATE, Samples
from gd_video.voice.piper import Voice
from gd_video.voice.spoken import spoken

MODEL, MODEL_RATE = "openai/whisper-small", 16000
MOST_WORDS_WRONG = 0.05
#: The share of the sample that has a digit or a formula in it, which is more than a lesson's share.
WITH_MATHS = 0.75
CLIPS: list[dict[str, Any]] = [
    {"f": "x^4 - 8x^3", "lr": "auto"},
    {"f": "(x - 3)^2", "start": -1, "lr": 0.8},
    {"f": "x^2", "start": -10, "lr": 1.15},
    {"f": "-exp(-x^2)", "start": 1.5, "lr": 0.4},
    {"f": "ln(1 + x^2)", "start": -2.5, "optimizer": "momentum"},
    {"f": "x + 1/x", "start": 3, "lr": 4},
    {"f": "sin(3x) + 0.2x^2", "start": 2, "lr": [0.02, 0.1]},
    {"f": "5000(x + 2)^2", "start": 4, "lr": 0.00003},
    {"f": "x^2 + 4y^2", "start": [[-2, 1.5]], "lr": 0.1},
    {"f": "x^2 - y^2", "start": [[-1.25, 0]], "lr": 0.2},
    {"f": "(1 - x)^2 + 10(y - x^2)^2", "start": [[-1, -0.5]], "optimizer": ["adagrad", "rmsprop", "adam"]},
    {"f": "x^2 + 10y^2", "start": [[3, -1]], "optimizer": "momentum", "beta": [0.5, 0.9], "lr": 0.02},
]
FITS: list[dict[str, Any]] = [{}, {"standardize": True}, {"standardize": True, "batch": 4}]


def all_sentences(rng: random.Random) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "rows.csv")
        xs = [rng.uniform(10, 60) for _ in range(24)]
        table.write_text("x,y\n" + "".join(f"{x},{40 - 1.7 * x + rng.gauss(0, 6)}\n" for x in xs))
        clips = [*CLIPS, *({"data": table, **fit} for fit in FITS)]
        for source in [*resolve(["all"], {}), *(resolve([], options)[0] for options in clips)]:
            scene = source.storyboard()
            assert isinstance(scene, LectureScene)
            yield from (sentence.marked for beat in scene.beats for sentence in beat.script)


def sample(count: int, seed: int, tuning: bool) -> list[str]:
    """No two differ only in their numbers, and no wording is in both halves."""
    rng = random.Random(seed)
    sentences = sorted(set(all_sentences(rng)))
    rng.shuffle(sentences)
    by_wording = {re.sub(r"[−+]?\d[\d.,]*", "", sentence): sentence for sentence in sentences}
    half = [text for wording, text in by_wording.items() if zlib.crc32(wording.encode()) % 2 == tuning]
    rng.shuffle(half)
    maths = [text for text in half if re.search(r"[\d\u2066]", text)]
    chosen = maths[: round(count * WITH_MATHS)]
    return chosen + [text for text in half if text not in maths][: count - len(chosen)]


class Whisper:
    def __init__(self) -> None:
        transformers = import_module("transformers")
        logging.disable(logging.WARNING)  # Manim's handler would print every request to the hub.
        self._processor = transformers.WhisperProcessor.from_pretrained(MODEL)
        self._model = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL)
        self.normalised: Callable[[str], str] = self._processor.tokenizer.normalize

    def transcript(self, sound: Samples) -> str:
        """Greedy, with no prompt, so that it knows nothing of the subject or of the sentence before."""
        sound = np.pad(resample_poly(sound, MODEL_RATE, RATE), MODEL_RATE // 4)
        features = self._processor(sound, sampling_rate=MODEL_RATE, return_tensors="pt").input_features
        tokens = self._model.generate(features, language="en", num_beams=1, max_new_tokens=128)
        return str(self._processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()


def numbers_in(text: str, normalised: Callable[[str], str]) -> list[str]:
    """The numbers and signs of a text, whether it has them as symbols or as words."""
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", r";\g<0>;", text.lower())
    text = unicodedata.normalize("NFKC", text).replace("squared", ";2;").replace("cubed", ";3;")
    text = re.sub(r"(?<=[a-z]{2})-|(?<=\w)-(?=[a-z]{2})", " ", text)  # A hyphen, as in mini-batch.
    text = re.sub(r"\b(?:minus|negative)\b|-", "−", re.sub(r"\bplus\b", "+", text))
    text = re.sub(r"(?<![\d.])\d{1,3}(?:,\d{3})+\b", lambda m: m[0].replace(",", ""), text)
    found = []
    # The normaliser turns words into digits, but would join the numbers on either side of a comma.
    for part in re.split(r"([−+])|[,;:()^/]|\. ", text):
        if part in ("−", "+"):
            found.append(part)
        elif part:
            digits = re.findall(r"\d*\.?\d+(?!\d|st|nd|rd)", re.sub(r"\bone\b", "1", normalised(part)))
            found += [f"{Decimal(number).normalize():f}" for number in digits]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sentences", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--voice")
    options = parser.parse_args()

    jiwer, voice, whisper = import_module("jiwer"), Voice.load(options.voice, "en"), Whisper()
    sentences = sample(options.sentences, options.seed, options.tuning)
    words = wrong = numbers = 0
    misses = []
    for number, written in enumerate(sentences, 1):
        said = spoken(written, catalogue())
        heard = whisper.transcript(voice.speak(said))
        score = jiwer.process_words(whisper.normalised(said), whisper.normalised(heard))
        errors = score.substitutions + score.deletions + score.insertions
        words, wrong = words + len(score.references[0]), wrong + errors
        due, got = (numbers_in(text, whisper.normalised) for text in (written, heard))
        numbers += len(due)
        if due != got:
            misses.append(f"  {written}\n    due: {' '.join(due)}\n    got: {' '.join(got)}")
        if errors or due != got:
            print(f"Sentence {number}, words wrong: {errors}\n   said: {said}\n  heard: {heard}", flush=True)

    print(f"\n{len(sentences)} sentences, spoken by {voice.files[0].stem} and heard by {MODEL}")
    print(f"Words wrong: {wrong} of {words}, {wrong / words:.1%} (target: at most {MOST_WORDS_WRONG:.0%})")
    print(f"Numbers and signs: {numbers}. Sentences with one misheard: {len(misses)} (target: 0)")
    print(*misses, sep="\n")
    return int(wrong / words > MOST_WORDS_WRONG or bool(misses))


if __name__ == "__main__":
    sys.exit(main())
