"""A progress bar on standard error. Generated NumPy files have it too, so it uses no library."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_BAR_DELAY = 1.0  # seconds before the bar first shows
_BAR_PAUSE = 0.1  # and between two drawings
_BAR_WIDTH = 30


class _Bar:
    def __init__(self, label: str) -> None:
        self.label, self.started = label, time.monotonic()
        self.due = self.started + _BAR_DELAY
        self.start, self.width = 0.0, 1.0  # the part of the bar that the present step fills
        self.shown = 0  # characters

    def draw(self, share: float) -> None:
        if (now := time.monotonic()) >= self.due:
            self.due, share = now + _BAR_PAUSE, self.start + self.width * share
            filled = "#" * round(_BAR_WIDTH * share)
            self.show(f"{self.label} [{filled:{_BAR_WIDTH}}] {share:4.0%} {now - self.started:.0f} s")

    def show(self, line: str) -> None:
        if line or self.shown:
            print(f"\r{line:{self.shown}}", end="\r", file=sys.stderr, flush=True)
        self.shown = len(line)


class _ThreadBars(threading.local):
    bar: _Bar | None = None


THREAD_BARS = _ThreadBars()


@contextlib.contextmanager
def progress_bar(label: str, wanted: bool = True) -> Iterator[None]:
    """Shows a bar for what this thread reports meanwhile, unless it has one already."""
    if not wanted or THREAD_BARS.bar:
        yield
        return
    THREAD_BARS.bar = _Bar(label)
    try:
        yield
    finally:
        erase_progress()
        THREAD_BARS.bar = None


def with_progress(call: Callable[..., Item], label: str) -> Callable[..., Item]:
    """The same call, with a bar while it runs."""
    return progress_bar(label)(call)


def report_progress(share: float) -> None:
    """Says how much of the present step is done."""
    if bar := THREAD_BARS.bar:
        bar.draw(share)


def erase_progress() -> None:
    """Clears the line for other output."""
    if bar := THREAD_BARS.bar:
        bar.show("")


def in_steps(items: Sequence[Item]) -> Iterator[Item]:
    """The items, each of which is a step with an equal part of the present one."""
    if not (bar := THREAD_BARS.bar):
        yield from items
        return
    start, width = bar.start, bar.width
    try:
        for done, item in enumerate(items):
            bar.start, bar.width = start + width * done / len(items), width / len(items)
            bar.draw(0.0)
            yield item
    finally:
        bar.start, bar.width = start, width
