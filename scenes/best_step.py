from gd_core.frames.shapes import ease
from gd_core.frames.text import Maths, Phrase
from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import HIDDEN, HOPS, Contrast, PartsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

PRODUCT = "slope(abs(g)) = rim(f'') dot d"
BEST = "slope(abs(g)) slash rim(f'')"
QUOTIENT = "slope({g}) slash rim({c}) = {d}"


class BestStep(LectureScene):
    """The best step is the slope over the curvature, which Adagrad only guesses at."""

    def construct(self) -> None:
        contrast = Contrast(Valley(along=0.5, across=4), start=(6, 2), plain_lr=0.25, long_lr=3.5, short_lr=1)
        require(self, contrast.holds, contrast.adagrad(contrast.long_lr))
        self.add(board := PartsBoard(contrast))
        self.title("best_step.title")
        self.find_the_best_step(board, contrast)
        self.predict(board)
        self.guess_the_distance(board, contrast)
        self.compare_steps(board)

    def find_the_best_step(self, board: PartsBoard, contrast: Contrast) -> None:
        (gentle, steep), (far, near) = contrast.slopes, contrast.start
        with self.beat("best_step.further"):
            self.play(board.show_distance(0, 1.8))
            self.cue()
            self.cue()
            self.play(board.leave_ghost(), board.to(3, away=1.0))
        with self.beat("best_step.question", gentle=gentle, steep=steep):
            self.play(board.fade_out("part0.ghost"), board.place_parts(862))
            board.name_the_part(0)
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
            naming = Phrase("best_step.writing"), Maths("rim(f'')"), Phrase("best_step.with_curvature")
            self.play(board.state(PRODUCT, *naming))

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

    def guess_the_distance(self, board: PartsBoard, contrast: Contrast) -> None:
        with self.beat("best_step.rate", x=1 / contrast.valley.along, y=1 / contrast.valley.across):
            self.play(board.fade_out("unknown", "strip", "product"))
            board.settle([board.place_parts(670), board.fade_in("part0.curvature", "part1.curvature")])
            board.settle([board.fade_in("part0.distance", "part1.distance")])
            self.play(board.fade_in("part0", "part1", "definition"))
            self.cue()
            self.play(board.state_rate())
            self.cue()
            self.play(board.show_best_rates())
            self.play(board.to(2, hop=1.0))
        balls, guesses, bends = (
            [f"part{i}.{name}" for i in (0, 1)] for name in ("ball", "guess", "curvature")
        )
        with self.beat("best_step.guess"):
            self.play(board.fade_out(*balls, *bends, "under", "product"))
            self.play(board.place_parts(862), board.fade_in(*guesses))
            self.cue()
            self.cue()
            self.play(board.to(3, taken=1.0))
        with self.beat("best_step.recovers"):
            self.play(board.place_parts(630))
            self.play(board.fade_in("rates.of1"))
            self.play(board.to(3.6, taken=steadily(1, HOPS)))
        with self.beat("best_step.starves"):
            self.play(board.fade_out(*guesses, "rates.of1"))
            board.turn(taken=0.0, lr=contrast.short_lr)
            self.play(board.fade_in(*guesses, "rates.of0"))
            self.play(board.to(4.4, taken=steadily(0, HOPS)))

    def compare_steps(self, board: PartsBoard) -> None:
        with self.beat("best_step.plain"):
            self.play(board.fade_out("part0", "part1", "rates.of0"))
            board.turn(hop=0.0)
            self.play(board.join_parts())
            self.play(board.to(2, joined=1.0))
            self.play(board.fade_in("plot"))
            self.cue()
            self.play(board.show_plain("plain", 1), board.to(1.6, hop=1.0))
            self.cue()
            self.play(board.show_plain("aim", 1.9))
        with self.beat("best_step.lands"):
            self.play(board.fade_out("plot.aim", "edges"))
            board.turn(solved=1.0, hop=0.0)
            self.play(board.fade_in("edges"), board.conclude(BEST))
            self.cue()
            self.play(board.show_best(), board.to(3.2, hop=lambda p: ease(p, 0.6, 1)))
            self.wait(1)
