from gd_core import descend
from gd_core.data import Fit, noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.decay import COUNTS, EARLY, MEASURED, STAGES, ExactBoard, NoiseBoard, Study
from gd_video import LectureScene
from gd_video.stories import require

# Seconds in which to take in a result before the picture moves on.
_TO_READ = 1.0


class Decay(LectureScene):
    """A learning rate that shrinks as η/√(t+1) lets SGD start fast and end calm."""

    def construct(self) -> None:
        data = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
        study = Study(data, start=(0, 1), large_rate=0.15, small_rate=0.01, epochs=20, seed=15)
        require(self, study.bears_out_the_story, study.runs["decaying"], data=Fit(data, study.batches))
        exact = ExactBoard(descend("x^2", start=-10, lr=1.15, steps=2), good_rate=0.4)
        require(self, exact.bears_out_the_story, *exact.runs)

        self.do_without_noise(exact)
        self.try_fixed_rates(board := NoiseBoard(study), exact)
        self.halve_the_rate(board, study)
        self.shrink_it_slowly(board, study)

    def do_without_noise(self, exact: ExactBoard) -> None:
        runaway, _, good = exact.runs
        self.add(exact)
        self.title("decay.title", Maths(f"f(x) = {runaway.objective.typst}"))
        with self.beat("decay.rescue", lr=runaway.lr):
            self.play(exact.run(0, 2))
            self.play(exact.give_result(0))
            self.cue()
            self.play(exact.run(1, 3.2))
            self.play(exact.give_result(1))
        with self.beat("decay.needless", lr=good.lr):
            self.play(exact.fade_out("lane0", "name0"))
            self.play(exact.fade_in("lane2", "name2"))
            self.play(exact.run(2, 3.4))
            self.play(exact.give_result(2))

    def try_fixed_rates(self, board: NoiseBoard, exact: ExactBoard) -> None:
        study = board.study
        with self.beat("decay.large", lr=study.large_rate):
            self.play(exact.fade_out("lane1", "name1", "lane2", "name2"))
            self.remove(exact)
            self.add(board)
            self.title("decay.title", Phrase("decay.problem", rows=study.rows))
            self.play(board.fade_in("plot", "readout", "lengths"))
            self.cue()
            self.play(board.run_to(6, 2.4))
            self.cue()
            self.play(board.run_to(MEASURED, 3.4))
        with self.beat("decay.jitter"):
            self.play(board.fade_out("lengths"))
            self.play(board.show_fit())
            self.play(board.run_to(MEASURED + study.rows, 3.4))
        with self.beat("decay.kicks"):
            self.play(board.fade_out("plot.run", "readout.step", "fit"), board.frame_start())
            self.play(board.spread_steps("plot", study.start, Phrase("decay.progress")))
            self.cue()
            self.play(board.magnify())
            self.play(board.spread_steps("close", study.best, Phrase("decay.noise")))
        with self.beat("decay.scales"):
            self.play(board.frame_progress(), board.to(0.6, fanned=0.0))
            self.play(board.sweep_rate(study.large_rate / 2, 3))
        with self.beat("decay.small", lr=study.small_rate):
            self.play(board.sweep_rate(study.small_rate, 1.2))
            self.play(board.fade_out("plot.fan", "close", "lens"))
            board.turn(large=float(study.steps))
            self.play(board.frame_trip())
            self.play(board.start_again("small"), board.fade_in("chart"))
            self.play(board.run_to(EARLY, 2.4))
            self.cue()
            self.play(board.run_to(study.steps, 3.6))

    def halve_the_rate(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.schedule"):
            self.play(board.fade_out("chart", "plot.run", "readout"))
            self.play(board.show_rates(), board.start_again("hasty"), board.name_schedule())
            self.cue()
            self.play(board.draw_schedule(2))
            self.wait(_TO_READ)
            self.cue()
            self.play(board.run_to(study.rows, 3))
            self.play(board.mark_stall())
        with self.beat("decay.total", total=2 * study.large_rate):
            self.play(board.fade_out("term", "plot.run", "plot.note_stall"))
            board.turn(hasty=0.0)
            self.play(board.fade_in("plot.run"))
            self.cue()
            self.play(board.spend_rates(5))
            self.play(board.mark_limit(), board.fade_in("plot.note_stall"))
            self.wait(_TO_READ)

    def shrink_it_slowly(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.root", lr=study.large_rate):
            self.play(board.clear_notes("rates.bars", "plot.run", "readout", "rates.limit"))
            board.turn(lifted=0.0)
            self.play(board.start_again("decaying"))
            self.play(board.draw_schedule(2))
            self.cue()
            self.play(board.spend_rates(5))
            self.play(board.fade_in("rates.limit"))
        with self.beat("decay.enough", count=COUNTS[0]):
            self.play(board.fade_out("plot", "readout", "rates.limit"))
            self.play(board.widen_rates())
            self.play(board.write_schedule())
            self.cue()
            self.play(board.fit_rectangle(COUNTS[0]))
            self.wait(_TO_READ)
        with self.beat("decay.endless"):
            self.play(board.fit_rectangle(COUNTS[1]))
            self.wait(_TO_READ)
            self.cue()
            self.play(board.fit_rectangle(COUNTS[2]))
            self.wait(_TO_READ)
        with self.beat("decay.calm"):
            self.play(board.fade_out("rates", "rule"))
            board.turn(trailing=True)
            self.play(board.fade_in("plot", "readout", "fit"))
            self.play(board.run_to(STAGES[0], 2.2), board.close_in())
            self.play(board.keep_cloud())
            self.cue()
            self.play(board.run_to(STAGES[1], 4))
        with self.beat("decay.longer"):
            fixed = "large", "middle", "small"
            self.play(board.fade_out("plot", "readout", "fit"))
            self.play(board.show_long_chart())
            self.cue()
            self.play(*board.run_on(3, *fixed), board.name_ends(*fixed))
            self.play(board.qualify_levels())
            self.wait(_TO_READ)
        with self.beat("decay.closing"):
            self.play(board.fade_out("aside"))
            self.play(*board.run_on(3.4, "decaying"), board.name_ends("decaying"))
        with self.beat("decay.moral"):
            self.play(board.fade_out("long", "scales", "ends"))
            self.play(board.line_up())
            self.play(board.replay("early", 2.2))
            self.play(board.replay("late", 2.2))
            self.play(board.describe_runs())
            self.wait(_TO_READ)
