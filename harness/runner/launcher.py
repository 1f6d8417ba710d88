"""Runs one program to its end."""

from __future__ import annotations

import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from harness.runner import streams, warm

DEFAULT_TIMEOUT = 120
NOT_FOUND = 127  # the status that a shell gives
TIMED_OUT = b"timed out\n"
_CRASH_REPORTS = ("Traceback (most recent call last)", "PLEASE submit a bug report", "Stack dump:")
_SIGNALLED = 128  # a shell adds this to the signal's number


def is_crash(status: int, output: str) -> bool:
    return not 0 <= status <= _SIGNALLED or any(text in output for text in _CRASH_REPORTS)


class Finished(NamedTuple):
    status: int  # negative for a signal
    stdout: bytes = b""
    stderr: bytes = b""


@dataclass(frozen=True)
class Launcher:
    spawn: bool = False  # never fork
    cwd: str | None = None
    environment: Mapping[str, str] | None = None
    timeout: float | None = None

    def run(
        self, words: Sequence[str], stdin: bytes | None, merges: bool = False, output_file: str = ""
    ) -> Finished:
        """Without `stdin`, it reads ours. If it `merges`, its errors go to standard output."""
        start = subprocess.Popen if self.spawn else warm.start
        try:
            process = start(
                words,
                stdin=None if stdin is None else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merges else subprocess.PIPE,
                cwd=self.cwd,
                env=self.environment,
            )
        except OSError as error:
            return Finished(NOT_FOUND, stderr=f"{words[0]!r}: {error.strerror}\n".encode())
        with process:
            try:
                stdout, stderr = streams.communicate(process, stdin, self.timeout, output_file)
            except (subprocess.TimeoutExpired, streams.TooMuchOutput) as cause:
                from harness.runner.lifetime import kill_tree

                kill_tree(process.pid)
                is_endless = isinstance(cause, streams.TooMuchOutput)
                return Finished(-signal.SIGKILL, b"", streams.TOO_MUCH if is_endless else TIMED_OUT)
        return Finished(process.returncode, stdout, stderr)
