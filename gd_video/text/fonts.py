"""The fonts for a piece of text: Typst's own if they will do, and else the system's as well."""

import re
import sys
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import typst

from gd_core.errors import InputError

_LATIN, _MATHS = "Libertinus Serif", "New Computer Modern Math"
# Serifs first, to match the Latin. The names are those of Linux, macOS and Windows in turn.
_CJK_FAMILIES = {
    "zh-TW": (
        *("Noto Serif CJK TC", "Noto Serif TC", "Source Han Serif TC", "Songti TC", "PMingLiU"),
        *("Noto Sans CJK TC", "Noto Sans TC", "Source Han Sans TC", "PingFang TC", "Microsoft JhengHei"),
    ),
    "zh-CN": (
        *("Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Songti SC", "SimSun"),
        *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei"),
    ),
    "ja": ("Noto Serif CJK JP", "Hiragino Mincho ProN", "Yu Mincho", "Noto Sans CJK JP", "Yu Gothic"),
    "ko": ("Noto Serif CJK KR", "AppleMyungjo", "Batang", "Noto Sans CJK KR", "Malgun Gothic"),
}
# Named, so that they come before a font of colour emoji.
_SYMBOL_FAMILIES = ("Noto Emoji", "Symbola", "Segoe UI Symbol", "Apple Symbols", "DejaVu Sans")
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_IN_NO_FONT = "\U0010fffd"

# For each kind of character: Debian's package, Homebrew's, and the font's name.
_CHINESE_FONT = "fonts-noto-cjk", "font-noto-serif-cjk", "Noto Serif TC or Noto Serif SC"
_SYMBOL_FONT = "fonts-symbola", "font-noto-emoji", "Noto Emoji"
_OTHER_FONT = "fonts-noto-core", "font-gnu-unifont", "the Noto font for its script"


class Fonts(NamedTuple):
    """A Typst compiler that has the fonts, and the `rule` of markup that selects them."""

    compiler: "typst.Compiler"
    rule: str

    def compile(self, markup: str, **options: Any) -> bytes:
        """Typeset a document in these fonts. The options are Typst's, such as `format="svg"`."""
        document = self.compiler.compile(input=(self.rule + markup).encode(), **options)
        assert isinstance(document, bytes)
        return document


@lru_cache(maxsize=1024)
def fonts_for(text: str, lang: str = "en") -> Fonts:
    """Find fonts that draw all of `text`, which may be a whole document's words, or refuse it."""
    text = " ".join(text.split())
    if stray := next((c for c in text if unicodedata.category(c) in ("Cc", "Cs")), None):
        raise InputError(f"{text[:40]!r} has the unprintable character U+{ord(stray):04X}. Type it again.")
    own = Fonts(_own_compiler(), _language_rule(lang))
    if text.isascii() or (not _CJK.search(text) and _draws(own, text)):
        return own
    compiler, installed = _system()
    fonts = Fonts(compiler, _system_rule(text, lang, installed))
    # macOS has a font that draws every character, as a box.
    of_boxes = [name for name in installed if "lastresort" in name.lower().replace(" ", "")]
    if not _draws(fonts, text, of_boxes):
        _system.cache_clear()  # A notebook must find the font once it has been installed.
        first = bisect_left(
            range(len(text) - 1), True, key=lambda n: not _draws(fonts, text[: n + 1], of_boxes)
        )
        raise InputError(_refusal(text[first]))
    if _CJK.search(text) and lang.partition("-")[0] in ("zh", "ja"):
        # Wide quotation marks, dashes and dots. Not in the check above, which needs the Latin font's box.
        narrow = f'(name: "{_LATIN}", covers: "latin-in-cjk")'
        return Fonts(compiler, fonts.rule.replace(f'"{_LATIN}"', narrow, 1))
    return fonts


@cache
def _own_compiler() -> "typst.Compiler":
    return typst.Compiler(ignore_system_fonts=True)


@cache
def _system() -> tuple["typst.Compiler", frozenset[str]]:
    found = typst.Fonts()
    return typst.Compiler(font_paths=found), frozenset(found.families())


def _language_rule(lang: str) -> str:
    """Markup that sets the language, and so the direction, the glyph forms and where lines may break."""
    language, *rest = lang.split("-")
    region = "".join([f', region: "{part}"' for part in rest if len(part) == 2][:1])
    return f'#set text(lang: "{language}"{region})\n'


def _system_rule(text: str, lang: str, installed: frozenset[str]) -> str:
    if _CJK.search(text) and lang not in _CJK_FAMILIES:
        lang = _cjk_language_of(text)
    wanted = (*_CJK_FAMILIES.get(lang, ()), *(name for names in _CJK_FAMILIES.values() for name in names))
    cjk, symbols = (
        "".join(f'"{name}", ' for name in dict.fromkeys(names) if name in installed)
        for names in (wanted if _CJK.search(text) else (), _SYMBOL_FAMILIES)
    )
    return (
        f'{_language_rule(lang)}#set text(font: ("{_LATIN}", {cjk}"{_MATHS}", {symbols}))\n'
        f'#show math.equation: set text(font: ("{_MATHS}", "{_LATIN}", {cjk}{symbols}))\n'
    )


def _cjk_language_of(text: str) -> str:
    """Guess the language of a title or a column's name. Big5 has no simplified characters."""
    if re.search("[\u3041-\u30fa]", text):
        return "ja"
    if re.search("[\uac00-\ud7af]", text):
        return "ko"
    wide = "".join(_CJK.findall(text))
    big5, gb = (len(wide.encode(encoding, "ignore")) for encoding in ("cp950", "gb2312"))
    return "zh-CN" if gb > big5 else "zh-TW"


def _draws(fonts: Fonts, text: str, fonts_of_boxes: Sequence[str] = ()) -> bool:
    """Whether the fonts have every character. Typst would silently draw a box, so look for that glyph."""
    boxes: set[str] = set()
    for family, sample in ((_LATIN, _IN_NO_FONT), *((family, text) for family in fonts_of_boxes)):
        boxes |= _glyphs(_svg(fonts._replace(rule=f'#set text(font: "{family}", fallback: false)\n'), sample))
    drawn = _svg(fonts, text)
    return boxes.isdisjoint(_glyphs(drawn)) and "<image" not in drawn


def _svg(fonts: Fonts, text: str) -> str:
    # A line for each word, since the time to set a line grows with the square of its length.
    lines = "\n".join(dict.fromkeys(text.split(" ")))
    escaped = "".join(f"\\u{{{ord(character):x}}}" for character in lines)
    return fonts.compile(f'#set page(width: auto, height: auto)\n#"{escaped}"', format="svg").decode()


def _glyphs(svg: str) -> set[str]:
    return set(re.findall(r'href="#(\w+)"', svg))


def _refusal(character: str) -> str:
    symbol = unicodedata.category(character).startswith("S")
    debian, brew, name = _CHINESE_FONT if _CJK.match(character) else _SYMBOL_FONT if symbol else _OTHER_FONT
    mend = {
        "darwin": f"install one: brew install --cask {brew}",
        "win32": f"install {name} from fonts.google.com",
    }.get(sys.platform, f"install one: sudo apt install {debian}")
    manner = " in one colour" if symbol else ""
    return f"No font here can draw “{character}” (U+{ord(character):04X}){manner}. Leave it out, or {mend}"
