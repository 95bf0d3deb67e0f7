from gd_core import descend
from gd_core.data import Fit, noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.decay import ExactBoard, NoiseBoard, Study
from gd_video import LectureScene
from gd_video.stories import require

# Seconds in which to take in a result before the picture moves on.
_TO_READ = 1.0


class Decay(LectureScene):
    """A learning rate that shrinks as η/√(t+1) lets SGD start fast and end calm."""

    def construct(self) -> None:
        data = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
        study = Study(data, start=(0, 1), large_rate=0.15, small_rate=0.02, epochs=20, seed=15)
        require(self, study.bears_out_the_story, study.runs["decaying"], data=Fit(data, study.batches))
        exact = ExactBoard(descend("x^2", start=-10, lr=1.15, steps=3), good_rate=0.2)
        require(self, exact.bears_out_the_story, *exact.runs)

        self.do_without_noise(exact)
        self.try_fixed_rates(board := NoiseBoard(study), exact)
        self.try_schedules(board, study)
        with self.beat("decay.moral"):
            self.play(board.fade_out("plot", "readout", "chart", "across.chart"))
            self.play(board.sum_up())
            self.play(board.retrace(3), board.trace_plain_descent(3))
            self.play(board.describe_curves())
            self.cue()
            self.play(board.state_moral(Phrase("decay.result")))
            self.wait(_TO_READ)

    def do_without_noise(self, exact: ExactBoard) -> None:
        runaway = exact.runs[0]
        self.add(exact)
        self.title("decay.title", Maths(f"f(x) = {runaway.objective.typst}"))
        for index, key in enumerate(("too_large", "rescue", "needless")):
            with self.beat(f"decay.{key}", lr=runaway.lr):
                self.play(exact.run(index, 2.8))
                self.play(exact.give_result(index))

    def try_fixed_rates(self, board: NoiseBoard, exact: ExactBoard) -> None:
        study = board.study
        with self.beat("decay.large", lr=study.large_rate):
            self.play(exact.fade_out(*exact.groups))
            self.remove(exact)
            self.add(board)
            self.title("decay.title", Phrase("decay.problem", rows=study.rows))
            self.play(board.fade_in("plot", "readout", "chart", "across.chart"))
            self.play(board.run_to(6, 2.4))
            self.cue()
            self.play(board.run_to(study.steps, 3.6))
            self.cue()
            self.play(board.name_curve())
            self.wait(_TO_READ)
        with self.beat("decay.blame"):
            self.play(board.trace_plain_descent(3.4))
        with self.beat("decay.agree"):
            self.play(board.fade_out("plot.run", "readout.step", "chart", "across.chart"))
            self.play(board.magnify())
            self.play(board.spread_steps("plot", study.start, Phrase("decay.progress")))
            self.cue()
            self.play(board.spread_steps("close", study.best, Phrase("decay.noise")))
        with self.beat("decay.scales"):
            self.play(board.sweep_rate(study.large_rate / 2, 3))
        with self.beat("decay.small", lr=study.small_rate):
            self.play(board.fade_out("plot.fan", "close", "lens"))
            board.hide("chart.plain")
            self.play(board.start_again("small"), board.fade_in("chart", "across.chart"))
            self.play(board.run_to(study.rows, 2.4))
            self.cue()
            self.play(board.recall("large"))
            self.play(board.run_to(study.steps, 3.6))
            self.play(board.name_curve())
            self.wait(_TO_READ)

    def try_schedules(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.schedule"):
            self.play(board.fade_out("chart", "across.chart", "plot.run", "plot.earlier", "readout"))
            self.play(board.show_rates())
            self.play(board.start_again("hasty"), board.draw_schedule(2.4))
            self.play(board.name_schedule(), board.write_schedule(Phrase("decay.halved")))
        with self.beat("decay.hasty"):
            self.play(board.run_to(study.rows, 3))
            self.play(board.mark_stall())
        with self.beat("decay.total", total=2 * study.large_rate):
            self.play(board.make_room())
            self.play(board.stack_rates(3))
            self.play(board.name_total(Phrase("decay.bounded", total=2 * study.large_rate)))
            self.wait(_TO_READ)
        with self.beat("decay.fast"):
            self.play(board.clear_notes("plot.run", "readout", "rates.bars", "rates.rule"))
            self.play(
                board.start_again("decaying"), board.write_schedule(Maths("eta_t = eta slash sqrt(t + 1)"))
            )
            self.play(board.draw_schedule(2))
            self.cue()
            self.play(board.stack_rates(3))
            self.play(board.name_total(Phrase("decay.unbounded")))
            self.cue()
            self.play(board.run_to(study.rows, 3))
        with self.beat("decay.calm"):
            self.play(board.fade_out("rates", "across.rates", "stack"))
            self.play(board.fade_in("chart", "across.chart"), board.close_in())
            self.play(board.recall("small"), board.run_to(5 * study.rows, 2))
            self.cue()
            self.play(board.run_to(study.steps, 3))
            self.play(board.name_curve())
            self.wait(_TO_READ)
