"""Where lit 18 and lit 23 differ. PyPI has none between them."""

from __future__ import annotations

import inspect
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

import lit
from lit import TestRunner
from lit.LitConfig import LitConfig

from harness.runner.tools import Tools

_KNOWN = (18, 23)


def is_known() -> bool:
    return lit.__versioninfo__[0] in _KNOWN


class Parameters(dict[str, Any]):
    """The -D parameters, which note the ones that no configuration has asked for."""

    def __init__(self, given: Mapping[str, str]) -> None:
        super().__init__(given)
        self.unread = set(given)

    def __getitem__(self, name: str) -> Any:
        self.unread.discard(name)
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        self.unread.discard(name)
        return super().get(name, default)

    def __contains__(self, name: object) -> bool:
        self.unread -= {name}
        return super().__contains__(name)


class LibraryConfig(LitConfig):  # type: ignore[misc]
    """lit's settings when it is one of our commands that runs the tests."""

    # A configuration for lit 18 sets this, which lit 23's own class refuses.
    maxIndividualTestTime: int | None = None

    def __init__(self, parameters: Mapping[str, str], asked: Tools, only_reads: bool) -> None:
        off = dict.fromkeys(("useValgrind", "valgrindLeakCheck", "noExecute", "debug"), False)
        is_old = "quiet" in inspect.signature(LitConfig.__init__).parameters
        super().__init__(
            progname="harness",
            path=[],
            valgrindArgs=[],
            isWindows=os.name == "nt",
            order="lexical",
            params=parameters,
            **off,
            **({"quiet": True} if is_old else {"diagnostic_level": "warning"}),
        )
        self.asked = asked
        self.only_reads = only_reads  # then the suite's programs need not be built
        self.params = Parameters(parameters)
        self.failure: BaseException | str | None = None  # why a configuration did not load

    def fatal(self, message: str) -> NoReturn:
        is_exception = message.startswith("unable to parse config file")
        self.failure = sys.exception() if is_exception else message
        raise SystemExit(2)


def as_substitution(text: str) -> str:
    """The value that lit turns into this text. lit 18 reads escapes in it, unless on Windows."""
    (probe,) = TestRunner.applySubstitutions(["a"], [("a", r"\\")])
    text = text.replace("%", "%%")
    return text if probe == r"\\" else text.replace("\\", r"\\")


def with_files_read(line: str) -> str:
    """`%{readfile:}` as an external shell needs it. lit 18 has no such substitution."""
    return str(getattr(TestRunner, "_expandLateSubstitutionsExternal", str)(line))


def time_limit(config: Any, lit_config: Any) -> int:
    """In seconds, or 0. lit 18 has one for the whole run, and lit 23 one for each suite."""
    return getattr(config, "maxIndividualTestTime", 0) or lit_config.maxIndividualTestTime or 0


def execute(command: Any, shell: Any, results: list[Any], seconds: float) -> tuple[int, Any]:
    """The status of a parsed line, and whether it timed out."""
    try:
        with no_timer_left():
            status, timeout = TestRunner.executeShCmd(command, shell, results, seconds)
    except TestRunner.InternalShellError as error:  # lit 23 does this itself
        results.append(TestRunner.ShellCommandResult(error.command, "", error.message, 127, False))
        return 127, None
    return status, timeout


@contextmanager
def no_timer_left() -> Iterator[None]:
    """After an exception in lit's shell, its timer would keep us alive until it rings."""
    earlier = set(threading.enumerate())
    try:
        yield
    finally:
        for thread in set(threading.enumerate()) - earlier:
            if isinstance(thread, threading.Timer):
                thread.cancel()
