import re
import tomllib

import pytest
from playing import audited

from gd_core import InputError
from gd_core.frames.text import PLACEHOLDER
from gd_video.look import using
from gd_video.sources import resolve
from gd_video.sources.scene_file import course
from gd_video.text.words import LOCALES, Catalogue, catalogue, words_path
from gd_video.toml_files import flattened

CHINESE = ["zh-TW", "zh-CN"]
# All that a Chinese clip may spell in Latin letters.
NAMES = {"Nesterov", "Adagrad", "RMSProp", "Adam", "AdamW", "Adadelta", "BFGS", "SGD", "Armijo", "TB"}


def placeholders(lang):
    """Those of the shared words, and of each lesson's own."""
    shared = {key: text for file in (LOCALES / lang).glob("*.toml") for key, text in read(file).items()}
    own = {
        key.removesuffix(f".{lang}"): text
        for file in words_path(course()["taylor"]).parent.glob("*.toml")
        for key, text in read(file).items()
        if key.endswith(f".{lang}")
    }
    assert len(own) > 200
    return {
        key: sorted(match[0] for match in PLACEHOLDER.finditer(text)) for key, text in (shared | own).items()
    }


def read(file):
    return flattened(tomllib.loads(file.read_text("utf-8")))


@pytest.mark.parametrize("lang", CHINESE)
def test_keys_and_placeholders_are_in_step_with_english(lang):
    assert placeholders(lang) == placeholders("en")


@pytest.mark.parametrize(
    ("lang", "encoding", "terms", "foreign"),
    [
        ("zh-TW", "cp950", "損失函數 學習率 梯度下降 泰勒展開 特徵縮放", "數據|優化|變量|噪聲|視頻|[“”]"),
        (
            "zh-CN",
            "gb2312",
            "损失函数 学习率 梯度下降 泰勒展开 特征缩放",
            "资料|最佳化|变数|杂讯|影片|[「」]",
        ),
    ],
)
def test_each_region_has_its_own_script_terms_and_punctuation(lang, encoding, terms, foreign):
    text = "\n".join(catalogue(lang).entries.values())
    assert [c for c in re.findall("[一-鿿]", text) if not c.encode(encoding, "ignore")] == []
    assert [term for term in terms.split() if term not in text] == []
    assert re.findall(f"{foreign}|[一-鿿][,.:;?!]", text) == []


@pytest.mark.parametrize("spelling", ["zh_tw", "ZH-TW", "zh-Hant", "zh_Hant_TW"])
def test_a_language_may_be_spelt_in_other_ways(spelling):
    assert catalogue(spelling).lang == "zh-TW"


@pytest.mark.parametrize("lang", ["zh", "de", "Chinese", "../en"])
def test_an_unknown_language_is_refused_with_the_choices(lang):
    with pytest.raises(InputError, match="choose en, zh-CN, zh-TW"):
        catalogue(lang)


def check_clip(names, options, monkeypatch):
    said, say = [], Catalogue.say
    monkeypatch.setattr(Catalogue, "say", lambda *arguments: said.append(say(*arguments)) or said[-1])
    [source] = resolve(names, options)
    with using(source.look):
        # No beat is much shorter than 3 s.
        audited(source.scene_class(), fps=0.4)
    assert said
    # A new term has its English in brackets.
    assert set(re.findall("[A-Za-z]{2,}", re.sub("（[A-Za-z -]+）", "", " ".join(said)))) <= NAMES


@pytest.mark.parametrize("lang", CHINESE)
@pytest.mark.parametrize("name", course())
def test_every_lesson_is_all_chinese_and_passes_the_audit(name, lang, monkeypatch):
    check_clip([name], {"lang": lang}, monkeypatch)


@pytest.mark.parametrize("lang", CHINESE)
@pytest.mark.parametrize(
    "options",
    [
        {"f": "log(x)", "start": 1, "lr": 0.6},
        {"f": "x^2 + 4y^2", "start": [[-2, 1], [1.25, -1.5]], "lr": [0.1, 0.05], "optimizer": ["gd", "adam"]},
        {"data": "heights.csv", "standardize": True},
        {"f": "x^4 + x", "start": 1, "optimizer": "bfgs", "steps": 6},
        {"f": "x^2", "start": 2, "lr": 0.3, "steps": 9, "schedule": "cosine", "warmup": 3, "noise": 1},
        {"f": "x^2 + 4y^2", "start": [-2, 1], "steps": 30, "optimizer": ["gd", "cg"], "chart": "gap"},
    ],
)
def test_generated_clips_do_too(options, lang, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "heights.csv").write_text("身高,体重\n150,50\n160,56\n170,68\n180,74\n", "utf-8")
    check_clip([], {**options, "lang": lang}, monkeypatch)
