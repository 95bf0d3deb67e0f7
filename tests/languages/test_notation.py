"""The lecturer's own symbols replace the course's, only where they mean the same."""

import pickle
import re
from dataclasses import replace

import pytest

from gd_core import InputError, descend
from gd_core.formula.chosen_symbols import chosen_symbols
from gd_core.frames.renaming import Renaming
from gd_core.frames.text import Maths, Phrase
from gd_video.look import Look, using
from gd_video.picture.paint_text import setting_of
from gd_video.sources import resolve
from gd_video.text.symbols import renaming_for
from gd_video.text.words import LANGUAGES, catalogue
from gd_video.voice.spoken import spoken

NG = (("rate", "α"), ("loss", "J"), ("weight", "θ"))
PLANE = Renaming((("η", "α"), ("f", "J"), ("L", "J"), ("x", "θ₁"), ("y", "θ₂")))


def played(names, **options):
    (source,) = resolve(names, options)
    scene = source.storyboard()
    return scene, " ".join(f"{beat.caption} {beat.script_text}" for beat in scene.beats)


def pairs(notation, formula="x^2", letters="", is_lesson=False, **settings):
    run = descend(formula, (1, 1) if "y" in formula else 1, 0.1, 1, **settings)
    return dict(renaming_for(chosen_symbols(notation), [run], letters, is_lesson=is_lesson).pairs)


@pytest.mark.parametrize(
    "given", [r"weight=theta, rate=\alpha,loss=J", {"rate": "α", "loss": "$J$", "weight": "\theta"}]
)
def test_a_symbol_has_several_spellings(given):
    assert chosen_symbols(given) == NG


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("lr=α", "Did you mean 'rate'"),
        ("parameter=θ", "Did you mean 'weight'"),
        ("rate=α,loss=alpha", "α to both rate and loss"),
        ("rate=θ,bias=θ0", "θ to both rate and bias"),
        ("rate=#pagebreak()", "one Latin or Greek letter"),
        ({"rate": 1}, "one Latin or Greek letter"),
        ("α", "as in rate=α"),
    ],
)
def test_a_bad_notation_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        resolve(["overshoot"], {"notation": given})


def test_manim_takes_the_notation_from_the_environment(monkeypatch):
    monkeypatch.setenv("GD_NOTATION", "rate=α,loss=J,weight=θ")
    assert pickle.loads(pickle.dumps(Look.from_environment())).notation == NG


def test_maths_changes_only_in_its_symbols():
    old = """x <- x - eta_t f'(x) g_y^2 + beta {x} "x" dots.v + nabla L"""
    assert PLANE.typst(old) == """θ_1 <- θ_1 - α_t J'(θ_1) g_2^2 + beta {x} "x" dots.v + nabla J"""


def test_words_change_only_in_their_symbols():
    assert PLANE.words("An L2 fix: x’s f″, Δy, {x}, −ηg") == "An L2 fix: θ₁’s J″, Δθ₂, {x}, −αg"
    assert Renaming((("η", "β"), ("β", "η"))).words("an η and a β") == "a β and an η"
    assert Renaming((("η", "r"),)).words("the Greek letter eta, in −ηg") == "the letter r, in −r g"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_line_of_the_course_keeps_an_old_symbol(lang):
    words = replace(catalogue(lang), renaming=Renaming((*PLANE.pairs[:3], ("w", "θ"))))
    for key in words.entries:
        line = re.sub(r"\{.*?\}|\[@.*?\]", "", words.line(key))
        if not key.startswith(("spoken.", "deck.", "player.")):
            assert not re.search(r"η|(?<![A-Za-z])(eta|[fLw])(?![A-Za-z2])", line), key


def test_a_lesson_follows_the_notation():
    _, said = played(["first_steps"], notation=NG)
    assert "the function θ², where θ is the parameter and J is the loss" in said
    assert not re.search(r"η|\b(x|f|eta)\b", said)


def test_the_lecturers_own_text_stays():
    captions = {"run": "My η, α and f"}
    scene, said = played([], f="w^2", lr=0.1, steps=2, seconds=10, captions=captions, notation=NG)
    assert "My η, α and f" in said
    assert "w²" in said
    assert dict(scene.look.renaming.pairs) == {"η": "α", "f": "J", "L": "J"}


def test_a_reworded_line_stays(tmp_path):
    (words := tmp_path / "words.toml").write_text('[first_steps]\ngloss = "my η"', "utf-8")
    assert replace(catalogue("en", words), renaming=PLANE).say(Phrase("first_steps.gloss")) == "my η"


def test_a_letter_changes_only_where_it_has_the_meaning():
    assert "f" not in pairs("loss=J", "f(x) = x^2")
    assert "b" not in pairs("bias=c", letters="b", is_lesson=True)
    assert "y" not in pairs("weight=θ", letters="y", is_lesson=True)
    assert pairs("weight=θ", "x^2 + y^2", is_lesson=True)["y"] == "θ₂"
    assert pairs("momentum=γ", letters="β", optimizer="momentum")["β"] == "γ"
    assert "β" not in pairs("momentum=γ", letters="β", optimizer="rmsprop")


def test_a_minor_symbol_moves_aside():
    assert pairs("rate=β", letters="βγ", optimizer="momentum") == {"η": "β", "β": "φ"}


@pytest.mark.parametrize(
    ("notation", "formula", "message"),
    [("rate=α", "alpha^2", "α to the rate, but your function"), ("rate=f", "x^2", "here f is the loss")],
)
def test_a_symbol_never_has_two_meanings(notation, formula, message):
    with pytest.raises(InputError, match=message):
        pairs(notation, formula)


def test_two_notations_share_no_typesetting():
    def glyphs(source, look):
        with using(look):
            return [glyph.identity for glyph in setting_of(Maths(source)).glyphs]

    assert glyphs("eta", Look()) != glyphs("eta", Look(notation=NG)) == glyphs("alpha", Look())


def test_the_voice_names_the_new_symbols():
    words = replace(catalogue(), renaming=PLANE)
    assert spoken("J′(θ₁) times α", words) == "J prime of theta sub one times alpha"
    assert spoken("keep η", replace(words, renaming=Renaming((("η", "α"), ("β", "η"))))) == "keep eta"
