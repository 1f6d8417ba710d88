"""Runs a test with the recorder in front of each compiler and checker."""

from __future__ import annotations

import shlex
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import count

from harness.errors import Error
from harness.runner import recorder, warm
from harness.runner.calls import INDIRECT, CheckerCall, CompilerCall, Duty
from harness.runner.command import CHECKER
from harness.runner.lit_adapter import (
    LitTest,
    Outcome,
    has_plain_format,
    refusal,
    run_in_own_format,
    run_script,
)
from harness.runner.script import RunLine, Script, Site
from harness.runner.shims import Shims
from harness.runner.tools import Tools, is_ours
from harness.runner.transcript import Transcript, failures_among


@dataclass(frozen=True)
class Plan:
    tools: Tools | None = None  # in place of the test's
    checks: bool = False  # without this, each checker only notes its input
    lines: Sequence[RunLine] | None = None  # only these
    outputs: Mapping[int, bytes] = field(default_factory=dict)  # to hand in at these sites
    patience: float | None = None  # seconds after which a tool is ended, and its call still noted


def run_for_verdict(test: LitTest, script: Script) -> Transcript:
    """With the result that `lit` would give."""
    if has_plain_format(test):
        if script.error and not test.inner.config.unsupported:
            return Transcript(script, Outcome("UNRESOLVED", True, script.error.message), [])
        if outcome := refusal(test):
            return Transcript(script, outcome, [])
    return _Recording(test, script, Plan(checks=True)).run()


def record(test: LitTest, script: Script, plan: Plan) -> Transcript:
    if script.error:
        raise script.error
    return _Recording(test, script, plan).run()


class _Recording:
    def __init__(self, test: LitTest, script: Script, plan: Plan) -> None:
        self.test, self.script, self.plan = test, script, plan
        self.tools = plan.tools or test.tools
        self.lines = script.lines if plan.lines is None else plan.lines
        self.folder, self.serials = script.folder / "calls", count()
        self.shims = Shims(self.folder / recorder.SHIMS, self.tools.aliases, self._indirect)

    def run(self) -> Transcript:
        self.folder.mkdir(parents=True)
        try:
            with self.test.group or nullcontext():
                outcome = self._execute()
            script, calls = _with_indirect_sites(self.script, recorder.take_calls(self.folder))
        finally:
            shutil.rmtree(self.script.folder, ignore_errors=True)
        is_opaque = not (outcome.failed_lines or outcome.finished)
        if is_opaque and (outcome.code != "PASS" or not self.plan.checks):
            outcome = replace(outcome, failed_lines=failures_among(script, calls))
        named = self.tools.named
        compilers = [replace(c, named_tools=named) for c in calls if isinstance(c, CompilerCall)]
        checkers = [call for call in calls if isinstance(call, CheckerCall)]
        lines = [*self.lines, *script.lines[len(self.script.lines) :]]
        return Transcript(script, outcome, lines, compilers, checkers, self.plan.checks)

    def _execute(self) -> Outcome:
        environment, is_plain = self.test.environment, has_plain_format(self.test)
        if not is_plain or any(run.may_hide_calls for run in self.lines):
            replaced = (name for name in self.tools.overrides if name in self.tools.names)
            environment["PATH"] = self.shims.put_on(environment.get("PATH", ""), replaced)
        if not is_plain:
            return run_in_own_format(self.test, environment, self._as_the_format_has_it)
        sites = self.script.sites
        texts = {run: self._text(run, sites, range(len(sites))) for run in self.lines}
        return run_script(
            self.test, self.script, texts, environment, lambda: recorder.take_calls(self.folder)
        )

    def _as_the_format_has_it(self, run: RunLine, sites: Sequence[Site]) -> str:
        """Its sites are taken for those that we read on that line, as far as there are any."""
        if self.plan.lines is not None and all(each.number != run.number for each in self.lines):
            return ""
        numbers, seen = [], Counter[str]()
        for site in sites:
            twins = [n for n, each in enumerate(self.script.sites) if each[:2] == site[:2]]
            numbers.append([*twins[seen[site.name] :], INDIRECT][0])
            seen[site.name] += 1
        return self._text(run, sites, numbers, is_noted=True)

    def _text(
        self, run: RunLine, sites: Sequence[Site], numbers: Sequence[int], is_noted: bool = False
    ) -> str:
        """`numbers` has the script's own for each of the sites that the line's marks refer to."""

        def in_front_of(mark: int) -> str:
            return shlex.join(self._recorder(numbers[mark], sites[mark].name, sites[mark].written))

        if run.runs_script:
            run = replace(run, marked=self.shims.within(run.marked))
        text = run.text(in_front_of)
        if text and (is_noted or run.may_hide_calls):
            return f"{recorder.line_note(self.folder, run.number)} && {text}"
        return text

    def _indirect(self, name: str, written: str) -> tuple[str, ...]:
        return self._recorder(INDIRECT, name, written)

    def _recorder(self, site: int, name: str, written: str) -> tuple[str, ...]:
        program, plan = self.test.program(name, written, self.tools), self.plan
        is_another = name != CHECKER and not is_ours(program)
        if self.tools.disabled_rules and is_another and site != INDIRECT:
            message = "--disable-rule is for our backend, but this suite has another"
            raise Error(message, str(self.script.file.path))
        if not self.tools.spawn:
            warm.load(program)  # once here, and not in each recorder
        duty = Duty(
            site,
            name,
            tuple(program),
            self.tools.spawn,
            plan.checks or site == INDIRECT,  # we cannot tell how a script expects it to end
            site in self.script.negated,
            plan.outputs.get(site),
            plan.patience,
        )
        return recorder.install(self.folder, duty, next(self.serials))


def _with_indirect_sites(
    script: Script, calls: Sequence[CompilerCall | CheckerCall]
) -> tuple[Script, list[CompilerCall | CheckerCall]]:
    """Each call that no RUN line shows gets a site of its own, in a copy of the script."""
    if all(call.site != INDIRECT for call in calls):
        return script, list(calls)
    sites, lines, placed = list(script.sites), list(script.lines), []
    for call in calls:
        if call.site != INDIRECT:
            placed.append(call)
            continue
        placed.append(replace(call, site=len(sites)))
        sites.append(Site(call.command.program, call.line, shlex.join(call.program), call.command))
        if all(run.number != call.line for run in lines):  # the format itself has called it
            lines.append(RunLine(range(call.line, call.line + 1), "", "", []))
    return replace(script, sites=sites, lines=lines), placed
