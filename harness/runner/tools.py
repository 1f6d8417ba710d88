"""Which programs the names in RUN lines stand for."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import Error
from harness.runner.command import CHECKER, COMPILERS

# Going through our own interpreter makes PATH irrelevant; -P keeps the current folder out of the
# module path.
PYTHON = (sys.executable, "-P", "-m")
HARNESS = (*PYTHON, "harness")
_OURS = {
    **{name: (*HARNESS, name) for name in COMPILERS},
    CHECKER: (*HARNESS, "filecheck", "--diff"),
    "split-file": (*PYTHON, "harness.runner.split_file"),
}


@dataclass(frozen=True)
class Tools:
    """Ours, unless the suite or the command line has another program for a name."""

    programs: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the suite's
    overrides: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the command line's
    disabled_rules: tuple[str, ...] = ()
    spawn: bool = False  # never fork ours from a warm process

    @property
    def names(self) -> list[str]:
        return list({**_OURS, **self.programs})

    @property
    def has_our_backend(self) -> bool:
        return {*self.programs, *self.overrides}.isdisjoint(COMPILERS)

    def command(self, name: str, written: str = "") -> list[str]:
        """`written` is the program that a RUN line names without the help of our substitutions."""
        if written and name not in self.overrides:
            return [written]
        if chosen := self.overrides.get(name) or self.programs.get(name):
            return list(chosen)
        rules = self.disabled_rules if name in COMPILERS else ()
        return [*_OURS[name], *(f"--disable-rule={rule}" for rule in rules)]

    def under(self, asked: Tools) -> Tools:
        """The suite's tools, changed as a command line asks."""
        rules = (*self.disabled_rules, *asked.disabled_rules)
        return replace(self, overrides={**self.overrides, **asked.overrides}, disabled_rules=rules)

    @property
    def options(self) -> list[str]:
        """How to ask a command for these changes to a suite's tools."""
        binaries = (
            f"--{name}-binary={shlex.join(words)}" for name, words in self.overrides.items()
        )
        return [*binaries, *(f"--disable-rule={rule}" for rule in self.disabled_rules)]


def is_ours(words: Sequence[str]) -> bool:
    return tuple(words[: len(HARNESS)]) == HARNESS


def program(text: str) -> list[str]:
    """A program that the user named, which may come with arguments. Tests run in other folders."""
    words = [text] if shutil.which(text) else shlex.split(text)
    if not words or not (found := shutil.which(words[0])):
        raise Error(f"there is no program '{text}'")
    arguments = (os.path.abspath(word) if os.path.isfile(word) else word for word in words[1:])
    return [str(Path(found).absolute()), *arguments]
