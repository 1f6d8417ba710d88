"""Starts our own tools by forking this process, which has them loaded, instead of Python anew.

`subprocess` sets up the child's streams and folder as for any program. Where it would then execute
one, the child becomes our tool. So nothing that starts or waits for it can tell the difference.
"""

from __future__ import annotations

import faulthandler
import gc
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from harness.runner.tools import HARNESS, PYTHON

_TOOLS = ("opt", "llc", "filecheck")


def start(words: Sequence[str], **options: Any) -> subprocess.Popen[Any]:
    """Takes what `subprocess.Popen` does."""
    if hasattr(os, "fork") and (entry := load(words)):
        arguments = words[len(PYTHON) + 1 :]
        options["preexec_fn"] = partial(_become, entry, arguments, options.get("env"))
    return subprocess.Popen(words, **options)


def run_here(words: Sequence[str], stdin: bytes | None, merges: bool) -> tuple[int, bytes, bytes]:
    """One of our tools, for a process that does nothing else, and so need not be kept clean."""
    from harness import cli

    name, *arguments = words[len(HARNESS) :]
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        files = {1: output, 2: output if merges else errors}
        if stdin is not None:
            given.write(stdin)
            given.seek(0)
            files[0] = given
        own = {number: os.dup(number) for number in files}
        for number, file in files.items():
            os.dup2(file.fileno(), number)
        try:
            status = cli.run(name, arguments)
        except SystemExit as stop:
            status = int(stop.code or 0)
        sys.stdout.flush()
        sys.stderr.flush()
        for number, descriptor in own.items():
            os.dup2(descriptor, number)
            os.close(descriptor)
        output.seek(0)
        errors.seek(0)
        status = -signal.SIGABRT if status == cli.INTERNAL_ERROR else status
        return status, output.read(), errors.read()


def load(words: Sequence[str]) -> Any:
    """The function that is this command, if it is ours. Every later child finds it loaded."""
    if tuple(words[: len(PYTHON)]) != PYTHON:
        return None
    match words[len(PYTHON) :]:
        case ["harness", tool, *_] if tool in _TOOLS:
            import_module(f"harness.commands.{tool}")
            return import_module("harness.cli").script
        case [module, *_] if module.startswith("harness.runner."):
            return import_module(module).script
    return None


def _become(entry: Any, arguments: Sequence[str], environment: Mapping[str, str] | None) -> None:
    """Be what a fresh `python -m` would be, and never return."""
    status = 1
    try:
        gc.disable()  # a collection would touch, and so copy, all of the parent's pages
        faulthandler.disable()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        # Among these is the pipe by whose closing `subprocess` learns that we have started.
        for descriptor in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                if descriptor > 2:
                    os.close(descriptor)
        if environment is not None:
            os.environ.clear()
            os.environ.update(environment)
        sys.argv = [str(Path(__file__).parents[1] / "__main__.py"), *arguments]
        parents = sys.stdin, sys.stdout, sys.stderr  # noqa: F841  (freed, they would be flushed)
        with (
            open(0, encoding="utf-8") as sys.stdin,
            open(1, "w", encoding="utf-8") as sys.stdout,
            open(2, "w", encoding="utf-8", errors="backslashreplace", buffering=1) as sys.stderr,
        ):
            try:
                status = entry()
            except SystemExit as stop:
                status = int(stop.code or 0)
            except Exception:
                traceback.print_exc()
    finally:
        os._exit(status)
