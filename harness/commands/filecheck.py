"""usage: harness filecheck [OPTION...] CHECK-FILE

Check the text on standard input against the directives in CHECK-FILE, as LLVM's FileCheck does.
Exits with 0 if it matches, 1 if it does not, and 2 if the checks themselves are at fault.
Options are also read from the environment variable FILECHECK_OPTS.
"""

from __future__ import annotations

import os
import sys

from harness.check.run import MISMATCH, PASSED, CheckFile, status_of
from harness.check.settings import Settings
from harness.check.source import CheckError, Message
from harness.commands.options import Arguments, Option, parse
from harness.errors import Error

# Where one of these is given twice, the value that comes first here wins.
_DUMP_WHEN = ("help", "always", "fail", "never")
_DUMP_LINES = ("all", "annotation-full", "annotation", "error")
_DEFAULT_CONTEXT = 5
_SWITCHES = {
    "allow-deprecated-dag-overlap": "Let the matches of a CHECK-DAG group overlap",
    "allow-empty": "Accept an empty input",
    "allow-unused-prefixes": "Accept a prefix that no directive has",
    "enable-var-scope": "Forget variables at each CHECK-LABEL, unless their names start with $",
    "ignore-case": "Match without regard to case",
    "match-full-lines": "Make every pattern but those of CHECK-NOT cover a whole line",
    "strict-whitespace": "Tell tabs from spaces, and one blank from several",
}
OPTIONS = [
    Option("input-file", "Check this file instead of standard input", "FILE"),
    Option("check-prefix", "A prefix of the directives, instead of CHECK; repeatable", "PREFIX"),
    Option("check-prefixes", "Several of them", "A,B"),
    Option("comment-prefixes", "The prefixes that hide a line, instead of COM and RUN", "A,B"),
    Option("D", "Define a variable: -DNAME=TEXT or -D#NAME=EXPRESSION", "DEFINITION", joined=True),
    Option("implicit-check-not", "Exclude a pattern wherever no directive matches", "PATTERN"),
    *(Option(name, summary) for name, summary in _SWITCHES.items()),
    Option("diff", "Show each failing block as a diff; the dump is then off unless asked for"),
    Option("lint", "Fail on lines that look like directives but would be ignored"),
    Option("dump-input", "When to print the annotated input (fail)", choices=_DUMP_WHEN),
    Option(
        "dump-input-filter", "Which lines to print (error; with always, all)", choices=_DUMP_LINES
    ),
    Option("dump-input-context", f"Lines to print around those ({_DEFAULT_CONTEXT})", "N"),
    Option("v", "Also report the matches that were wanted"),
    Option("vv", "Also report discarded matches, and patterns that were rightly absent"),
    Option("color", "Use colour, or with =0 do not; by default a terminal gets it"),
]


def main(words: list[str]) -> int:
    if preset := os.environ.get("FILECHECK_OPTS"):
        import shlex

        words = [*shlex.split(preset), *words]
    arguments = parse(__doc__, OPTIONS, [_as_bytes(word) for word in words])
    if len(arguments.positional) > 1:
        raise Error(f"expected one check file, but got {len(arguments.positional)}")
    when = _first_given(arguments, "dump-input", _DUMP_WHEN)
    if when == "help":
        from harness.check.dump import HELP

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
    settings = _settings(arguments)
    settings.dumps_input = when != "never"
    checks = _read_checks(arguments, settings)
    name, text = _read("input", arguments.value("input-file", "-"))
    if not text and not settings.allow_empty:
        command = " ".join(map(_as_bytes, sys.argv))
        complaint = f"FileCheck error: '{name}' is empty.\nFileCheck command line:  {command}"
        raise CheckError(Message("", complaint))

    matcher = checks.match(name, text)
    if matcher.failures and arguments.flag("diff"):
        from harness.check.diff import diff

        # It comes first, because lit shows only the start of a long report.
        _print(diff(matcher, checks.source.name, colour), "\n")
    _print(*(message.render(colour) for message in matcher.report.messages))
    if when == "always" or (when == "fail" and matcher.failures):
        from harness.check.dump import dump

        lines = _first_given(arguments, "dump-input-filter", _DUMP_LINES)
        lines = lines or ("all" if when == "always" else "error")
        context = max(map(int, arguments.given["dump-input-context"]), default=_DEFAULT_CONTEXT)
        _print(dump(checks.source, matcher.report, lines, context, colour))
    return MISMATCH if matcher.failures else PASSED


def _read_checks(arguments: Arguments, settings: Settings) -> CheckFile:
    if not arguments.positional:
        raise CheckError(Message("", "<check-file> not specified"))
    name, text = _read("check", arguments.positional[0])
    if not arguments.flag("lint"):
        return CheckFile(name, text, settings)
    from harness.check.lint import read_with_lint

    return read_with_lint(name, text, settings)


def _settings(arguments: Arguments) -> Settings:
    def split(name: str) -> list[str]:
        return [item for value in arguments.given[name] for item in value.split(",")]

    settings = Settings()
    settings.check_prefixes = arguments.given["check-prefix"] + split("check-prefixes")
    settings.comment_prefixes = split("comment-prefixes")
    settings.defines = arguments.given["D"]
    settings.implicit_check_not = arguments.given["implicit-check-not"]
    settings.verbosity = 2 if arguments.flag("vv") else int(arguments.flag("v"))
    for name in _SWITCHES:
        setattr(settings, name.replace("-", "_"), arguments.flag(name))
    return settings


def _first_given(arguments: Arguments, name: str, choices: tuple[str, ...]) -> str:
    return min(arguments.given[name], key=choices.index, default="")


def _as_bytes(word: str) -> str:
    return os.fsencode(word).decode("latin-1")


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
