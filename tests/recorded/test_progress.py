"""The bar that slow work shows."""

import io
import itertools
import sys

import pytest

from gd_core import progress
from gd_core.progress import terminal_bars, with_progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.fixture
def shown(monkeypatch):
    def on(stream, seconds_each):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(progress, "monotonic", itertools.count(step=seconds_each).__next__)
        assert list(with_progress(range(10), "Working [hard]")) == list(range(10))
        return stream.getvalue()

    return on


@pytest.mark.parametrize("kind", [Terminal, Notebook])
def test_only_slow_work_shows_a_bar(shown, kind):
    assert shown(kind(), 0.01) == ""
    assert "Working [hard]" in shown(kind(), 0.5)


def test_a_log_gets_no_bar(shown):
    assert shown(io.StringIO(), 5) == ""


def test_a_notebook_gets_no_terminal_codes(shown):
    text = shown(Notebook(), 2)
    assert "50%" in text and "\x1b" not in text and "\n" not in text


def test_a_bar_joins_the_display_that_is_open_and_leaves_it_on_a_fault(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "monotonic", itertools.count(step=2).__next__)
    with terminal_bars() as bars:
        with pytest.raises(ZeroDivisionError):
            for item in with_progress([1, 0], "Dividing"):
                assert [task.description for task in bars.tasks] == ["Dividing"]
                1 / item
        assert not bars.tasks
