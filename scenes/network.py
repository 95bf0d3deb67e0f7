from gd_core import descend
from gd_core.models import model_loss, two_moons
from gd_scenes.pictures.network import BY_HAND, NetworkBoard, Training
from gd_video import LectureScene
from gd_video.stories import require

MOONS = two_moons(120, seed=0)
#: Our start is one whose units end in the order of ours, and the same way up.
STARTS, SEED = 8, 566
#: The steps that the other starts are given.
LONGER = 500


class Network(LectureScene):
    """Hidden units bend a decision boundary, and the same descent puts them in place."""

    def construct(self) -> None:
        straight = descend(model_loss(MOONS), (0, -1, -1), lr=2, steps=200)
        training = Training(MOONS, SEED, lr=0.05, steps=300)
        trainings = [Training(MOONS, seed, training.run.lr, LONGER) for seed in range(STARTS)]
        run = training.run
        first, soon, later = run.losses[[0, run.steps // 10, run.steps // 3]]
        stalls = first > 2 * soon and later > 0.8 * soon
        separated = sum(other.finish <= run.steps for other in trainings)
        holds = stalls and training.finds_the_vote and STARTS / 2 < separated < STARTS
        holds = holds and all(other.finish <= LONGER for other in trainings)
        require(self, holds, run, predictors=(training.loss.predictor,))
        board = NetworkBoard(straight, training, trainings)
        self.add(board)
        self.title("network.title")

        self.meet_a_unit(board)
        self.build_it_by_hand(board)
        self.train_it(board)
        self.see_the_landscape(board)
        self.judge(board, separated)

    def meet_a_unit(self, board: NetworkBoard) -> None:
        with self.beat("network.straight", wrong=board.missed_by_the_line):
            self.cue()
            self.play(board.fade_in("map.shading", "map.boundary"))
            self.play(board.fit_the_line(3.2))
            self.cue()
            self.play(board.fade_in("wrong", "map.zero"))
        with self.beat("network.unit"):
            self.play(
                board.fade_out("map.shading", "map.boundary", "wrong", "logistic", "output", "map.zero")
            )
            board.turn(units=1.0)
            self.play(board.fade_in("tanh", "unit", "formula", "map.high", "map.lines", seconds=0.8))
            self.cue()
            self.cue()
            self.play(board.fade_in("map.probe", "tanh.probe"))
            self.play(board.to(3.2, probe=1.0))
            self.play(board.fade_in("map.sides"))
        with self.beat("network.turn"):
            self.play(board.fade_out("map.probe", "map.sides", "tanh"))
            self.play(board.fade_in("knobs"))
            self.play(board.to(2.2, w1=BY_HAND[0, 1], w2=BY_HAND[0, 2]))
            self.cue()
            self.play(board.to(2.0, b=BY_HAND[0, 0]))

    def build_it_by_hand(self, board: NetworkBoard) -> None:
        with self.beat("network.votes"):
            self.play(board.fade_out("knobs", "unit", "formula"))
            self.play(board.fade_in("diagram", "map.names"), board.to(1.6, units=2.0))
            self.cue()
            self.cue()
            self.play(board.fade_in("two"))
            self.play(board.to(2.8, tallied=1.0, subtracted=1.0))
        with self.beat("network.corner"):
            self.play(board.fade_in("map.boundary", seconds=1.4))
            self.play(board.fade_out("map.high"), board.fade_in("map.shading"))
            self.cue()
            self.cue()
            self.play(board.fade_in("wrong", seconds=1.2))
        with self.beat("network.third"):
            self.play(board.fade_out("two"), board.to(1.0, units=3.0))
            self.play(board.fade_in("three"))
            self.cue()
            self.play(board.to(3.4, third=1.0))
        with self.beat("network.follow"):
            board.turn(probe=0.0)
            self.play(board.fade_out("wrong", "map.sums"))
            self.play(board.fade_in("map.probe", "followed", "output", "name"))
            self.cue()
            self.wait(1.0)
            self.play(board.to(3.4, probe=1.0))
        with self.beat("network.tanh"):
            self.play(
                board.fade_out(
                    "diagram", "output", "followed", "map.probe", "map.names", "map.lines", "name", "three"
                )
            )
            self.play(board.write_out(1.6))
            self.cue()
            self.play(board.to(3.0, linear=1.0))
            self.play(board.fade_in("merged", seconds=0.8))

    def train_it(self, board: NetworkBoard) -> None:
        steps = board.run.steps
        with self.beat("network.random", size=board.size):
            self.play(board.fade_out("written", "merged"))
            self.play(board.fade_in("diagram", "output", "map.lines"), board.to(1.2, linear=0.0))
            self.play(board.fade_in("size", "weighed"))
            self.cue()
            self.play(board.to(2.4, scrambled=1.0))
            self.play(board.fade_in("map.names"))
        with self.beat("network.stall"):
            self.play(board.fade_out("size", "weighed", "diagram", "output"))
            self.play(board.fade_in("chart", "steps", "method"))
            self.cue()
            self.play(board.train(steps // 3, 5.0, speeding=1.8))
            self.play(board.fade_in("wrong"))
        with self.beat("network.bend"):
            self.play(board.train(steps, 6.0))

    def see_the_landscape(self, board: NetworkBoard) -> None:
        with self.beat("network.slice"):
            self.play(board.fade_out("chart", "steps", "method"))
            self.play(board.fade_in("land", "legend"), board.to(0.8, singled=1.0))
            self.cue()
            self.cue()
            self.play(board.to(4.0, pushed=1.0))
        with self.beat("network.pulls"):
            self.play(board.fade_in("map.boundary", opacity=0.3))
            self.play(board.to(2.4, pulled=1.0))
        with self.beat("network.ball", size=board.size):
            self.play(board.fade_in("count", "land.trail", "map.boundary"))
            self.play(board.hop(4, 2.8))
            self.play(board.hop(len(board.hops) - 1, 2.4), board.to(2.4, pulled=0.0))

    def judge(self, board: NetworkBoard, separated: int) -> None:
        steps = board.run.steps
        with self.beat("network.starts", starts=STARTS, separated=separated, steps=steps, longer=LONGER):
            self.play(board.fade_out("map", "moons", "key", "land", "legend", "count", "wrong"))
            board.turn(singled=0.0, pushed=0.0)
            self.play(board.fade_in("starts"))
            self.cue()
            self.play(board.train_them_all(steps, 3.8))
            self.cue()
            self.play(board.train_them_all(LONGER, 2.4))
        with self.beat("network.moral"):
            self.play(board.fade_out("starts"))
            self.play(board.fade_in("map", "moons", "key", "diagram", "output", "weighed", seconds=1.0))
            self.cue()
            self.play(board.trace_ours(2.8))
