from gd_core import descend
from gd_core.data import Batches, Fit, noisy_line
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.decay import NoiseBoard, Rescue, RescueBoard, Study
from gd_video import LectureScene
from gd_video.stories import require


class Decay(LectureScene):
    """A learning rate that shrinks as η/√(t+1) lets SGD start fast and end calm."""

    def construct(self) -> None:
        data = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
        study = Study(Batches(data, 1, seed=4), start=(0, 1), large_rate=0.15, small_rate=0.005, steps=800)
        require(self, study.bears_out_the_story, study.decaying, data=Fit(data, study.batches))
        runaway = descend("x^2", start=-10, lr=1.15, steps=10)
        rescue = Rescue(runaway, good_rate=0.4, near=0.01)
        require(self, rescue.bears_out_the_story, rescue.decaying, runaway)

        self.add(board := NoiseBoard(study))
        self.title("decay.title", problem := Phrase("decay.problem", rows=len(data)))
        self.try_fixed_rates(board, study)
        self.try_schedules(board, study)
        curve = RescueBoard(rescue)
        self.rescue_a_run(board, curve)
        with self.beat("decay.moral"):
            self.play(curve.fade_out("plot", "rates", "readout", "across"))
            self.title("decay.title", problem)
            self.play(board.line_up())
            self.play(board.run_to(study.steps, 6))
            self.play(board.fade_in("scores"))

    def try_fixed_rates(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.large", lr=study.large_rate):
            self.play(board.run_to(study.batches.steps_per_epoch, 2.4))
            self.cue()
            self.play(board.run_to(study.steps, 4))
            self.play(board.keep_curve("large"))
        with self.beat("decay.kicks", lr=study.small_rate):
            self.play(board.close_in(4.5))
            self.cue()
            self.play(board.sweep_rate(study.large_rate / 3, 2))
            self.cue()
            self.play(board.sweep_rate(study.small_rate, 3))
        slow, quick = study.arrival(study.small), study.arrival(study.large)
        with self.beat("decay.small", slow=slow, quick=quick, near=study.near):
            self.play(board.start_again(study.small))
            self.play(board.run_to(slow, 4))
            self.cue()
            self.play(board.run_to(study.steps, 2))
            self.play(board.keep_curve("small"))
        self.say("decay.both")

    def try_schedules(self, board: NoiseBoard, study: Study) -> None:
        with self.beat("decay.schedule"):
            self.play(board.fade_out("plot", "readout", "chart.live"))
            self.play(board.show_rates())
            self.play(board.to(3.6, traced=float(study.steps)))
            self.cue()
            self.play(board.name_schedule())
            self.cue()
            self.play(board.write_schedule())
        with self.beat("decay.fast", steps=study.arrival(study.decaying), near=study.near):
            self.play(board.fade_out("rates", "left_across"))
            self.play(board.start_again(study.decaying))
            self.play(board.run_to(study.arrival(study.decaying), 3.2))
        with self.beat("decay.calm", rate=study.decaying.rate(study.steps)):
            self.play(board.close_in(1.4))
            self.play(board.run_to(study.steps // 8, 3))
            self.cue()
            self.play(board.run_to(study.steps, 3))
            self.play(board.keep_curve("decaying"))
        with self.beat("decay.hasty"):
            self.play(board.start_again(study.hasty))
            self.play(board.run_to(study.steps, 4))
            self.play(board.keep_curve("hasty"))

    def rescue_a_run(self, noise: NoiseBoard, board: RescueBoard) -> None:
        rescue, runaway = board.rescue, board.rescue.runaway
        with self.beat("decay.runaway", lr=runaway.lr, bound=rescue.bound):
            self.play(noise.fade_out("plot", "chart", "readout", "across"))
            self.add(board)
            self.title("decay.title", Maths(f"f(x) = {runaway.objective.typst}"))
            self.play(board.enter("runaway"))
            self.cue()
            self.play(board.run_to("runaway", 3.6))
            self.play(board.sum_up("runaway"))
        step = rescue.arrival(rescue.decaying)
        with self.beat("decay.near", step=step, distance=rescue.near, fixed=runaway.points[step, 0]):
            self.play(board.enter("decaying"))
            self.play(board.run_to("decaying", 3, last=2))
            self.cue()
            self.play(board.run_to("decaying", 3.2))
            self.play(board.sum_up("decaying"))
        with self.beat("decay.good", lr=rescue.good_rate, steps=rescue.arrival(rescue.good), decayed=step):
            self.play(board.enter("good"))
            self.play(board.run_to("good", 4))
            self.play(board.sum_up("good"))
