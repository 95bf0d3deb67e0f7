"""A deck as one HTML file, which holds its videos and asks for nothing else."""

import base64
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from gd_video.export.lesson import Lesson, Passage
from gd_video.export.steps import StepTable

_HERE = Path(__file__).parent
_BUTTONS = ("lessons", "table", "transcript", "previous", "next", "replay", "mute", "full_screen", "close")
_WORDS = ("start", "search", "not_found", "keys", "unplayable")
_COLOURS = ("paper", "ink", "muted", "grid", "curve")


def write_web_page(title: str, lessons: Sequence[Lesson], path: Path) -> None:
    first = lessons[0]
    slides = [
        {
            "lesson": number,
            "title": lesson.title_of(index),
            "description": lesson.description_of(index),
            "caption": " ".join(slide.captions) if lesson.look.captions else "",
            "hasSound": slide.has_sound,
        }
        for number, lesson in enumerate(lessons)
        for index, slide in enumerate(lesson.slides)
    ]
    page = Template((_HERE / "page.html").read_text("utf-8")).substitute(
        {name: escape(first.say(name)) for name in (*_BUTTONS, *_WORDS)},
        title=escape(title),
        lang=escape(first.look.lang),
        colours=" ".join(f"--{name}: #{first.colour(name)};" for name in _COLOURS),
        style=(_HERE / "page.css").read_text("utf-8"),
        script=(_HERE / "page.js").read_text("utf-8"),
        slides=json.dumps(slides, ensure_ascii=False).replace("<", "\\u003c"),
        contents="".join(f"<li><button {_lang(each)}>{escape(each.heading)}</button>" for each in lessons),
        passages="".join(map(_transcript, lessons)),
        tables="".join(
            f"<section {_lang(each)}>{''.join(map(_table, each.tables))}</section>" for each in lessons
        ),
    )
    before, _, after = page.rpartition("</body>")
    with path.open("w", encoding="utf-8") as file:
        file.write(before)
        for slide in (slide for lesson in lessons for slide in lesson.slides):
            assert slide.video
            file.write(
                f'<script type="text/plain">{base64.b64encode(slide.video.read_bytes()).decode()}</script>\n'
            )
        file.write(f"</body>{after}")


def _lang(lesson: Lesson) -> str:
    return f'lang="{escape(lesson.look.lang)}"'


def _transcript(lesson: Lesson) -> str:
    """A button for each slide. One with no words, such as a plain scene, goes by its title."""
    entries = (
        "".join(
            f"<strong>{escape(passage.caption)}</strong> <span>{escape(passage.further)}</span> "
            for passage in slide.passages or [Passage(lesson.title_of(index), "")]
        )
        for index, slide in enumerate(lesson.slides)
    )
    buttons = "".join(f"<button>{entry}</button>" for entry in entries)
    return f"<div {_lang(lesson)}><h2>{escape(lesson.heading)}</h2>{buttons}</div>"


def _table(table: StepTable) -> str:
    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    about = "<br>".join(escape(line) for line in (table.function, table.settings, table.remark) if line)
    body = "".join(row(cells, "td") for cells in table.rows)
    head = row(table.header, "th")
    return f"<table><caption>{about}</caption><thead>{head}</thead><tbody>{body}</tbody></table>"
