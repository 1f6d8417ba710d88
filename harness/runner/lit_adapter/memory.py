"""Which tests failed last, in the file that lit keeps for `--filter-failed`.

lit notes a time for each test, which is negative if it failed. It keeps lines that name no test,
so the gate has its own beside those: a test that passes lit may still be miscompiled.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.files import decode, encode, write_atomically
from harness.runner.lit_adapter.test import LitTest

FOLDER = ".harness"  # beside the lit.cfg.py of a suite that calls our `configure`
TIMES = ".lit_test_times.txt"
_GATE = "gate:"
_INSTANT = 1e-6  # seconds, as zero has no sign


class LastRun(NamedTuple):
    seconds: float
    has_failed: bool  # in lit
    has_problem: bool  # in any stage of the gate


def make_folder(folder: Path) -> None:
    with suppress(FileExistsError):  # another worker may have been first
        folder.mkdir()
        (folder / ".gitignore").write_text("*\n")


def failed_last(tests: Sequence[LitTest]) -> list[LitTest]:
    times = {file: _read(file) for file in set(map(_file, tests))}

    def has_failed(test: LitTest) -> bool:
        return any(times[_file(test)].get(each + _key(test), 0) < 0 for each in ("", _GATE))

    return list(filter(has_failed, tests))


def remember(runs: Iterable[tuple[LitTest, LastRun]]) -> None:
    """A suite in which nothing has ever failed gets no file."""
    by_file = defaultdict[Path, dict[str, LastRun]](dict)
    for test, run in runs:
        by_file[_file(test)][_key(test)] = run
    for file, own in by_file.items():
        if not (file.exists() or any(run.has_problem for run in own.values())):
            continue
        times = _read(file, skips_damage=True)
        for key, run in own.items():
            times[key] = max(run.seconds, _INSTANT) * (-1 if run.has_failed else 1)
            times.pop(_GATE + key, None)
            times |= {_GATE + key: -_INSTANT} if run.has_problem else {}
        if file.parent.name == FOLDER:
            make_folder(file.parent)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, encode("".join(f"{time:e} {key}\n" for key, time in times.items())))


def _file(test: LitTest) -> Path:
    root, setup = test.inner.suite.exec_root, test.setup
    return Path(setup.memory if setup and setup.exec_root == root else root, TIMES)


def _key(test: LitTest) -> str:
    # lit can read neither a line break nor a byte that is not UTF-8.
    return encode("/".join(test.inner.path_in_suite)).decode(errors="replace").replace("\n", " ")


def _read(file: Path, skips_damage: bool = False) -> dict[str, float]:
    """lit damages the file itself, if the name of a test has a line break."""
    times = {}
    for line in decode(file.read_bytes()).split("\n")[:-1] if file.exists() else []:
        try:
            time, key = line.split(" ", 1)
            times[key] = float(time)
        except ValueError:
            if not skips_damage:
                raise Error("this record of lit's is damaged; delete it", str(file)) from None
    return times
