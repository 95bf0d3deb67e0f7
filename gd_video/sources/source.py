"""Turns the lessons, files and options that a user gives into sources, each with a scene and its runs."""

from __future__ import annotations

import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from gd_core import InputError, Trace
from gd_core.frames.text import PLACEHOLDER
from gd_core.problem import Problem
from gd_video.look import Look, current_look, using
from gd_video.sources.given_runs import problem_of_runs, remarks_on_recordings
from gd_video.sources.lesson_file import read_lesson_file
from gd_video.sources.options import LOOK_KEYS, Options, spelling
from gd_video.sources.problems import problem_from
from gd_video.sources.remarks import remarks_on
from gd_video.sources.scene_file import course, files_named_in, load_scene
from gd_video.text.words import SCRIPT_VALUES, catalogue, remark_on_retired_lines
from gd_video.theme import theme_named

if TYPE_CHECKING:
    from manim import Scene

    from gd_video.scene import LectureScene


@dataclass(frozen=True)
class Source(ABC):
    """What one clip is made from. Make and play its scene inside `using(source.look)`.

    `name` is fit for a file name.
    """

    name: str
    look: Look

    @abstractmethod
    def scene_class(self) -> type[Scene]: ...

    @abstractmethod
    def runs(self) -> tuple[Trace, ...]: ...

    @abstractmethod
    def input_files(self) -> list[Path]:
        """The files that it reads, apart from the look's words file. Some may not exist."""

    def remarks(self) -> list[str]:
        """What the user should be told: what was chosen for them, and what was left out."""
        return []

    def silent(self) -> Self:
        return replace(self, look=self.look.silent())

    def storyboard(self) -> Scene:
        """The scene, played without drawing."""
        from gd_video.scene import storyboard

        with using(self.look):
            return storyboard(self.scene_class())


@dataclass(frozen=True)
class SceneSource(Source):
    """A built-in lesson, or a scene file."""

    path: Path

    def scene_class(self) -> type[Scene]:
        from gd_video.scene import LectureScene

        scene = load_scene(self.path)
        if (self.look.seconds or self.look.speaks) and not issubclass(scene, LectureScene):
            lack = "whose length cannot be set" if self.look.seconds else "which has no script to speak"
            raise InputError(
                f"{self.path} is a plain Manim scene, {lack}. Inherit from gd_video.LectureScene, "
                f"or leave the {'seconds' if self.look.seconds else 'narration'} out."
            )
        return scene

    def runs(self) -> tuple[Trace, ...]:
        return runs_shown(self.silent().storyboard())

    def input_files(self) -> list[Path]:
        return [self.path, *files_named_in(self.path)]


@dataclass(frozen=True)
class OwnSource(Source):
    """A lesson file, or options."""

    problem: Problem
    #: The lesson file and the data or runs that it was read from, if any.
    files: tuple[Path, ...] = ()

    def scene_class(self) -> type[Scene]:
        from gd_video.stories.own import scene_for

        scene = scene_for(self.problem)
        if self.problem.captions or self.problem.scripts:
            _check_rewordings(scene)
        return scene

    def runs(self) -> tuple[Trace, ...]:
        return self.problem.runs

    def input_files(self) -> list[Path]:
        return list(self.files)

    def remarks(self) -> list[str]:
        # A model that was trained in Python has no file to remark on.
        is_given = self.problem.runs[0].is_recorded or (self.problem.predictors and not self.files)
        unused = [
            f"An exact line search finds each step's rate itself, so --{key} plays no part."
            for key in self.problem.unused
        ]
        return unused + (remarks_on_recordings if is_given else remarks_on)(self.problem)


def _check_rewordings(scene: type[LectureScene]) -> None:
    """Refuse braces that nearly name a value. Playing the scene refuses a rewording that has no beat."""
    from gd_video.scene import reworded, storyboard

    with using(current_look().silent()):
        beats = storyboard(scene).beats
    for kind, texts, shared in ("caption", scene.captions, []), ("script", scene.scripts, SCRIPT_VALUES):
        known = {*shared, *(name for beat in beats for name in beat.values)}
        for beat in beats:
            usable = [*beat.values, *shared]
            for match in PLACEHOLDER.finditer(reworded(texts, beat.key) or ""):
                if match[1] not in usable and get_close_matches(match[1].lower(), known):
                    names = ", ".join(f"{{{name}}}" for name in usable)
                    offer = f"It can use {names}." if names else "It takes none."
                    raise InputError(f"The {kind} of {beat.key} has no value {match[0]}. {offer}")


def print_remarks(sources: Sequence[Source]) -> None:
    """Tell the user of each source, and once of each words file."""
    named = [f"{s.name}: " * (len(sources) > 1) + remark for s in sources for remark in s.remarks()]
    for remark in filter(None, [*dict.fromkeys(remark_on_retired_lines(s.look) for s in sources), *named]):
        print(remark, file=sys.stderr)


def runs_shown(scene: Scene) -> tuple[Trace, ...]:
    """The runs of a scene that has played. For a plain Manim scene, those of the boards that it ends with."""
    from gd_video.picture import RunBoard
    from gd_video.scene import LectureScene, boards_in

    if isinstance(scene, LectureScene):
        return scene.runs
    boards = (board for board in boards_in(scene.mobjects) if isinstance(board, RunBoard))
    return tuple(dict.fromkeys(run for board in boards for run in board.runs))


def protect_inputs(sources: Sequence[Source], outputs: Iterable[Path]) -> None:
    """Refuse an output that is a file which one of the sources reads, under any name or link."""
    files = [file for source in sources for file in source.input_files()]
    files += [source.look.words.expanduser() for source in sources if source.look.words]
    # Path.is_file would raise on a scene's string that is too long to be a name.
    inputs = list(filter(os.path.isfile, files))
    for output in filter(os.path.isfile, outputs):
        if any(map(output.samefile, inputs)):
            raise InputError(
                f"{output} is an input, and would be overwritten. Write to another name or folder."
            )


def resolve(names: Sequence[str], given: Mapping[str, Any], *, as_flags: bool = False) -> list[Source]:
    """Make a source for each name, or one from the options alone. `given` overrides a lesson file's keys."""
    options = Options.checked(given, as_flags=as_flags)
    if not names:
        if options.f is None and options.data is None and not options.run:
            raise InputError(
                'Name a lesson (see gd-video list) or a file, or give --f "x^2", --data FILE or --run FILE.'
            )
        return [source_from(options)]

    if options.run and (stray := [name for name in names if not names_a_source(name)]):
        raise InputError(
            f"{stray[0]!r} belongs to no option. Put --run before each file, and quote a formula."
        )
    if (options.f or options.data) and (stray := [name for name in names if not names_a_source(name)]):
        raise InputError(
            f"{' '.join(stray)!r} belongs to no option. Put quotation marks round a value that has spaces, "
            'as in --f "x^2 + 1", and write a point as --start 1,2.'
        )
    sources: list[Source] = []
    for path in (path for name in names for path in _files(name)):
        if path.suffix.lower() == ".toml":
            sources.append(_lesson_file(path, given, as_flags))
        elif key := next((key for key in given if key not in LOOK_KEYS), None):
            mend = f"Change it in {path}"
            if path in course().values():
                mend = f"Change it in a copy: gd-video new mine --like {path.stem}"
            raise InputError(
                f"{spelling(key, as_flags)} does not apply to {path.stem}, "
                f"which states its own runs and words. {mend}"
            )
        else:
            sources.append(SceneSource(path.stem, _look(options), path))
    return _with_own_takes(sources)


def source_from(options: Options, data: Any = None, predict: Any = None) -> Source:
    """The source of these options alone. Beside runs, `data` is (X, y), which `predict` predicts."""
    look, problem = _look(options), _problem(options, data, predict)
    return _with_own_takes([OwnSource(_name_for(options, problem), look, problem, _files_read(options))])[0]


def _problem(options: Options, data: Any = None, predict: Any = None) -> Problem:
    return problem_of_runs(options, data, predict) if options.run else problem_from(options)


def _with_own_takes(sources: list[Source]) -> list[Source]:
    """A clip's takes are in the subfolder of its name. A lone clip's may be in the folder itself."""
    folders = [source.look.recordings for source in sources]
    for index, (source, folder) in enumerate(zip(sources, folders, strict=True)):
        if folder and ((own := folder.expanduser() / source.name).is_dir() or folders.count(folder) > 1):
            sources[index] = replace(source, look=replace(source.look, recordings=own))
    return sources


def names_a_source(text: str) -> bool:
    """Whether the text names a lesson or a file, and is not a formula."""
    return text == "all" or text in course() or text.lower().endswith((".py", ".toml"))


def _files(name: str) -> list[Path]:
    lessons, path = course(), Path(name)
    if name == "all":
        return list(lessons.values())
    if name in lessons:
        return [lessons[name]]
    if names_a_source(name):
        if not path.is_file():
            raise InputError(f"There is no file {name}. Check its name and folder.")
        return [path]
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"To fit a line to {name}, put --data before it. For a run, put --run.")
    if path.suffix.lower() == ".npz":
        raise InputError(f"To show the run in {name}, put --run before it.")
    nearby = [*lessons, *(file.name for kind in ("*.toml", "*.py") for file in Path().glob(kind))]
    close = get_close_matches(name.lower(), nearby, n=1)
    mend = f"Did you mean {close[0]}?" if close else "See gd-video list; a formula goes after --f."
    raise InputError(f"{name!r} is not a lesson, a .toml file or a .py file. {mend}")


def _lesson_file(path: Path, given: Mapping[str, Any], as_flags: bool) -> Source:
    values = read_lesson_file(path)
    try:
        options = Options.checked({**values, **given}, as_flags=as_flags)
        return OwnSource(path.stem, _look(options), _problem(options), (path, *_files_read(options)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _files_read(options: Options) -> tuple[Path, ...]:
    return tuple(file.expanduser() for file in (options.data, *options.run) if isinstance(file, Path))


def _look(options: Options) -> Look:
    chosen = {key: value for key in LOOK_KEYS if (value := getattr(options, key))}
    chosen["captions"] = not chosen.pop("no_captions", False)
    if options.voice or options.recordings:
        chosen |= {"voice": options.voice and str(options.voice), "recordings": options.recordings}
    look = replace(Look.from_environment(), **chosen)
    if look.speaks and look.seconds:
        raise InputError("A narrated clip is as long as its script. Leave out the seconds, or the narration.")
    lang = catalogue(look.lang, look.words).lang
    # The catalogue cannot tell English that was asked for from English by default.
    if (options.lang or "").lower() == "en" != lang:
        raise InputError(f'{look.words}: it says lang = "{lang}", but the clip is in en. Change one of them.')
    return replace(look, theme=theme_named(look.theme).name, lang=lang)


def _name_for(options: Options, problem: Problem) -> str:
    """A file name for the problem. Its prefix keeps it from being a lesson's, or starting with a dash."""
    if options.data is not None:
        return f"fit_{options.data.stem}"
    if problem.runs[0].is_recorded:
        names = [file.stem for file in _files_read(options)] or [run.label or "" for run in problem.runs]
        return "run_" + (_fit_for_a_file(" ".join(names)) or "recorded")
    formula = problem.runs[0].objective.text.replace("−", "-").replace("/", "_over_")
    return "f_" + _fit_for_a_file(re.sub(r"[\s^]", "", formula))


def _fit_for_a_file(text: str) -> str:
    return re.sub(r"[^\w+.-]+", "_", text)[:60].strip("_.")
