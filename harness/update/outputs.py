"""What each checker was given when the test ran, and in which dialect."""

from __future__ import annotations

import re
import shlex
from typing import NamedTuple

from harness.dialects import DIALECTS, OWN_SCRIPT, Dialect, dialect_of
from harness.dialects.format import CheckFormat
from harness.errors import Error
from harness.files import decode
from harness.runner.calls import CheckerCall
from harness.runner.command import Command
from harness.runner.launcher import is_crash
from harness.runner.script import RunLine, Script
from harness.runner.transcript import Transcript

_TARGET_OPTIONS = ("march", "mtriple", "triple", "target")


class Owned(NamedTuple):
    """A call of a checker whose directives are generated."""

    run: RunLine
    checker: Command
    compilers: tuple[Command, ...]  # whose code it checks, in their order; none for other output
    part: str  # the one that `split-file` makes its check file; empty for the whole test


class Checked(NamedTuple):
    owned: Owned
    call: CheckerCall
    output: str
    dialect: Dialect
    architecture: str
    prefixes: list[str]

    @property
    def run(self) -> RunLine:
        return self.owned.run

    @property
    def words(self) -> list[str]:
        """Of the programs that made the output, to name a new prefix after."""
        makers = self.owned.compilers or [c for c in self.run.commands if c != self.owned.checker]
        return [word for command in makers for word in command.words if "/" not in word]

    @property
    def is_ours_alone(self) -> bool:
        """No script of LLVM's would write these checks. They cover all of the output."""
        return not self.owned.compilers or self.dialect.script == OWN_SCRIPT

    @property
    def is_exact(self) -> bool:
        return self.has_option("strict-whitespace") and self.has_option("match-full-lines")

    def has_option(self, name: str) -> bool:
        return Command((*self.call.command.words, *shlex.split(self.call.preset))).switch(name)


def checked_by(transcript: Transcript, owned: Owned, format_: CheckFormat) -> Checked:
    script = transcript.script
    for command in (*owned.compilers, owned.checker):
        if command.site is not None and (failure := transcript.failure_at(command.site)):
            raise failure
    # We cannot tell which lines another program's output depends on.
    if not owned.compilers and (failure := transcript.failure_before(owned.run.number)):
        raise failure
    place = script.file.place(owned.run.number)
    calls = [call for call in transcript.checkers if call.site == owned.checker.site]
    if len(calls) != 1 or calls[0].input is None:
        raise Error("FileCheck does not get exactly one input on this RUN line", place)
    if b"\0" in calls[0].input:
        is_opt = owned.compilers and owned.compilers[-1].program == "opt"
        raise Error(f"this RUN line prints no text{'; does it lack -S?' if is_opt else ''}", place)
    output = decode(calls[0].input).replace("\r\n", "\n")
    is_negated = any(command.is_negated for command in owned.run.commands)
    if is_negated and is_crash(0, output) and "--crash" not in owned.run.plain:
        raise Error("a program crashes on this RUN line", place, output.rstrip())
    dialect = DIALECTS.get(format_.value("dialect")) or dialect_of(output)
    architecture = _architecture(script, owned)
    return Checked(owned, calls[0], output, dialect, architecture, owned.checker.prefixes)


def _architecture(script: Script, owned: Owned) -> str:
    commands = [*reversed(owned.compilers or owned.run.commands)]
    # To a C compiler, -march names a processor.
    options = _TARGET_OPTIONS if owned.compilers else _TARGET_OPTIONS[1:]
    named = [command.option(name) for command in commands for name in options]
    named += re.findall(r'^\s*target triple\s*=\s*"(.*)"', script.file.text, re.MULTILINE)
    return next(filter(None, named), "").partition("-")[0]
