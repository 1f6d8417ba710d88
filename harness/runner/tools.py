"""Which programs the names in RUN lines stand for."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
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
    aliases: Mapping[str, str] = field(default_factory=dict)  # the usual name for each other one
    named: Mapping[str, str] = field(default_factory=dict)  # those that run a compiler's output

    @property
    def names(self) -> list[str]:
        return list({**_OURS, **self.programs})

    @property
    def has_our_backend(self) -> bool:
        return {*self.programs, *self.overrides}.isdisjoint(COMPILERS)

    def command(self, name: str, written: str = "") -> list[str]:
        """`written` is the program that a RUN line names without the help of our substitutions."""
        if written and name not in self.overrides:
            is_mapped = written in self.aliases and written in self.programs
            return list(self.programs[written]) if is_mapped else shlex.split(written)
        if chosen := self.overrides.get(name) or self.programs.get(name):
            return list(chosen)
        rules = self.disabled_rules if name in COMPILERS else ()
        return [*_OURS[name], *(f"--disable-rule={rule}" for rule in rules)]

    def under(self, asked: Tools) -> Tools:
        """The suite's tools, changed as a command line asks."""
        rules = (*self.disabled_rules, *asked.disabled_rules)
        overrides = {**self.overrides, **asked.overrides}
        return replace(
            asked,
            programs=self.programs,
            overrides=overrides,
            disabled_rules=rules,
            spawn=self.spawn,
        )

    @property
    def options(self) -> list[str]:
        """How to ask a command for these changes to a suite's tools."""
        binaries = (
            f"--{name}-binary={shlex.join(words)}" for name, words in self.overrides.items()
        )
        return [*binaries, *(f"--disable-rule={rule}" for rule in self.disabled_rules)]


def is_ours(words: Sequence[str]) -> bool:
    return tuple(words[: len(HARNESS)]) == HARNESS


def program(text: str, folder: Path | None = None, may_be_missing: bool = False) -> list[str]:
    """A program that the user named, which may come with arguments. Tests run in other folders.

    A relative path starts in `folder` or, if it leads to nothing there, in the current one.
    """

    def located(word: str, is_fit: Callable[[str], object]) -> str:
        places = (os.path.join(start, word) for start in (folder or "", ""))
        return next((os.path.abspath(place) for place in places if is_fit(place)), "")

    def executable(word: str) -> str:
        found = located(word, shutil.which) if os.path.dirname(word) else shutil.which(word)
        return os.path.abspath(found) if found else ""

    words = [text] if executable(text) else split(text)
    if not words or not (executable(words[0]) or may_be_missing):
        is_a_file = words and located(words[0], os.path.isfile)
        hint = "; that file is not executable, so name its interpreter first" if is_a_file else ""
        raise Error(f"there is no program '{text}'{hint}")
    arguments = (located(word, os.path.isfile) or word for word in words[1:])
    return [executable(words[0]) or words[0], *arguments]


def split(text: str) -> list[str]:
    """As a shell would, but a backslash escapes only a blank or a quote, for Windows paths."""
    kept = re.sub(r"""('[^']*'|\\[\s"'])|\\""", lambda found: found[1] or "\\\\", text)
    try:
        return shlex.split(kept)
    except ValueError:
        raise Error(f"a quotation is not closed in the program '{text}'") from None
