from gd_core.frames.text import Maths, Phrase
from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import OWN, STEPS, Contrast, SlicesBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

PRODUCT = "slope(abs(f')) = rim(f'') dot d"
BEST = "slope(abs(f')) slash rim(f'')"
PLAIN = "ball(eta) thin slope(abs(f'))"
ADAGRAD = f"{OWN.colour}(eta) thin slope(abs(f')) slash slope(sqrt(s))"
ROOT = "slope(sqrt(s)) = sqrt((rim(f'') d_1)^2 + (rim(f'') d_2)^2 + (rim(f'') d_3)^2)"
FACTORED = "slope(sqrt(s)) = rim(f'') dot sqrt(d_1^2 + d_2^2 + d_3^2)"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad's root only roughly imitates."""

    def construct(self) -> None:
        contrast = Contrast(Valley(along=0.5, across=4), start=(6, 2), plain_lr=0.4, lr=1)
        require(self, contrast.holds, contrast.adagrad())
        self.add(board := SlicesBoard(contrast))
        self.title("best_step.title")
        self.find_the_best_step(board, contrast)
        self.compare_steps(board, contrast)
        self.test_the_root(board, contrast)

    def find_the_best_step(self, board: SlicesBoard, contrast: Contrast) -> None:
        (gentle, steep), (far, near) = contrast.slopes, contrast.start
        with self.beat("best_step.further"):
            self.play(board.to(2, away=0.5), board.show_puzzle())
            self.cue()
            self.play(board.show_distance(0))
            self.cue()
            self.play(board.to(2.6, away=1.0))
        with self.beat("best_step.question", gentle=gentle, steep=steep):
            self.play(board.fade_out("puzzle"))
            self.play(board.make_room())
            self.play(board.fade_in("slice1", seconds=0.8))
        with self.answer("best_step.nearer", gentle=far, steep=near):
            self.play(board.fade_out("slice1.unseen"))
            self.play(board.to(2.4, drawn=1.0), board.fade_in("slice1.axes", "definition"))
            self.play(board.show_distance(1))
        with self.beat("best_step.curvatures", gentle=contrast.valley.along, steep=contrast.valley.across):
            for move in board.stack():
                self.play(move)
            self.play(board.fade_in("slopes"))
            self.play(board.to(3.2, away=1.0))
            self.cue()
            self.play(*board.show_stairs())
        with self.beat("best_step.derive"):
            self.play(board.to(2.8, climbed=1.0))
            self.play(board.work_out("slope({g}) = rim({c}) times {d}"), board.state(PRODUCT))
        with self.beat("best_step.lands"):
            self.play(board.fade_out("slopes.working", "slopes.rule"))
            self.play(board.box_rule(Maths(f"d = {BEST}")), board.work_out("slope({g}) slash rim({c}) = {d}"))
            self.cue()
            self.play(board.to(2.6, hop=1.0))

    def compare_steps(self, board: SlicesBoard, contrast: Contrast) -> None:
        with self.beat("best_step.both"):
            self.play(board.fade_out("slice0", "slice1", "slopes", "result"))
            self.play(board.fade_in("plot", "table"))
            self.play(*board.show_step("best", BEST))
        with self.beat("best_step.plain"):
            self.play(*board.show_step("plain", PLAIN))
            self.cue()
            self.play(board.show_aim())
        with self.beat("best_step.imitate"):
            self.play(*board.show_step("adagrad", ADAGRAD))

    def test_the_root(self, board: SlicesBoard, contrast: Contrast) -> None:
        (far, near), ratio = contrast.start, contrast.valley.across / contrast.valley.along
        with self.beat("best_step.factor", steps=STEPS):
            self.play(board.fade_out("plot", "table"))
            board.hide("plot.plain", "plot.aim")
            self.play(*board.show_squares())
            self.play(board.to(3.6, count=steadily(0, STEPS)))
            self.cue()
            self.play(board.write("root", ROOT))
            self.wait(2)
            self.cue()
            self.play(board.write("root", FACTORED, seconds=1.4), board.show_factors())
        with self.beat("best_step.equal", ratio=ratio):
            self.play(board.show_ratios())
            self.play(board.to(3.4, start=float(near)))
        with self.beat("best_step.unequal", ratio=contrast.ratio_of_roots):
            self.play(board.to(3.6, start=float(far)))
        with self.beat("best_step.heuristic"):
            self.play(board.fade_out("slice0", "slice1", "squares"), board.panel.clear("root"))
            best = Maths(f"{{name}} = {BEST}", name=Phrase("best_step.best"))
            self.play(board.fade_in("plot"), board.box_rule(best))
            self.cue()
            self.play(board.sum_up(ADAGRAD), board.run_on())
