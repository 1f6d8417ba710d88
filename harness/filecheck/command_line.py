"""FileCheck's options, for the command and for those who read a RUN line's call of it."""

from __future__ import annotations

import os

from harness.errors import Error
from harness.filecheck.settings import Settings
from harness.options import Arguments, Option, parse, with_response_files

# Where one of these is given twice, the value that comes first here wins.
DUMP_WHEN = ("help", "always", "fail", "never")
DUMP_LINES = ("all", "annotation-full", "annotation", "error")
DEFAULT_CONTEXT = 5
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
    Option("dump-input", "When to print the annotated input (fail)", choices=DUMP_WHEN),
    Option(
        "dump-input-filter", "Which lines to print (error; with always, all)", choices=DUMP_LINES
    ),
    Option("dump-input-context", f"Lines to print around those ({DEFAULT_CONTEXT})", "N"),
    Option("v", "Also report the matches that were wanted"),
    Option("vv", "Also report discarded matches, and patterns that were rightly absent"),
    Option("color", "Use colour, or with =0 do not; by default a terminal gets it"),
]


def read_arguments(usage: str, words: list[str], preset: str = "") -> Arguments:
    """`preset` is the value of FILECHECK_OPTS."""
    if preset:
        import shlex

        try:
            words = [*shlex.split(preset), *words]
        except ValueError as error:
            raise Error(f"in FILECHECK_OPTS: {error}") from None
    return parse(usage, OPTIONS, [as_bytes(word) for word in with_response_files(words)])


def settings_from(arguments: Arguments) -> Settings:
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


def as_bytes(word: str) -> str:
    return os.fsencode(word).decode("latin-1")
