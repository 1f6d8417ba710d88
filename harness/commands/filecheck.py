"""usage: harness filecheck [OPTION...] CHECK-FILE

Check the text on standard input against the directives in CHECK-FILE, as LLVM's FileCheck does.
Exits with 0 if it matches, 1 if it does not, and 2 if the checks themselves are at fault.
Options are also read from the environment variable FILECHECK_OPTS.
"""

from __future__ import annotations

import os
import sys

from harness.errors import Error
from harness.filecheck.command_line import (
    DEFAULT_CONTEXT,
    DUMP_LINES,
    DUMP_WHEN,
    as_bytes,
    read_arguments,
    settings_from,
)
from harness.filecheck.run import MISMATCH, PASSED, CheckFile, status_of
from harness.filecheck.settings import Settings
from harness.filecheck.source import CheckError, Message
from harness.options import Arguments


def main(words: list[str]) -> int:
    arguments = read_arguments(__doc__, words, os.environ.get("FILECHECK_OPTS", ""))
    if len(arguments.positional) > 1:
        raise Error(f"expected one check file, but got {len(arguments.positional)}")
    when = _first_given(arguments, "dump-input", DUMP_WHEN)
    if when == "help":
        from harness.filecheck.dump import HELP

        print(HELP, end="")
        return PASSED

    colour = sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb"
    colour = arguments.flag("color") if arguments.given["color"] else colour
    try:
        return _check(arguments, when or ("never" if arguments.flag("diff") else "fail"), colour)
    except CheckError as error:
        _print(*(message.render(colour) for message in error.messages))
        return status_of(error)


def _check(arguments: Arguments, when: str, colour: bool) -> int:
    settings = settings_from(arguments)
    settings.dumps_input = when != "never"
    checks = _read_checks(arguments, settings)
    name, text = _read("input", arguments.value("input-file", "-"))
    if not text and not settings.allow_empty:
        command = " ".join(map(as_bytes, sys.argv))
        complaint = f"FileCheck error: '{name}' is empty.\nFileCheck command line:  {command}"
        raise CheckError(Message("", complaint))

    matcher = checks.match(name, text)
    if matcher.failures and arguments.flag("diff"):
        from harness.filecheck.diff import diff

        # It comes first, because lit shows only the start of a long report.
        _print(diff(matcher, checks.source.name, colour), "\n")
    _print(*(message.render(colour) for message in matcher.report.messages))
    if when == "always" or (when == "fail" and matcher.failures):
        from harness.filecheck.dump import dump

        lines = _first_given(arguments, "dump-input-filter", DUMP_LINES)
        lines = lines or ("all" if when == "always" else "error")
        context = max(map(int, arguments.given["dump-input-context"]), default=DEFAULT_CONTEXT)
        _print(dump(checks.source, matcher.report, lines, context, colour))
    return MISMATCH if matcher.failures else PASSED


def _read_checks(arguments: Arguments, settings: Settings) -> CheckFile:
    if not arguments.positional:
        raise CheckError(Message("", "<check-file> not specified"))
    name, text = _read("check", arguments.positional[0])
    if not arguments.flag("lint"):
        return CheckFile(name, text, settings)
    from harness.filecheck.lint import read_with_lint

    return read_with_lint(name, text, settings)


def _first_given(arguments: Arguments, name: str, choices: tuple[str, ...]) -> str:
    return min(arguments.given[name], key=choices.index, default="")


def _read(role: str, path: str) -> tuple[str, str]:
    if path == "-":
        return "<stdin>", sys.stdin.buffer.read().decode("latin-1")
    try:
        with open(path.encode("latin-1"), "rb") as file:
            return path, file.read().decode("latin-1")
    except OSError as error:
        raise CheckError(
            Message("", f"Could not open {role} file '{path}': {error.strerror}")
        ) from None


def _print(*texts: str) -> None:
    sys.stderr.buffer.write("".join(texts).encode("latin-1"))
    sys.stderr.buffer.flush()
