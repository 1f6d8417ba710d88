"""What there is to judge in a transcript, and what should have been there but is not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.dialects import dialect_of
from harness.dialects.dialect import unnumbered
from harness.files import decode
from harness.runner import flow
from harness.runner.calls import CheckerCall, CompilerCall
from harness.runner.command import JUDGED
from harness.runner.script import RunLine, Script
from harness.runner.transcript import Transcript
from harness.verify.suite import waivers
from harness.verify.suite.waivers import Waiver

_MACHINE_IR = ("stop-after", "stop-before", "run-pass", "x")
_NO_JUDGE, _ON_MACHINE_IR = "we do not judge", "llc reads or writes machine IR"
_UNJUDGED_LANGUAGES = {".mir": "machine IR"}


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

    @property
    def is_foreign(self) -> bool:
        """Whether its reason holds for all code in its language."""
        return self.reason.startswith((_NO_JUDGE, _ON_MACHINE_IR))

    def waiver(self, function: str) -> Waiver | None:
        return next((each for each in self.waivers if each.covers(function, self.written)), None)


def subjects(transcript: Transcript) -> Iterator[Subject]:
    """A compiler that fails its line has none: that is for the line's verdict to show."""
    script, found = transcript.script, False
    traced = {c.checker.site: c.origin for c in flow.checks(script) if c.origin.compilers}
    for run in {run.number: run for run in transcript.lines}.values():
        for subject in (*_calls(transcript, run), *_unseen(transcript, run, traced)):
            found = True
            yield subject
    working = [run for run in transcript.lines if not _expects_errors(script, run)]
    if not (found or transcript.outcome.is_failure or transcript.compilers) and working:
        subject = _blank(script, working[0], _reason(script, "no RUN line calls opt or llc"))
        yield from [subject] if subject.functions else ()


def _blank(script: Script, run: RunLine, reason: str = "") -> Subject:
    file = script.file
    return Subject(
        file.path,
        file.bodies,
        run.number,
        reason=reason,
        is_split=script.is_split,
        written=script.written(run.number),
        waivers=waivers.read(file),
        argument=script.argument,
    )


def _reason(script: Script, for_ir: str) -> str:
    if script.file.language == ".mlir":
        return for_ir.replace("opt or llc", "mlir-opt, or a tool that verify-as names")
    language = _UNJUDGED_LANGUAGES.get(script.file.language)
    return f"{_NO_JUDGE} {language}" if language else for_ir


def _expects_errors(script: Script, run: RunLine) -> bool:
    """Whether the RUN line expects errors, so that its functions are not meant to compile."""
    verifies = any(command.verifies_diagnostics for command in run.commands)
    is_negated = any(each.is_negated and each.site is None for each in run.commands)
    return is_negated or (verifies and "expected-error" in script.file.text and not run.has_checker)


def _calls(transcript: Transcript, run: RunLine) -> Iterator[Subject]:
    script = transcript.script
    for site, (name, line, *_) in enumerate(script.sites):
        if line != run.number or name not in JUDGED:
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
        return _ON_MACHINE_IR
    if call.input is None:
        return f"cannot tell which file {name} reads"
    return f"cannot get {name} to print its code" if call.output is None else ""


def _unseen(
    transcript: Transcript, run: RunLine, traced: Mapping[int | None, flow.Origin]
) -> Iterator[Subject]:
    """Code that is checked, and came from no compiler that we could stand in front of."""
    script = transcript.script
    own = (call for call in transcript.checkers if script.sites[call.site].line == run.number)
    unseen = [
        call
        for call in own
        if call.site not in traced or (traced[call.site].is_remade and _functions_in(call))
        if not _is_from_a_compiler(call, transcript)
    ]
    if not unseen:
        return
    subject = _blank(
        script, run, _reason(script, "FileCheck's input does not come from opt or llc")
    )
    # The source may be in any language. Its functions show in the code that was made of it.
    printed = {name: run.number for call in unseen for name in _functions_in(call)}
    if subject.functions and (printed or not _expects_errors(script, run)):
        yield subject
    elif printed:
        suffix = script.file.language
        is_source = suffix not in ("", ".ll", ".mlir", ".test", *_UNJUDGED_LANGUAGES)
        reason = f"{_NO_JUDGE} the compilers of {suffix} files" if is_source else subject.reason
        yield replace(subject, functions=printed, reason=reason)


def _is_from_a_compiler(checker: CheckerCall, transcript: Transcript) -> bool:
    """It is if it is a compiler's output, or some lines of that."""
    outputs = [call.output for call in transcript.compilers if call.output is not None]
    lines = set((checker.input or b"").splitlines())
    return any(checker.input == each or lines <= set(each.splitlines()) for each in outputs)


def _functions_in(checker: CheckerCall) -> list[str]:
    output = decode(checker.input or b"")
    return [name for name in dialect_of(output).listings(output) if unnumbered(name)]
