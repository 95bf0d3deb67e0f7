from gd_core.frames.text import Maths, Phrase
from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import HIDDEN, OWN, Contrast, PartsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

PRODUCT = "slope(abs(g)) = rim(f'') dot d"
BEST = "slope(abs(g)) slash rim(f'')"
QUOTIENT = "slope({g}) slash rim({c}) = {d}"
AS_RATE = f"{BEST} = (1 slash rim(f'')) dot slope(abs(g))"
FIRST = f"{OWN.colour}(eta) slash slope(abs(g)) = {OWN.colour}(eta) slash (rim(f'') dot d)"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad only guesses at."""

    def construct(self) -> None:
        contrast = Contrast(Valley(along=0.5, across=4), start=(6, 2), plain_lr=0.25, lr=6)
        require(self, contrast.holds, contrast.adagrad)
        self.add(board := PartsBoard(contrast))
        self.title("best_step.title")
        self.find_the_best_step(board, contrast)
        self.predict(board)
        self.compare_steps(board, contrast)
        self.guess_the_distance(board, contrast)
        with self.beat("best_step.lands"):
            self.play(board.fade_out("plot.run", "rates"), board.frame_between())
            board.turn(solved=1.0)
            self.play(board.fade_in("edges"), board.conclude(BEST))
            self.cue()
            self.play(board.show_step("best"), board.to(3.2, hop=lambda p: max(0, 2.5 * p - 1.5)))
            self.wait(1)

    def find_the_best_step(self, board: PartsBoard, contrast: Contrast) -> None:
        (gentle, steep), (far, near) = contrast.slopes, contrast.start
        with self.beat("best_step.further"):
            self.play(board.show_distance(0, 1.8))
            self.cue()
            self.cue()
            self.play(board.leave_ghost(), board.to(3, away=1.0))
        with self.beat("best_step.question", gentle=gentle, steep=steep):
            self.play(board.fade_out("part0.ghost"), board.place_parts(862))
            self.play(board.fade_in("part1", seconds=0.8))
        with self.answer("best_step.nearer", gentle=far, steep=near):
            self.play(board.fade_out("part1.unseen"))
            self.play(board.to(2.4, drawn=1.0), board.fade_in("part1.axes", "definition"))
            self.play(board.show_distance(1, 1.2))
        with self.beat("best_step.walk"):
            self.play(board.place_parts(470), board.fade_out("part0.distance", "part1.distance"))
            self.play(board.to(1, away=0.0), board.fade_in("slopes0", "slopes1"))
            self.play(board.to(4, away=steadily(0, 1)))
        with self.beat("best_step.curvatures", gentle=contrast.valley.along, steep=contrast.valley.across):
            self.play(board.fade_out("part0", "part1"))
            self.play(board.enlarge_slopes())
            self.play(*board.show_stairs())
            self.cue()
            self.play(board.to(2.8, climbed=1.0))
        with self.beat("best_step.derive"):
            self.play(board.to(2.6, stacked=1.0))
            self.play(*board.work_out("slope({g}) = rim({c}) times {d}"))
            self.cue()
            self.play(board.state(PRODUCT))

    def predict(self, board: PartsBoard) -> None:
        slope, curvature = HIDDEN.slope(HIDDEN.start), HIDDEN.curvature
        with self.beat("best_step.measure", slope=slope, lower=slope - curvature, bend=curvature):
            self.play(board.fade_out("slopes0", "slopes1", "product", "definition"))
            self.play(board.show_unknown())
            self.cue()
            self.play(board.to(3, probed=1.0))
            self.play(board.ask_how_far())
        with self.beat("best_step.jump", slope=slope, bend=curvature, distance=slope / curvature):
            self.play(board.fade_out("strip.asked"), board.to(3, descended=1.0))
            self.cue()
            self.play(*board.predict(f"d = {BEST} = {QUOTIENT}"))
            self.play(board.to(1.6, leapt=1.0))
            self.cue()
            self.play(board.to(2, unveiled=1.0))

    def compare_steps(self, board: PartsBoard, contrast: Contrast) -> None:
        with self.beat("best_step.rate", x=1 / contrast.valley.along, y=1 / contrast.valley.across):
            self.play(board.fade_out("unknown", "strip", "product"))
            board.settle([board.place_parts(660), board.fade_in("part0.curvature", "part1.curvature")])
            board.settle([board.fade_in("part0.distance", "part1.distance")])
            self.play(board.fade_in("part0", "part1", "definition"))
            self.cue()
            self.play(board.state(AS_RATE, Phrase("best_step.best")))
            self.cue()
            line, name = "{name} thick 1 slash rim({c}) = {rate}", Phrase("best_step.rate_is")
            self.play(
                *board.under_parts([Maths(line, name=name, c=c, rate=1 / c) for c in contrast.curvatures])
            )
            self.play(board.to(2, hop=1.0))
        with self.beat("best_step.plain"):
            shown = "part0", "part1", "product", "under.line0", "under.line1"
            self.play(board.fade_out(*shown), board.to(0.4, hop=0.0))
            self.play(board.join_parts())
            self.play(board.to(2, joined=1.0))
            self.play(board.fade_in("plot"))
            self.cue()
            self.play(board.show_step("plain"))
            self.cue()
            self.play(board.show_aim())

    def guess_the_distance(self, board: PartsBoard, contrast: Contrast) -> None:
        with self.beat("best_step.guess", lr=contrast.lr):
            self.play(board.fade_out("edges", "plot.plain", "plot.aim"))
            self.play(board.frame_map())
            self.cue()
            self.play(board.state_rate(FIRST))
            self.wait(1)
            self.cue()
            self.play(board.show_step("own"), board.work_rate(0))
            self.cue()
            self.play(board.work_rate(1))
        with self.beat("best_step.recovers"):
            self.play(board.fade_out("rules", "plot.own"))
            self.play(board.show_run())
            self.cue()
            self.play(board.to(4.2, taken=steadily(1, contrast.adagrad.steps)))
            self.wait(1)
