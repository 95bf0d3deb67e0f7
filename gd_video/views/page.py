"""What surrounds every lesson: its title, its problem and its caption."""

from collections.abc import Sequence

from gd_core.frames.shapes import CAPTION, FORMULA, SMALL, TITLE, Text
from gd_core.frames.text import Maths, Phrase
from gd_video.layout import CAPTION_BASELINE, LEFT, RIGHT, TITLE_BASELINE
from gd_video.views.board import Board
from gd_video.views.moves import Move
from gd_video.views.paint_text import extent

_GAP = 64


class Page(Board):
    def __init__(self) -> None:
        super().__init__()
        self.turn(**{"fade:paper": 0.0})

    def put_heading(self, title: Phrase, problem: Sequence[Maths | Phrase]) -> None:
        """The problem stands to the right of the title, and shrinks before the title does."""
        natural = [extent(Text("", part, (0, 0), FORMULA)).width + _GAP for part in problem]
        least = min(sum(natural) * SMALL / FORMULA, 0.62 * (RIGHT - LEFT))
        heading = Text("title", title, (LEFT, TITLE_BASELINE), TITLE, fit=RIGHT - LEFT - least, bold=True)
        scale = min(1, (RIGHT - extent(heading).right) / (sum(natural) or 1))
        texts, right = [heading], float(RIGHT)
        for index, part in reversed(list(enumerate(problem))):
            at = right, TITLE_BASELINE
            texts.append(Text(f"problem{index}", part, at, FORMULA * scale, 1, colour="muted"))
            right -= natural[index] * scale
        self.put("heading", texts)

    def put_caption(self, caption: Phrase, *, hidden: bool = False) -> None:
        at = (LEFT + RIGHT) / 2, CAPTION_BASELINE
        self.put(
            "caption", Text("caption", caption, at, CAPTION, 0.5, fit=RIGHT - LEFT, wrap=True), hidden=hidden
        )

    def fade_caption(self, opacity: float) -> Move:
        return self.fade_in("caption", seconds=0.2, opacity=opacity)
