"""Doing something to many files at once, with a progress bar on a terminal."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from harness.errors import Error
from harness.runner import lifetime, resident

Item = TypeVar("Item")
Result = TypeVar("Result")
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_tasks: list[Callable[[], object]] = []  # in a worker


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], title: str, jobs: int = 0
) -> Generator[Result, None, None]:
    """The results, in the order of the items. With `jobs` 0, every core takes part.

    Even one item gets a worker, so that whatever it starts can be ended. Read the results to their
    end, or close them: left to the garbage collector, this would end the workers of a later call.
    """
    if not items:
        return
    workers, folder = min(jobs or os.cpu_count() or 1, len(items)), lifetime.scratch()
    context = multiprocessing.get_context("fork" if hasattr(os, "fork") else None)
    with ProcessPoolExecutor(workers, context, _become_worker, (folder, work, items)) as pool:
        try:
            # Not `pool.map`: that cancels what is left, which a pool whose workers die cannot bear.
            pending = [pool.submit(_work_on, number) for number in range(len(items))][::-1]
            results = (pending.pop().result() for _ in items)
            yield from _with_progress(results, len(items), title)
        except BrokenProcessPool:
            raise Error("a worker process died; perhaps the machine is out of memory") from None
        finally:
            lifetime.end_workers(folder)
            for worker in multiprocessing.active_children():  # one may not have signed in yet
                worker.kill()


def _work_on(number: int) -> Any:
    return _tasks[number]()


def _become_worker(folder: Path, work: Callable[[Item], object], items: Sequence[Item]) -> None:
    """A fork has the items already, so they need not be sent."""
    _tasks[:] = (partial(work, item) for item in items)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    lifetime.sign_in(folder)
    resident.allow()
    gc.freeze()  # a collection would touch, and so copy, all of the parent's pages
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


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
