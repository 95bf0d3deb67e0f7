from gd_core import descend
from gd_core.data import Fit, noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.decay import LINED_UP, NoiseBoard, Rescue, RescueBoard, Study
from gd_video import LectureScene
from gd_video.stories import require


class Decay(LectureScene):
    """A learning rate that shrinks as η/√(t+1) lets SGD start fast and end calm."""

    def construct(self) -> None:
        rescue = Rescue(descend("x^2", start=-10, lr=1.15, steps=20), good_rate=0.5, near=0.01)
        require(self, rescue.bears_out_the_story, rescue.runs["shrinking"], rescue.runaway)
        data = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
        study = Study(data, start=(0, 1), large_rate=0.15, small_rate=0.02, steps=400, near=0.2).typical(40)
        require(self, study.bears_out_the_story, study.decaying, data=Fit(data, study.batches))

        self.add(curve := RescueBoard(rescue))
        self.title("decay.title", Maths(f"f(x) = {rescue.runaway.objective.typst}"))
        self.rescue_a_run(curve, rescue)
        board = NoiseBoard(study)
        self.try_fixed_rates(curve, board, study)
        self.try_a_schedule(board, study)
        self.add_up_the_rates(board, study)
        self.compare(board, study)

    def rescue_a_run(self, board: RescueBoard, rescue: Rescue) -> None:
        lr, step = rescue.runaway.lr, rescue.arrival("shrinking")
        with self.beat(
            "decay.near", lr=lr, step=step, distance=rescue.near, fixed=rescue.runaway.points[step, 0]
        ):
            self.play(board.run_to_end("runaway", 2))
            self.play(board.sum_up("runaway"))
            self.cue()
            self.play(board.enter("shrinking"))
            self.play(board.run_to_end("shrinking", 3.2))
            self.play(board.sum_up("shrinking"))
        with self.beat("decay.good", lr=rescue.good_rate):
            self.play(board.enter("good"))
            self.play(board.run_to_end("good", 2))
            self.play(board.sum_up("good"))

    def try_fixed_rates(self, curve: RescueBoard, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.large", rows=len(study.data)):
            self.play(curve.fade_out("plot", "results", "readout"))
            self.remove(curve)
            self.add(board)
            self.title("decay.title", Phrase("decay.problem", rows=len(study.data)))
            self.play(board.fade_in("plot", "close", "readout"))
            self.cue()
            self.play(board.run_to(6, 2.6))
            self.cue()
            self.play(board.run_to(study.steps, 3.6))
            self.play(board.give_result(), board.fade_in("close.ring_name"))
        with self.beat("decay.agree"):
            self.play(board.fade_out("plot.run", "close.run", "result", "readout.step"))
            self.play(board.fade_out("close.ring", "close.ring_name"))
            self.play(board.spread_steps("plot", study.start, Phrase("decay.progress")))
            self.cue()
            self.play(board.spread_steps("close", study.best, Phrase("decay.noise")))
        with self.beat("decay.scales"):
            self.play(board.sweep_rate(study.large_rate / 2, 3))
        with self.beat("decay.small", lr=study.small_rate, slow=study.arrival(study.small)):
            self.play(board.fade_out("plot.fan", "close.fan", "fans"))
            self.play(board.start_again(study.small))
            self.play(board.run_to(study.arrival(study.small), 3.6))
            self.play(board.give_result())
            self.cue()
            self.play(board.run_to(study.steps, 2.4))

    def try_a_schedule(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.schedule"):
            self.play(board.fade_out("plot", "close", "readout", "result"))
            self.play(board.show_fixed_rates())
            self.play(board.draw_schedule(3.4))
            self.cue()
            self.play(board.name_schedule())
            self.cue()
            self.play(board.write_schedule())
            self.wait(1.6)
        with self.beat("decay.fast", steps=study.arrival(study.decaying)):
            self.play(board.fade_out("rates", "across"))
            self.play(board.start_again(study.decaying))
            self.play(board.run_to(study.arrival(study.decaying), 3.6))
            self.play(board.give_result())
        with self.beat("decay.calm"):
            self.play(board.run_to(study.steps, 4.6))

    def add_up_the_rates(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.total", total=study.total_needed):
            self.play(board.fade_out("close", "readout", "result", "plot.run", "plot.frame"))
            self.play(board.open_rows())
            self.play(board.lay_rates(0.25, 2))
            self.cue()
            self.play(board.lay_rates(0.51, 1.6))
            self.cue()
            self.play(board.lay_rates(1.1, 2.2))
            self.play(board.mark_enough())
            self.wait(1.2)
        with self.beat("decay.both", lr=study.large_rate):
            self.play(board.fade_out("plot.small", "plot.decaying"), board.open_last_row("large"))
            self.play(board.run_to(100, 4))
            self.play(board.mark_last_row(Phrase("decay.too_noisy", step=study.large_passes)))
        with self.beat("decay.hasty"):
            self.play(board.fade_out("plot.large", "rows.large", "rows.verdict"))
            self.play(board.open_last_row("hasty"))
            self.play(board.run_to(study.steps, 3.4))
            self.cue()
            self.play(board.mark_last_row(Phrase("decay.levels_off", total=study.hasty_total)))
        with self.beat("decay.least", steps=25):
            self.play(board.fade_out("plot", "rows"))
            self.play(board.return_to_schedule())
            self.cue()
            self.play(board.count_rates(25, 3), board.state_bound(0, Phrase("decay.each")))
            self.wait(1.2)
        with self.beat("decay.endless"):
            self.play(board.state_bound(1, Phrase("decay.in_all")), board.read_bound())
            self.wait(1.6)
            self.cue()
            self.play(board.count_rates(100, 4))
            self.wait(1.2)

    def compare(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.moral"):
            self.play(board.fade_out("rates", "across"))
            self.title("decay.title", LINED_UP)
            self.play(board.line_up())
            self.play(board.run_to(study.steps, 4.5))
            self.play(board.score(study))
        with self.beat("decay.tighter"):
            self.play(board.fade_out("scores"))
            self.play(board.to(2, near=study.tighter.near))
            self.play(board.score(study.tighter))
            self.cue()
            self.play(board.state_moral(Phrase("decay.result")))
            self.wait(1.2)
