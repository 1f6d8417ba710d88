"""What the commands that work on test files share: their options, and their way of printing."""

from __future__ import annotations

import sys
from typing import TextIO

from harness.commands.options import Arguments, Option
from harness.errors import Error
from harness.files import encode
from harness.suite.processes import DEFAULT_TIMEOUT, Launcher
from harness.suite.testfile import COMPILERS
from harness.suite.tools import Tools, program

JOBS = Option("jobs", "How many files to work on at once (one for each core)", "N", alias="j")
TIMEOUT = Option("timeout", f"Seconds after which a tool has failed ({DEFAULT_TIMEOUT})", "N")
PARAMETER = Option("D", "A parameter for lit.cfg.py", "NAME=VALUE", joined=True)
TOOL_OPTIONS = [
    Option("opt-binary", "Use this opt instead of ours", "PROGRAM"),
    Option("llc-binary", "Use this llc instead of ours", "PROGRAM"),
    Option("disable-rule", "Switch rules of our backend off", "A,B"),
    TIMEOUT,
    JOBS,
]


def tools_from(arguments: Arguments) -> Tools:
    programs = {
        name: program(text) for name in COMPILERS if (text := arguments.value(f"{name}-binary"))
    }
    rules = tuple(arguments.items("disable-rule"))
    if rules:
        from harness.backend import all_rules
        from harness.backend.rules import resolve

        if programs:
            raise Error("--disable-rule is for our backend, so it cannot go with another binary")
        all_rules()
        resolve(rules)
    return Tools(programs, rules, launcher_from(arguments))


def lit_parameters(arguments: Arguments) -> dict[str, str]:
    return dict(text.partition("=")[::2] for text in arguments.given["D"])


def launcher_from(arguments: Arguments) -> Launcher:
    return Launcher(int(arguments.value("timeout", str(DEFAULT_TIMEOUT))) or None)


def jobs_from(arguments: Arguments) -> int:
    return int(arguments.value("jobs", "0"))


def show(text: str, stream: TextIO | None = None) -> None:
    """Print text that may hold any bytes of the user's."""
    stream = stream or sys.stdout
    stream.flush()
    stream.buffer.write(encode(text))
    stream.buffer.flush()
