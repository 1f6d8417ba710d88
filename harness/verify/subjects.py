"""What there is to judge in a transcript, and what should have been there but is not."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.runner import flow
from harness.runner.calls import CompilerCall
from harness.runner.command import COMPILERS, usual_name
from harness.runner.script import RunLine, Script
from harness.runner.transcript import Transcript
from harness.verify import waivers
from harness.verify.waivers import Waiver

_MACHINE_IR = ("stop-after", "stop-before", "run-pass", "x")


@dataclass(frozen=True)
class Subject:
    """A call of a compiler or, if there is none to judge, the reason."""

    path: Path
    functions: Mapping[str, int]  # those of the test file, with their lines
    run_line: int
    site: int | None = None
    call: CompilerCall | None = None
    reason: str = ""
    stage: str = ""
    is_split: bool = False  # the compiler may rightly see only some of the file
    written: str = ""  # the command of the RUN line
    waivers: Sequence[Waiver] = ()
    argument: str = ""  # that names its test to a command

    def waiver(self, function: str) -> Waiver | None:
        return next((each for each in self.waivers if each.covers(function, self.written)), None)


def subjects(transcript: Transcript) -> Iterator[Subject]:
    """A compiler that fails its line has none: that is for the line's verdict to show."""
    script, found = transcript.script, False
    traced = {each.checker.site for each in flow.checks(script) if each.origin.compilers}
    for run in transcript.lines:
        for subject in (*_calls(transcript, run), *_unseen(transcript, run, traced)):
            found = True
            yield subject
    has_failed = transcript.outcome.is_failure or any(c.status for c in transcript.compilers)
    if not (found or has_failed or transcript.compilers) and script.file.functions and script.lines:
        yield _blank(script, script.lines[0], "no RUN line calls opt or llc")


def _blank(script: Script, run: RunLine, reason: str = "") -> Subject:
    file = script.file
    return Subject(
        file.path,
        file.functions,
        run.number,
        reason=reason,
        is_split=script.is_split,
        written=script.written(run.number),
        waivers=waivers.read(file),
        argument=script.argument,
    )


def _calls(transcript: Transcript, run: RunLine) -> Iterator[Subject]:
    script = transcript.script
    for site, (name, line, _) in enumerate(script.sites):
        if line != run.number or name not in COMPILERS:
            continue
        subject = replace(_blank(script, run), site=site, stage=script.stage(site))
        calls = [call for call in transcript.compilers if call.site == site]
        is_meant_to_work = site in script.compilers
        if is_meant_to_work and transcript.failure_at(site):
            continue
        if is_meant_to_work and not calls:
            yield replace(subject, reason=f"no call of {name} was seen on this line")
        for call in calls:
            if (is_meant_to_work or not call.status) and not call.command.only_describes_itself:
                reason = _obstacle(call)
                yield replace(subject, call=None if reason else call, reason=reason)


def _obstacle(call: CompilerCall) -> str:
    name = call.command.program
    if call.status:
        return f"{name} failed, and the RUN line does not mind"
    options = (option for option in _MACHINE_IR if call.command.option(option) is not None)
    if name == "llc" and (next(options, None) or (call.source or "").endswith(".mir")):
        return "llc reads or writes machine IR"
    if call.input is None:
        return f"cannot tell which file {name} reads"
    return f"cannot get {name} to print its code" if call.output is None else ""


def _unseen(transcript: Transcript, run: RunLine, traced: set[int | None]) -> Iterator[Subject]:
    """A compiler that we could not stand in front of, or code checked that came from none."""
    script = transcript.script
    if not script.file.functions:
        return
    if hidden := _unmarked_compiler(script, run):
        yield _blank(script, run, f"another program calls {hidden}, so we cannot see the call")
        return
    checkers = [call for call in transcript.checkers if script.sites[call.site].line == run.number]
    outputs = {call.output for call in transcript.compilers}
    if any(call.site not in traced and call.input not in outputs for call in checkers):
        yield _blank(script, run, "FileCheck's input does not come from opt or llc")


def _unmarked_compiler(script: Script, run: RunLine) -> str:
    """One that the line names where it is no command of its own, as within `sh -c '...'`."""
    texts = [word for command in run.commands for word in command.words[1:]] or [run.marked]
    marked = {site.name for site in script.sites if site.line == run.number}
    for text in texts:
        text = text.replace(str(Path(script.source).parent), "").replace(script.temporary, "")
        for word in re.split(r"""[\s|;&()'"=]+""", text.replace(Path(script.source).name, "")):
            is_program = word not in marked and ("/" not in word or shutil.which(word))
            if is_program and usual_name(word) in COMPILERS:
                return usual_name(word)
    return ""
