"""A deck as PPTX: each slide is one video that plays by itself."""

import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lxml import etree  # type: ignore[import-untyped]
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.oxml.shapes.picture import CT_Picture
from pptx.util import Emu, Pt

from gd_video.export.lesson import Lesson, Slide

_WIDTH, _HEIGHT = 12_192_000, 6_858_000
_TITLE_ONLY = 5
_AUTOPLAY = Path(__file__).with_name("autoplay.xml").read_text("utf-8")
_SECTIONS = "{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"
_P14 = "http://schemas.microsoft.com/office/powerpoint/2010/main"


def write_powerpoint(title: str, lessons: Sequence[Lesson], path: Path) -> None:
    deck = _wide_deck(title, lessons[0].look.lang)
    layout, sections = deck.slide_layouts[_TITLE_ONLY], _section_list(deck)
    for lesson in lessons:
        identity = f"{{{uuid.uuid4()}}}".upper()
        section = etree.SubElement(sections, f"{{{_P14}}}section", name=lesson.heading, id=identity)
        members = etree.SubElement(section, f"{{{_P14}}}sldIdLst")
        for index, slide in enumerate(lesson.slides):
            page = deck.slides.add_slide(layout)
            etree.SubElement(members, f"{{{_P14}}}sldId", id=str(page.slide_id))
            page.background.fill.solid()
            page.background.fill.fore_color.rgb = RGBColor.from_string(lesson.colour("paper"))  # type: ignore[no-untyped-call]
            # Behind the video, for the outline, the slide list and screen readers.
            _write(page.shapes.title.text_frame, [lesson.title_of(index)], lesson, size=Pt(20))
            _add_video(page, slide, lesson.description_of(index))
            _write(page.notes_slide.notes_text_frame, list(_notes(lesson, index)), lesson, size=Pt(12))
    deck.save(path)


def _wide_deck(title: str, lang: str) -> Any:
    """An empty 16:9 deck, made from the 4:3 file that python-pptx starts with."""
    deck: Any = Presentation()
    for sheet in (deck.slide_master, *deck.slide_layouts):
        for attribute, tag in (("x", "off"), ("cx", "ext")):
            for element in sheet.element.xpath(f".//a:xfrm/a:{tag}"):
                element.set(attribute, str(int(element.get(attribute)) * _WIDTH // deck.slide_width))
    deck.slide_width, deck.slide_height = _WIDTH, _HEIGHT
    del deck.element.sldSz.attrib["type"]

    thumbnail = next(
        shape
        for shape in deck.notes_master.placeholders
        if shape.element.ph_type == PP_PLACEHOLDER.SLIDE_IMAGE
    )
    thumbnail.height = thumbnail.width * _HEIGHT // _WIDTH

    # It would leave the notes' master out of the list where the format wants it.
    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    masters = etree.Element(qn("p:notesMasterIdLst"))
    etree.SubElement(masters, qn("p:notesMasterId"), {qn("r:id"): link})
    deck.element.sldMasterIdLst.addnext(masters)

    # These describe that file, not ours.
    for owner, kind in (
        (deck.part.package, RELATIONSHIP_TYPE.THUMBNAIL),
        (deck.part.package, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES),
        (deck.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS),
    ):
        owner.drop_rel(owner.relate_to(owner.part_related_by(kind), kind))
    about = deck.core_properties
    about.title, about.language, about.comments, about.last_modified_by = title[:255], lang, "", ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _section_list(deck: Any) -> Any:
    extension = etree.SubElement(etree.SubElement(deck.element, qn("p:extLst")), qn("p:ext"), uri=_SECTIONS)
    return etree.SubElement(extension, f"{{{_P14}}}sectionLst", nsmap={"p14": _P14})


def _add_video(page: Any, slide: Slide, description: str) -> None:
    """Fill the page with the video. `add_movie` would search the whole file four times for each."""
    assert slide.video
    video, poster = (
        Part(
            PackURI(f"/ppt/media/slide{page.slide_id}{file.suffix}"),
            kind,
            page.part.package,
            file.read_bytes(),
        )
        for file, kind in ((slide.video, "video/mp4"), (slide.picture, "image/jpeg"))
    )
    links = (
        page.part.relate_to(video, RELATIONSHIP_TYPE.VIDEO),
        page.part.relate_to(video, RELATIONSHIP_TYPE.MEDIA),
        page.part.relate_to(poster, RELATIONSHIP_TYPE.IMAGE),
    )
    shape = page.shapes.title.shape_id + 1
    picture: Any = CT_Picture.new_video_pic(shape, "Video", *links, Emu(0), Emu(0), Emu(_WIDTH), Emu(_HEIGHT))
    picture.nvPicPr.cNvPr.set("descr", description)
    page.shapes.title.element.addnext(picture)
    page.element.append(parse_xml(_AUTOPLAY.format(shape=shape, milliseconds=round(1000 * slide.seconds))))


def _write(frame: Any, lines: Sequence[str], lesson: Lesson, size: int) -> None:
    """Put text in a frame, tagged with its language so that it gets the region's own glyph forms."""
    frame.text = "\n".join(lines)
    for run in (run for paragraph in frame.paragraphs for run in paragraph.runs):
        run.font.size = size
        run.font._element.set("lang", lesson.look.lang)


def _notes(lesson: Lesson, index: int) -> Iterator[str]:
    """What to say, what comes next, and a line for each step, since notes cannot hold a table."""
    slide, function = lesson.slides[index], None
    yield from (passage.script for passage in slide.passages)
    for later in lesson.slides[index + 1 : index + 2]:
        for caption in later.captions:
            yield from ("", lesson.say("coming", caption=caption))
    for table in lesson.tables if slide.tables is None else slide.tables:
        if table.function != function:
            yield from ("", function := table.function)
        yield f"{table.settings} {table.remark}".strip()
        yield from ("  |  ".join(row) for row in (table.header, *table.rows))
