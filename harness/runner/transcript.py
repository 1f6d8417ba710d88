"""What really ran when lit ran a test: the one thing that every command works from."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import Error
from harness.files import decode
from harness.runner import flow, recorder
from harness.runner.calls import Call, CheckerCall, CompilerCall
from harness.runner.command import CHECKER, program_index
from harness.runner.lit_adapter import (
    Exit,
    Outcome,
)
from harness.runner.script import RunLine, Script
from harness.runner.tools import PYTHON


@dataclass(frozen=True)
class Transcript:
    script: Script
    outcome: Outcome
    lines: Sequence[RunLine]  # those that were to run
    compilers: Sequence[CompilerCall] = ()
    checkers: Sequence[CheckerCall] = ()
    has_checked: bool = True  # the checkers really ran

    @property
    def first_failure(self) -> tuple[int, list[Exit]]:
        """The line at which lit itself would have stopped, and the commands that failed there."""
        line, exits = next(iter(self.outcome.failed_lines.items()), (0, []))
        return line, [each for each in exits if each.status]

    def program_of(self, exit_: Exit) -> str:
        if (site := recorder.site_in(exit_.words)) is not None:
            return self.script.sites[site].name
        words = exit_.words[min(program_index(exit_.words), len(exit_.words) - 1) :]
        if words[: len(PYTHON)] == PYTHON:
            return words[len(PYTHON)].rpartition(".")[2].replace("_", "-")
        return Path(words[0]).name

    def checker_of(self, exit_: Exit) -> CheckerCall | None:
        site = recorder.site_in(exit_.words)
        return next((call for call in reversed(self.checkers) if call.site == site), None)

    def indirect_mismatch(self, line: int) -> CheckerCall | None:
        """A checker that a script on this line has called, and that has failed."""
        failed = (call for call in self.checkers if call.status and call.line == line)
        return next((call for call in failed if self.script.sites[call.site].indirect), None)

    @property
    def indirect_checks(self) -> list[flow.Check]:
        """Those that no RUN line shows to be of a compiler's code, but that were given it."""
        script, found = self.script, []
        shown = {each.checker.site for each in flow.checks(script) if each.compiler}
        for call in self.checkers:
            makers = [each for each in self.compilers if each.output and each.output == call.input]
            if makers and call.site not in shown:
                compiler = replace(makers[0].command, site=makers[0].site)
                origin = flow.Origin((compiler,), is_code=True)
                reads_test = os.path.realpath(call.check_file) == os.path.realpath(script.source)
                run = script.line_of(call.site)
                found.append(flow.Check(run, call.command, origin, reads_test, call.check_file))
        return found

    def failure_at(self, site: int) -> Error | None:
        """Why the tool at this site did not run, did not get its input, or failed."""
        run = self.script.line_of(site)
        place = self.script.file.place(run.number)
        exits = self.outcome.failed_lines.get(run.number, [])
        own = [n for n, each in enumerate(exits) if recorder.site_in(each.words) == site]
        if own:
            exits = exits[: own[-1] + 1]
        elif self._was_called(site):  # lit forgets a whole pipeline in which a program is missing
            failed = failures_among(self.script, [c for c in self.compilers if c.site == site])
            exits = failed.get(run.number, []) if run.number in self.outcome.failed_lines else []
        if failure := self._failure_among(exits, run):
            return failure
        if self.outcome.is_failure and not (
            self._was_called(site) or run.number in self.outcome.finished
        ):
            return Error("this RUN line was not run to its end", place, self.outcome.log.rstrip())
        return None

    def failure_before(self, line: int) -> Error | None:
        """The first on a RUN line ahead of this one."""
        earlier = (run for run in self.lines if run.number < line)
        found = (
            self._failure_among(self.outcome.failed_lines.get(r.number, []), r) for r in earlier
        )
        return next(filter(None, found), None)

    def _failure_among(self, exits: Sequence[Exit], run: RunLine) -> Error | None:
        for each in exits:
            if each.status and self.program_of(each) != CHECKER:
                message = f"{self.program_of(each)} {each.description}"
                place = self.script.file.place(run.number)
                return Error(message, place, f"{run.written}\n{each.output}".rstrip())
        return None

    def _was_called(self, site: int) -> bool:
        return any(call.site == site for call in (*self.compilers, *self.checkers))


def failures_among(script: Script, calls: Sequence[Call]) -> dict[int, list[Exit]]:
    """The failures, by line, where lit does not tell us of them."""
    failed: dict[int, list[Exit]] = {}
    for call in calls:
        if call.status and call.site not in script.negated:
            words = recorder.words_for(script.folder, call.site)
            failure = Exit(words, call.status, decode(call.complaint))
            failed.setdefault(script.sites[call.site].line, []).append(failure)
    return failed
