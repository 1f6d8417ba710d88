"""Doing something to many files at once, with a progress bar on a terminal."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TypeVar

import psutil

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], title: str, jobs: int = 0
) -> Iterator[Result]:
    """The results, in the order of the items. With `jobs` 0, every core takes part."""
    workers = min(jobs or os.cpu_count() or 1, len(items))
    if workers <= 1:
        yield from map(work, items)
        return
    with ProcessPoolExecutor(workers, initializer=_leave_interrupts_to_parent) as pool:
        try:
            # The workers start here, before the bar's thread does: a fork must not copy its locks.
            results = pool.map(partial(_until_stopped, work), items)
            yield from (
                _with_progress(results, len(items), title) if sys.stderr.isatty() else results
            )
        except BaseException:
            for child in psutil.Process().children():
                child.terminate()
            pool.shutdown(cancel_futures=True)
            raise


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _until_stopped(work: Callable[[Item], Result], item: Item) -> Result:
    """Being stopped unwinds the work, which ends its processes and removes its drafts."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return work(item)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _with_progress(results: Iterator[Result], total: int, title: str) -> Iterator[Result]:
    from rich.console import Console
    from rich.progress import track

    yield from track(results, title, total, console=Console(stderr=True), transient=True)
