import os
import tomllib
from pathlib import Path

import pytest

from gd_core import InputError
from gd_core.frames.text import Phrase
from gd_video.sources.source import resolve
from gd_video.text.words import LANGUAGES, catalogue
from gd_video.toml_files import flattened


@pytest.fixture
def words(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "words.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def test_a_reworded_caption_reaches_the_clip(words, monkeypatch):
    monkeypatch.setenv("GD_WORDS", str(words('slope.negative = "Hang: {slope:.1f} {1, 2}"')))
    [source] = resolve(["overshoot"], {"lang": "zh_tw"})
    scene = source.storyboard()
    assert (scene.heading, scene.beats[1].caption) == ("衝過頭", "Hang: −20.0 {1, 2}")


@pytest.mark.parametrize(
    ("asked", "top"), [("en", 'lang = "pt_br"'), ("pt-BR", ""), ("PT_br", 'lang = "pt-BR"')]
)
def test_a_new_language_falls_back_to_english(words, asked, top):
    own = catalogue(asked, words(f'{top}\n[readout]\nstep = "passo"'))
    assert (own.lang, own.say(Phrase("readout.step")), own.say(Phrase("readout.loss"))) == (
        "pt-BR",
        "passo",
        "loss",
    )


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_file_to_start_from_changes_nothing(words, lang):
    own = catalogue("en", words(catalogue(lang).as_toml()))
    assert (own.lang, own.entries) == (lang, catalogue(lang).entries)
    assert catalogue(lang).as_toml().count(' = "') > len(own.entries)


def test_an_edit_shows_at_once_though_size_and_time_are_unchanged(words):
    for wording in ("one", "two"):
        path = words(f'readout.step = "{wording}"')
        os.utime(path, (0, 0))
        assert catalogue("en", path).entries["readout.step"] == wording


@pytest.mark.parametrize(
    ("lang", "encoding"), [("zh-TW", "utf-8-sig"), ("zh-TW", "utf-16"), ("zh-TW", "cp950"), ("zh-CN", "gbk")]
)
def test_files_as_notepad_saves_them(words, lang, encoding):
    caption = catalogue(lang).entries["verdict.plateau"]
    path = words(f'[opening]\r\ngd = "{caption.replace("{end}", "0")}"\r\n', encoding)
    assert catalogue(lang, path).entries["opening.gd"] == caption.replace("{end}", "0")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('verdict.convergd = "a"', "Did you mean 'verdict.converged'"),
        ('[verdcit]\nconverged = "a"', "Did you mean 'verdict.converged'"),
        ('overflow = "a"', "Did you mean 'verdict.overflow'"),
        ('language = "de"', "Did you mean 'lang'"),
        ('[title]\nlang = "de"', "Move it to the top"),
        ('verdict.converged = "at {limt}"', "Did you mean {limit}"),
        ('verdict.converged = "at {Limit}"', "Did you mean {limit}"),
        ('verdict.converged = "at ｛limit｝"', "Did you mean {limit}"),
        ('verdict.converged = "at {limit:d}"', "Did you mean {limit}"),
        ('verdict.converged = "at {limit"', "Did you mean {limit}"),
        ('verdict.converged = "at {Ort}"', "It can use {limit}"),
        ('readout.step = "{step}"', "It takes none"),
        ("readout.step = 3", "must be text"),
        ("readout.step = “a”", "straight quotation marks"),
        ('readout.step = "\\theta"', "lost a backslash"),
        ('readout.step = "\U0010fffd"', "No font"),
        ('lang = "zh-CN"', "the clip is in zh-TW"),
        ('lang = "Deutsch"', "no language 'Deutsch'"),
    ],
)
def test_a_fault_is_named_with_its_file_and_its_mend(words, text, message):
    with pytest.raises(InputError, match=f"words.toml: .*{message}"):
        catalogue("zh-TW", words(text))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        catalogue("en", tmp_path / "none.toml")


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_words_file_of_each_release_opens_whole(release):
    stored = Path(__file__).with_name(f"words_{release}.toml")
    own = catalogue("en", stored)
    written = flattened(tomllib.loads(stored.read_text("utf-8")))
    assert [key for key, text in written.items() if own.entries.get(key) != text] == ["lang"]
    [source] = resolve([], {"f": "x^2", "start": 1, "lr": 1, "steps": 1, "words": stored})
    assert source.storyboard().beats[-1].caption.startswith("At step 1 the ball is at −1. However long")
