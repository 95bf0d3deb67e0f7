"""What holds through the whole course: terms come in order, each beat has a script, and the picture moves."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import pytest

from gd_core.frames.text import Phrase, Term
from gd_scenes import COURSE
from gd_video.look import Look, using
from gd_video.picture.page import Page
from gd_video.render.api import step_through
from gd_video.sources.scene_file import course, load_scene
from gd_video.text.words import current_catalogue

# Each term, as a pattern that finds all of its forms, under the lesson that defines it.
TERMS = {
    "loss": ["model", "parameter", "loss", "mean squared error", "train"],
    "first_steps": ["derivative", "learning rate", "converg"],
    "overshoot": ["diverg"],
    "stability": ["curvature"],
    "plateau": ["stationary"],
    "two_minima": ["local minim", "global minim", "convex"],
    "regression": ["partial derivative", "gradient(?! descent)", "contour"],
    "condition": ["condition number"],
    "feature_scaling": ["standardis"],
    "saddle": ["saddle"],
    "sgd": ["stochastic gradient descent|SGD", "mini-batch", "epoch"],
    "decay": ["schedule"],
    "adam": ["bias correction"],
    "newton": ["Hessian"],
    "line_search": ["line search", "backtracking", "Armijo", "conjugate gradients"],
    "logistic": ["sigmoid", "cross-entropy", "decision boundary", "logistic regression"],
    "backprop": ["chain rule", "forward pass", "backpropagation"],
    "network": ["neural network", "hidden unit", "loss landscape"],
    "overfitting": ["validation loss", "overfit", "early stopping", "regularis"],
}
PRIVATE_WORDS = r"ground\b|a bend|again and again|comes down|safe share|below the line|zoom|the view|--\w"
INTERVAL = 0.2


class Seen(NamedTuple):
    """All that one beat says and shows. `bold` is the part that is set as terms."""

    key: str
    words: str
    bold: str


@cache
def watch(name):
    """The scene, what is seen in each beat, and whether the picture stands still at each moment."""
    labels, pictures = {}, []

    def visit(moment):
        boards = [board for board in moment.scene.boards if not isinstance(board, Page)]
        pictures.append(pictures[-1] if pictures and not moment.changed else [b.frame for b in boards])
        for _, shapes in (layer for frame in pictures[-1] for layer in frame.values()):
            for content in (getattr(shape, "content", None) for shape in shapes):
                if isinstance(content, Phrase):
                    found = labels.setdefault(len(moment.scene.beats) - 1, set())
                    found.add((current_catalogue().say(content), isinstance(content, Term)))

    with using(Look()):
        scene = step_through(load_scene(course()[name]), visit, fps=1 / INTERVAL)
    seen = []
    for index, beat in enumerate(scene.beats):
        shown = labels.get(index, ())
        words = [beat.caption, beat.script_text, *(text for text, _ in shown)]
        seen.append(Seen(beat.key, "\n".join(words), "\n".join(text for text, bold in shown if bold)))
    return scene, seen, [now == before for before, now in pairwise(pictures)]


def has(term, text):
    return bool(re.search(rf"\b(?:{term})", text, re.IGNORECASE))


@pytest.mark.parametrize("name", COURSE)
class TestEachLesson:
    def test_it_uses_no_term_that_a_later_lesson_defines(self, name):
        scene, seen, _ = watch(name)
        later = [term for lesson in COURSE[COURSE.index(name) + 1 :] for term in TERMS.get(lesson, ())]
        assert [
            (b.key, term) for b in seen for term in later if has(term, f"{b.words} {scene.heading}")
        ] == []

    def test_its_own_terms_are_first_shown_in_bold_and_then_used(self, name):
        for term in TERMS.get(name, ()):
            scene, seen, _ = watch(name)
            first, *others = (index for index, beat in enumerate(seen) if has(term, beat.words))
            assert has(term, seen[first].bold), f"{seen[first].key} uses {term} without showing it as a Term"
            assert has(term, scene.beats[first].script_text), f"{seen[first].key} does not define {term}"
            assert any(has(term, scene.beats[index].script_text) for index in others), f"{term} is not used"

    def test_it_uses_the_fields_words_and_never_narrates_the_camera(self, name):
        assert [beat.key for beat in watch(name)[1] if re.search(f"(?i){PRIVATE_WORDS}", beat.words)] == []

    def test_each_beat_has_a_headline_and_a_script(self, name):
        for beat in watch(name)[0].beats:
            assert len(beat.caption) <= 80, beat.caption
            assert 1 <= len(beat.script) <= 4, beat.script_text
            assert beat.script_text != beat.caption
            assert not re.search(r"[{}\[\]@]", beat.caption + beat.script_text)

    def test_the_picture_moves_for_more_than_half_of_it(self, name):
        still = watch(name)[2]
        assert sum(still) < len(still) / 2
