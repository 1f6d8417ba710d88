"""Running one command: as a process of its own, or in a child forked from this warm one."""

from __future__ import annotations

import faulthandler
import gc
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO

import psutil

from harness.files import decode
from harness.ir.tokens import unquote

# Going through our own interpreter makes PATH irrelevant; -P keeps the current folder out of the
# module path.
PYTHON = (sys.executable, "-P", "-m")
HARNESS = (*PYTHON, "harness")
DEFAULT_TIMEOUT = 120

_FIRING = re.compile(rb"^rule (\w+) fired in @(.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Finished:
    status: int  # negative for a signal
    stdout: bytes
    stderr: bytes
    timed_out: bool = False
    consumed: int = 0  # how much of its input it read
    firings: tuple[tuple[str, str], ...] = ()  # of rules, each with its function


@dataclass(frozen=True)
class Launcher:
    timeout: float | None = DEFAULT_TIMEOUT
    spawn: bool = False  # never fork
    cwd: str | None = None
    environment: Mapping[str, str] | None = None
    on_start: Callable[[int], None] | None = None  # hears each process's id
    traces_rules: bool = False  # asks our compilers for their firings
    memory: dict[object, Finished] | None = None  # what has run already, and need not again
    recalls: bool = True  # without this it only fills the memory, because files may be changing

    def run(self, words: Sequence[str], stdin: bytes = b"", merge_stderr: bool = False) -> Finished:
        is_compiler = our_arguments(words)[:1] in (["opt"], ["llc"])
        traces = self.traces_rules and is_compiler and not merge_stderr
        memory, call = self.memory, (tuple(words), stdin, merge_stderr, traces)
        if self.recalls and memory is not None and call in memory:
            return memory[call]
        run = partial(self._run, [*words, *["--trace-rules"] * traces], stdin, merge_stderr)
        # A compiler forks once more to survive LLVM's reader. A child of ours can do without that,
        # until it turns out to be needed.
        finished = run(is_careful=False)
        if is_compiler and finished.status in (-signal.SIGABRT, -signal.SIGSEGV):
            finished = run(is_careful=True)
        if traces:
            found = _FIRING.findall(finished.stderr)
            firings = tuple((decode(rule), unquote(decode(name))) for rule, name in found)
            is_wanted = any(word.lstrip("-") == "trace-rules" for word in words)
            stderr = finished.stderr if is_wanted else _FIRING.sub(b"", finished.stderr)
            finished = replace(finished, stderr=stderr, firings=firings)
        if memory is not None:
            memory[call] = finished
        return finished

    def _run(
        self, words: Sequence[str], stdin: bytes, merge_stderr: bool, is_careful: bool
    ) -> Finished:
        # Files instead of pipes: nothing can block, whoever writes how much.
        with ExitStack() as stack:
            streams = [stack.enter_context(_scratch_file()) for _ in range(3)]
            streams[0].write(stdin)
            streams[0].seek(0)
            used = [*streams[:2], streams[1 if merge_stderr else 2]]
            if our_arguments(words) and not self.spawn and hasattr(os, "fork"):
                status = self._fork(our_arguments(words), used, is_careful)
            else:
                status = self._spawn(words, used)
            consumed = os.lseek(streams[0].fileno(), 0, os.SEEK_CUR)
            stdout, stderr = [stream.read() for stream in streams[1:] if stream.seek(0) == 0]
        timed_out = status is None
        return Finished(
            -signal.SIGTERM if status is None else status, stdout, stderr, timed_out, consumed
        )

    def _spawn(self, words: Sequence[str], streams: Sequence[IO[bytes]]) -> int | None:
        stdin, stdout, stderr = streams
        with subprocess.Popen(
            words, stdin=stdin, stdout=stdout, stderr=stderr, cwd=self.cwd, env=self.environment
        ) as process:
            try:
                if self.on_start:
                    self.on_start(process.pid)
                return process.wait(self.timeout)
            except subprocess.TimeoutExpired:
                return None
            finally:
                if process.poll() is None:
                    _kill_tree(process.pid)

    def _fork(
        self, arguments: list[str], streams: Sequence[IO[bytes]], is_careful: bool
    ) -> int | None:
        import_module(f"harness.commands.{arguments[0]}")  # so that the next child finds it loaded
        # The pipe reads as closed once the child has ended, however it does.
        ended, alive = os.pipe()
        child = os.fork()
        if not child:
            try:
                faulthandler.disable()
                if reader := sys.modules.get("harness.ir.llvm"):
                    vars(reader)["parses_apart"] = is_careful
                os._exit(self._in_child(arguments, streams))
            finally:
                os._exit(1)
        os.close(alive)
        has_ended = False
        try:
            if self.on_start:
                self.on_start(child)
            has_ended = bool(select.select([ended], [], [], self.timeout)[0])
        finally:
            os.close(ended)
            if not has_ended:
                _kill_tree(child)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return status if has_ended else None

    def _in_child(self, arguments: list[str], streams: Sequence[IO[bytes]]) -> int:
        """Become what a fresh `python -m harness` would be."""
        gc.disable()  # a collection would touch, and so copy, all of the parent's pages
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.argv = [str(Path(__file__).parents[1] / "__main__.py"), *arguments]
        for number, stream in enumerate(streams):
            os.dup2(stream.fileno(), number)
        with (
            open(0, encoding="utf-8") as sys.stdin,
            open(1, "w", encoding="utf-8") as sys.stdout,
            open(2, "w", encoding="utf-8", errors="backslashreplace", buffering=1) as sys.stderr,
        ):
            try:
                os.chdir(self.cwd or ".")
                if self.environment is not None:
                    os.environ.clear()
                    os.environ.update(self.environment)
                return int(import_module("harness.cli").main(arguments))
            except SystemExit as stop:
                return int(stop.code or 0)
            except Exception:
                traceback.print_exc()
                return 1


def _scratch_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("stream"), "w+b")
    return tempfile.TemporaryFile()


def our_arguments(words: Sequence[str]) -> list[str]:
    """The subcommand and its arguments, if the command is `harness`."""
    return list(words[len(HARNESS) :]) if tuple(words[: len(HARNESS)]) == HARNESS else []


def kill_children() -> None:
    for child in psutil.Process().children():
        _kill_tree(child.pid)


def _kill_tree(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (*root.children(recursive=True), root):
            with suppress(psutil.NoSuchProcess):
                process.kill()
