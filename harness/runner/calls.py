"""One recorded call of a compiler or a checker, and making it again with a change."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile

from harness.files import decode
from harness.ir.tokens import unquote
from harness.runner import resident
from harness.runner.command import COMPILERS, Command
from harness.runner.launcher import DEFAULT_TIMEOUT, Finished, Launcher
from harness.runner.tools import is_ours

INDIRECT = -1  # the site of a call that no RUN line shows, such as one from a script
TRACE_RULES = "--trace-rules"
FIRING = re.compile(rb"^rule (\w+) fired in @(.*)\n", re.MULTILINE)
_LIST_TRIED = "--list-tried-rules"
_TRIED = re.compile(rb"^rules tried: (.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Duty:
    """What the recorder is to do at one site."""

    site: int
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
    line: int = 0  # of the RUN line, for a call that the line does not show

    @property
    def preset(self) -> str:
        """The options that FileCheck takes from its environment."""
        return (self.launcher.environment or {}).get("FILECHECK_OPTS", "")

    def _again(
        self, arguments: Sequence[str], stdin: bytes, timeout: float = DEFAULT_TIMEOUT
    ) -> Finished:
        cwd = self.launcher.cwd if os.path.isdir(self.launcher.cwd or "") else None
        launcher = replace(self.launcher, cwd=cwd, timeout=timeout)
        words = [*self.program, *arguments]
        is_our_compiler = is_ours(words) and self.command.program in COMPILERS
        finished = resident.run(launcher, words, stdin) if is_our_compiler else None
        return finished or launcher.run(words, stdin)


@dataclass(frozen=True)
class CompilerCall(Call):
    source: str | None = None  # the operand that names its input
    output: bytes | None = None  # its code, as text or bitcode
    is_given: bool = False  # the output was handed in, and no compiler ran
    has_remarks: bool = False  # it prints more than its code, which must therefore go to a file
    # If they were traced: the rules that fired in each function, in the order of first firing.
    fired: Mapping[str, Sequence[str]] = field(default_factory=dict)
    tried: Sequence[str] | None = None  # the rules that were, if we know
    named_tools: Mapping[str, str] = field(default_factory=dict)  # for running its output

    @property
    def is_ours(self) -> bool:
        return is_ours(self.program) and not self.is_given

    @property
    def has_valid_input(self) -> bool:
        """Our compilers have LLVM verify all that they compile."""
        return self.is_ours and self.output is not None

    @cached_property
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
            arguments += TRACE_RULES, _LIST_TRIED
        if self.has_remarks:
            (status, _, stderr), stdout = self._into_a_file(arguments, source or b"", timeout)
        else:
            status, stdout, stderr = self._again(arguments, source or b"", timeout)
        messages, tried = _TRIED.sub(b"", FIRING.sub(b"", stderr)), _TRIED.findall(stderr)
        output, complaint = (None, messages) if status else (stdout, b"")
        return replace(
            self,
            status=status,
            complaint=complaint,
            input=source,
            output=output,
            fired=firings(stderr),
            tried=decode(b" ".join(tried)).split() if tried else None,
        )

    def messages(self, options: Sequence[str]) -> bytes:
        """What it prints as errors with these options added."""
        return self._again([*self.command.as_filter(self.source), *options], self.input or b"")[2]

    def without_remarks(self) -> CompilerCall | None:
        """With its code alone, if a pass has printed something else into the same stream."""
        if self.is_given or self.is_ours:
            return None
        arguments = self.command.as_filter(self.source)
        (status, remarks, _), code = self._into_a_file(arguments, self.input or b"")
        # The two have buffers of their own, so they may be mixed in any way.
        is_mixture = remarks and code and Counter(remarks + code) == Counter(self.output or b"")
        return replace(self, output=code, has_remarks=True) if is_mixture and not status else None

    def _into_a_file(
        self, arguments: Sequence[str], stdin: bytes, timeout: float = DEFAULT_TIMEOUT
    ) -> tuple[Finished, bytes]:
        from harness.runner import lifetime  # the recorder never comes here, and is spared psutil

        with NamedTemporaryFile(dir=lifetime.scratch()) as file:
            finished = self._again([*arguments, "-o", file.name], stdin, timeout)
            return finished, Path(file.name).read_bytes()


@dataclass(frozen=True)
class CheckerCall(Call):
    checks: bytes | None = None  # the text of its check file

    @property
    def check_file(self) -> str:
        operand = next(iter(self.command.operands), "")
        return os.path.normpath(os.path.join(self.launcher.cwd or "", operand))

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
