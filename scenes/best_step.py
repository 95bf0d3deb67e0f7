from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.best_step import SAMPLES, SectionsBoard, contrast_of, ratio_along
from gd_video import LectureScene
from gd_video.picture import optimizer_name, steadily
from gd_video.stories import require

PRODUCT = "slope(abs(f')) = rim(f'') dot ball(d)"
BEST = "display(slope(abs(f')) / rim(f''))"
ADAGRAD = "eta thin display(slope(abs(g)) / slope(sqrt(s)))"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad's root only roughly imitates."""

    def construct(self) -> None:
        run = descend("0.25(x - 5)^2 + 4(y - 2)^2", start=(1, 1), lr=0.5, steps=12, optimizer="adagrad")
        sections = require(self, contrast_of(run), run)
        self.add(board := SectionsBoard(sections, run))
        self.title("best_step.title")
        self.compare_slopes(board)
        self.find_the_best_step(board)
        self.test_adagrad(board)

    def compare_slopes(self, board: SectionsBoard) -> None:
        gentle, steep = board.sections
        with self.beat("best_step.further"):
            self.play(board.to(2, away=0.5))
            self.cue()
            self.cue()
            self.play(board.to(2.6, away=1.0))
        with self.beat("best_step.question", gentle=gentle.slope, steep=steep.slope):
            self.play(board.fade_in("loss0.ball"), board.resize(862))
            self.play(board.fade_in("loss1", seconds=0.8))
        with self.answer("best_step.nearer", gentle=gentle.distance, steep=steep.distance):
            self.play(board.to(2.6, drawn=1.0))
            self.play(board.fade_in("loss1.distance", "loss1.reading"), board.state_function())

    def find_the_best_step(self, board: SectionsBoard) -> None:
        gentle, steep = board.sections
        with self.beat("best_step.curvatures", gentle=gentle.curvature, steep=steep.curvature):
            self.play(board.resize(440), board.fade_out(*board.both("loss{}.ball")), board.to(1.2, away=0.0))
            self.play(board.fade_in(*board.both("slope{}")))
            self.play(board.to(3.6, away=1.0))
            self.cue()
            self.play(*board.show_curvatures(), board.fade_in(*board.both("loss{}.ball")))
        with self.beat("best_step.sweep"):
            self.play(board.fade_out("definition"), board.to(3, curvature=steep.curvature / 4))
            self.cue()
            self.play(board.to(3, curvature=gentle.curvature))
            self.play(board.fade_in("definition"))
        with self.beat("best_step.derive"):
            self.play(*board.show_triangles())
            self.play(*board.write_both("rule", PRODUCT))
            self.wait(0.8)
            self.cue()
            self.play(*board.write_both("rule", PRODUCT + ", quad slope({g}) = rim({c}) dot ball({d})"))
        with self.beat("best_step.lands"):
            solved = f"ball(d) = {BEST} = display(slope({{g}}) / rim({{c}})) = ball({{d}})"
            self.play(*board.write_both("rule", solved))
            self.wait(1.2)
            self.cue()
            self.play(board.to(2.2, hop=1.0))

    def test_adagrad(self, board: SectionsBoard) -> None:
        gentle, steep = board.sections
        ratio, run = steep.curvature / gentle.curvature, board.run
        with self.beat("best_step.imitate"):
            self.play(board.fade_out(*board.both("slope{}", "panel.rule{}")))
            self.play(board.resize(500), board.show_rule(0, Phrase("best_step.best"), BEST))
            self.cue()
            self.play(board.show_rule(1, optimizer_name(run), ADAGRAD))
            self.cue()
            self.play(board.link_rules(Phrase("best_step.stand_in")))
        with self.beat("best_step.sample"):
            parts = (f"loss{{}}.{part}" for part in ("ball", "probe", "distance", "reading"))
            self.play(board.fade_out("rules", *board.both(*parts)))
            self.play(board.show_samples())
            self.play(board.to(4.4, taken=steadily(0, len(SAMPLES))))
        with self.beat("best_step.ratio", ratio=ratio):
            self.play(board.to(3.4, copies=steadily(0, 1)))
        with self.beat("best_step.path", ratio=ratio_along(run), steps=run.steps):
            self.play(board.fade_out("roots", *board.both("loss{}.samples")))
            self.play(*board.show_run())
            self.play(board.to(5.4, walked=steadily(0, run.steps)))
        with self.beat("best_step.starts", ratio=ratio):
            self.play(board.to(3, start=gentle.vertex - steep.distance))
            self.cue()
            self.play(board.to(3, start=gentle.start))
        with self.beat("best_step.heuristic"):
            self.play(board.fade_out("roots", "rules.link"))
            self.play(board.fade_in("rules", seconds=0.8))
            self.cue()
            self.play(board.link_rules(Phrase("best_step.rough")))
