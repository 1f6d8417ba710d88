"""One recorded call of a compiler or a checker, and making it again with a change."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from harness.files import decode
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.runner.launcher import DEFAULT_TIMEOUT, Finished, Launcher
from harness.runner.tools import is_ours

TRACE_RULES = "--trace-rules"
FIRING = re.compile(rb"^rule (\w+) fired in @(.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Duty:
    """What the recorder is to do at one site."""

    name: str
    program: tuple[str, ...]
    spawn: bool
    runs: bool  # a checker that does not run only notes its input, and ends as the line expects
    is_negated: bool
    output: bytes | None  # to hand in, in place of running a compiler
    patience: float | None = None  # seconds


@dataclass(frozen=True)
class Call:
    site: int
    program: tuple[str, ...]
    command: Command  # with the tool's usual name in place of the program
    launcher: Launcher  # has its folder and its environment
    status: int = 0
    complaint: bytes = b""  # what it printed, if it failed
    input: bytes | None = None  # None if we could not tell what it read

    @property
    def preset(self) -> str:
        """The options that FileCheck takes from its environment."""
        return (self.launcher.environment or {}).get("FILECHECK_OPTS", "")

    def _again(
        self, arguments: Sequence[str], stdin: bytes, timeout: float = DEFAULT_TIMEOUT
    ) -> Finished:
        cwd = self.launcher.cwd if os.path.isdir(self.launcher.cwd or "") else None
        launcher = replace(self.launcher, cwd=cwd, timeout=timeout)
        return launcher.run([*self.program, *arguments], stdin)


@dataclass(frozen=True)
class CompilerCall(Call):
    source: str | None = None  # the operand that names its input
    output: bytes | None = None  # its code, as text or bitcode
    is_given: bool = False  # the output was handed in, and no compiler ran
    # If they were traced: the rules that fired in each function, in the order of first firing.
    fired: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def is_ours(self) -> bool:
        return is_ours(self.program) and not self.is_given

    @property
    def options(self) -> Command:
        """With those of the program, as in `tools={"llc": "llc -mcpu=fiji"}`, and no files."""
        own = self.command.as_filter(self.source)
        return Command((self.command.program, *self.program[1:], *own))

    def again(
        self,
        without: Sequence[str] = (),
        source: bytes | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> CompilerCall:
        """As a filter that touches no file, perhaps with rules off or with another input."""
        source = self.input if source is None else source
        arguments = [
            *self.command.as_filter(self.source),
            *(f"--disable-rule={r}" for r in without),
        ]
        if self.is_ours:
            arguments.append(TRACE_RULES)
        status, stdout, stderr = self._again(arguments, source or b"", timeout)
        output, complaint = (None, FIRING.sub(b"", stderr)) if status else (stdout, b"")
        return replace(
            self,
            status=status,
            complaint=complaint,
            input=source,
            output=output,
            fired=firings(stderr),
        )


@dataclass(frozen=True)
class CheckerCall(Call):
    checks: bytes | None = None  # the text of its check file

    def again(self, check_file: str, prefixes: Sequence[str]) -> Finished:
        """On the same input, with other checks."""
        operand = next(iter(self.command.operands), None)
        options = self.command.without(operand, "input-file", "check-prefix", "check-prefixes")
        arguments = [*options, f"--check-prefixes={','.join(prefixes)}", check_file]
        return self._again(arguments, self.input or b"")


def firings(stderr: bytes) -> dict[str, list[str]]:
    fired: dict[str, list[str]] = {}
    for rule, function in dict.fromkeys(FIRING.findall(stderr)):
        fired.setdefault(unquote(decode(function)), []).append(decode(rule))
    return fired
