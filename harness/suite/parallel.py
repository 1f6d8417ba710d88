"""Doing something to many files at once, with a progress bar on a terminal."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import TypeVar

import psutil

from harness.errors import Error
from harness.suite.processes import kill_children

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], title: str, jobs: int = 0
) -> Iterator[Result]:
    """The results, in the order of the items. With `jobs` 0, every core takes part."""
    workers = min(jobs or os.cpu_count() or 1, len(items))
    if workers <= 1:
        try:
            yield from _with_progress(map(work, items), len(items), title)
        except KeyboardInterrupt:
            kill_children()
            raise
        return
    with ProcessPoolExecutor(workers, initializer=_leave_interrupts_to_parent) as pool:
        try:
            results = pool.map(partial(_until_stopped, work), items)
            yield from _with_progress(results, len(items), title)
        except BrokenProcessPool:
            raise Error("a worker process died; perhaps the machine is out of memory") from None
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
        kill_children()
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _with_progress(results: Iterator[Result], total: int, title: str) -> Iterator[Result]:
    if total < 2 or not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import Progress

    # Without a thread of its own, it holds no lock that a fork could copy.
    with Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as progress:
        task = progress.add_task(title, total=total)
        progress.refresh()
        for result in results:
            progress.update(task, advance=1, refresh=True)
            yield result
