"""What the commands that work on test files share: their options, and their way of printing."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TextIO

from harness.errors import Error
from harness.files import encode
from harness.options import Arguments, Option
from harness.suite.processes import DEFAULT_TIMEOUT, Launcher
from harness.suite.testfile import COMPILERS
from harness.suite.tools import Tools, program

JOBS = Option("jobs", "How many files to work on at once (one for each core)", "N", alias="j")
TIMEOUT = Option("timeout", f"Seconds after which a tool has failed ({DEFAULT_TIMEOUT})", "N")
PARAMETER = Option("D", "A parameter for lit.cfg.py", "NAME=VALUE", joined=True)
BINARIES = [
    Option(f"{name}-binary", f"Use this {name} instead of ours", "PROGRAM") for name in COMPILERS
]
TOOL_OPTIONS = [
    *BINARIES,
    Option("disable-rule", "Switch rules of our backend off", "A,B"),
    TIMEOUT,
    JOBS,
]


def default_paths() -> list[str]:
    return ["tests" if Path("tests").is_dir() else "."]


def programs_from(arguments: Arguments, side: str = "") -> dict[str, list[str]]:
    texts = {name: arguments.value(f"{side}{name}-binary") for name in COMPILERS}
    return {name: program(text) for name, text in texts.items() if text}


def tools_from(arguments: Arguments) -> Tools:
    programs = programs_from(arguments)
    rules = tuple(arguments.items("disable-rule"))
    if rules:
        from harness.backend import all_rules
        from harness.backend.rules import resolve

        if programs:
            raise Error("--disable-rule is for our backend, so it cannot go with another binary")
        all_rules()
        resolve(rules)
    return Tools(programs, rules, launcher_from(arguments))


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
