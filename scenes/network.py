from gd_core import descend
from gd_core.frames.text import Phrase
from gd_core.geometry import Box
from gd_core.models import model_loss, two_moons
from gd_scenes.pictures.network import NetworkBoard, attempts, count_wrong
from gd_video import LectureScene
from gd_video.picture import box_result
from gd_video.stories import require

MOONS = two_moons(120, seed=0)
STARTS, SHOWN, MORE_UNITS = 6, 4, 5


class Network(LectureScene):
    """Hidden units bend a decision boundary, and the same descent trains them all."""

    def construct(self) -> None:
        flat = model_loss(MOONS)
        straight = descend(flat, (0, -1, -1), lr=2, steps=200)
        few, more = (attempts(MOONS, units, STARTS, lr=0.05, steps=300) for units in (3, MORE_UNITS))
        run = few.runs[SHOWN]
        first, soon, later = run.losses[[0, run.steps // 10, run.steps // 3]]
        pauses = first > 2 * soon and later > 0.8 * soon
        spares_help = any(few.wrong) and not any(more.wrong)
        votes_against = run.points[-1, -3:].min() < 0
        holds = not few.wrong[SHOWN] and pauses and spares_help and votes_against
        require(self, holds, run, predictors=(few.loss.predictor,))
        board = NetworkBoard(flat, straight, run, few, more)
        self.add(board)
        self.title("network.title")

        self.build_it_by_hand(board)
        self.take_tanh_away(board)
        self.train_it(board)
        self.try_other_starts(board)

    def build_it_by_hand(self, board: NetworkBoard) -> None:
        with self.beat("network.straight", wrong=count_wrong(board.flat, board.straight.points[-1])):
            self.cue()
            self.play(board.fade_in("map.shading", "map.boundary", "wrong"))
            self.play(board.fit_the_line(3.6))
        with self.beat("network.unit"):
            self.play(board.fade_out("map.shading", "map.boundary", "wrong", "logistic"))
            self.play(board.fade_in("formula"), board.to(1.2, units=1.0))
            self.cue()
            self.play(board.fade_in("map.high", "map.sides", "map.lines", seconds=0.8))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.0, turned=0.0))
            self.play(board.to(1.4, shifted=0.0))
        with self.beat("network.votes"):
            self.play(board.fade_out("map.sides", "formula"), board.to(1.8, units=2.0))
            self.cue()
            self.play(board.fade_in("output", "diagram.votes", "two", seconds=1.0))
            self.cue()
            self.play(board.add_up(2.8))
        with self.beat("network.corner"):
            board.turn(is_network=True)
            self.play(board.fade_out("map.high", seconds=0.8))
            self.play(board.fade_in("map.shading", "map.boundary", seconds=1.6))
        with self.beat("network.third"):
            self.play(board.fade_out("map.sums", "two", "output"), board.to(1.0, units=3.0))
            self.play(board.to(2.2, third=1.0))
            self.play(board.fade_in("three"), board.add_up(1.8))
            self.cue()
            self.play(board.fade_in("name"))

    def take_tanh_away(self, board: NetworkBoard) -> None:
        with self.beat("network.formulas"):
            self.play(board.fade_out("diagram", "three", "map.sums"))
            self.play(board.write_out(2.4))
        with self.beat("network.tanh"):
            self.play(board.fade_out("map.lines"), board.to(3.0, linear=1.0))
            self.play(board.fade_in("merged", seconds=0.8))

    def train_it(self, board: NetworkBoard) -> None:
        run, size = board.run, board.loss.dimension
        with self.beat("network.random", size=size):
            self.play(board.fade_out("written", "merged"))
            self.play(board.fade_in("diagram", "map.lines"), board.to(1.2, linear=0.0))
            self.play(board.to(2.4, scrambled=1.0), board.fade_in("size"))
        with self.beat("network.descend", size=size):
            self.play(board.fade_out("size", "name"))
            self.play(board.fade_in("settings", "progress"), board.send_back(1.6))
            self.cue()
            self.play(board.fade_out("diagram.back"))
            self.play(board.train(run.steps // 3, 4.0, speeding=1.6))
            self.play(board.fade_in("wrong"))
        with self.beat("network.bend", wrong=count_wrong(board.loss, run.points[-1])):
            self.play(board.train(run.steps, 5.0))
        with self.beat("network.signs"):
            self.play(board.fade_out("wrong"))
            self.play(board.mark_votes_against(2.6))
        with self.beat("network.landscape", size=size):
            self.play(board.fade_out("diagram", "settings", "progress", "map.lines"))
            self.play(board.fade_in("land", "term", seconds=1.0))
            self.cue()
            self.play(board.fade_in("land.trail0", "land.start", "shadow"), board.to(0.8, step=0.0))
            self.play(board.train(run.steps, 5.0, speeding=1.4))

    def try_other_starts(self, board: NetworkBoard) -> None:
        stuck = sum(wrong > 0 for wrong in board.few.wrong)
        with self.beat("network.starts", count=STARTS, stuck=stuck, steps=board.run.steps):
            self.play(board.fade_out("map", "moons", "key", "land", "term", "shadow"))
            self.play(board.fade_in("few", "settings"))
            self.play(board.train_each("few", 4.0))
        with self.beat("network.spare", count=STARTS, units=MORE_UNITS):
            self.play(board.fade_out("few"))
            self.play(board.fade_in("more"))
            self.play(board.train_each("more", 4.0))
        with self.beat("network.moral"):
            self.play(board.fade_out("more", "settings", "diagram.against"))
            board.turn(step=0.0)
            self.play(board.fade_in("map", "map.lines", "moons", "key", "diagram", "progress"))
            self.play(board.train(board.run.steps, 4.0))
            self.play(box_result(board, "moral", Phrase("network.result"), Box(1040, 50, 1840, 150)))
