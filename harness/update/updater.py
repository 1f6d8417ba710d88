"""Brings one file up to date, or says why not."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import unified_diff
from enum import Enum
from pathlib import Path

from harness.dialects import WRITTEN_BY
from harness.errors import Error, unknown_name
from harness.files import decode, encode, write_atomically
from harness.runner import lifetime
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.runner.transcript import Plan, Transcript, record
from harness.update import prefixes
from harness.update.generate import Conflict, Generator
from harness.update.header import NEW_FILE_VERSION, Header, is_generated, read_header, with_note
from harness.update.ownership import LeftAlone, Owned, owned_checks
from harness.update.prefixes import Checked


@dataclass(frozen=True)
class Request:
    version: int = 0  # 0 keeps the file's own
    function_signature: bool = False
    function: str = ""
    force: bool = False
    fix_prefixes: bool = False
    verify: bool = True
    options: Sequence[str] = ()  # for the command that replays a miscompile


class State(Enum):
    CURRENT = "up to date"
    UPDATED = "updated"
    STALE = "stale"
    SKIPPED = "left alone"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    path: Path
    state: State
    detail: str = ""  # the reason, the diff or the error
    unverified: str = ""  # a line for each function that `verify` could not check
    old: str = ""  # the texts of a stale file
    new: str = ""


def propose(test: LitTest, request: Request) -> Outcome:
    """Runs the test and works out its new text. Nothing is written."""

    def work() -> Outcome:
        script = read_script(test)
        if script.error:
            raise script.error
        owned = owned_checks(script, request.force)
        return _compare(record(test, script, Plan()), owned, request)

    return _guarded(test.path, work)


def staleness(transcript: Transcript) -> Outcome:
    """Likewise, for a test that has run."""
    script, request = transcript.script, Request(verify=False)
    return _guarded(
        script.file.path, lambda: _compare(transcript, owned_checks(script, False), request)
    )


def write(outcome: Outcome) -> Outcome:
    def work() -> Outcome:
        if TestFile(outcome.path).text != outcome.old:
            raise Error("the file changed while its checks were being generated")
        write_atomically(outcome.path, encode(outcome.new))
        return Outcome(outcome.path, State.UPDATED, unverified=outcome.unverified)

    return _guarded(outcome.path, work) if outcome.state is State.STALE else outcome


def _guarded(path: Path, work: Callable[[], Outcome]) -> Outcome:
    try:
        return work()
    except LeftAlone as reason:
        return Outcome(path, State.SKIPPED, str(reason))
    except Error as error:
        return Outcome(path, State.FAILED, error.render(str(path)))
    except OSError as error:
        return Outcome(path, State.FAILED, Error(str(error.strerror)).render(str(path)))


def _compare(transcript: Transcript, owned: list[Owned], request: Request) -> Outcome:
    old = transcript.script.file
    checked = [_checked(transcript, each) for each in owned]
    header = _header(old, request)
    only = request.function or header.function
    if not old.functions:
        raise Error("it defines no function to generate checks for")
    if only and only not in old.functions:
        raise unknown_name("function", only, list(old.functions))

    lines, spans = list(old.lines), [each.span(old) for each in owned]
    for span in sorted(set(spans), key=lambda span: -span.start):
        group = [each for each, own in zip(checked, spans) if own == span]
        lines = _regenerated(transcript.script, lines, span, group, header, request)
    note = header.line(WRITTEN_BY[checked[0].compiler].script)
    new = TestFile(old.path, with_note("".join(lines), note))
    # With one function updated, the others may rightly be stale.
    if not only and (new.text != old.text or not transcript.has_checked):
        _check_passes(new, checked, owned)
    unverified = _verify(transcript, owned, request) if request.verify else ""
    if new.text == old.text:
        return Outcome(old.path, State.CURRENT, unverified=unverified)
    return Outcome(old.path, State.STALE, _diff(old, new), unverified, old.text, new.text)


def _checked(transcript: Transcript, owned: Owned) -> Checked:
    for command in (*owned.compilers, owned.checker):
        if command.site is not None and (failure := transcript.failure_at(command.site)):
            raise failure
    calls = [call for call in transcript.checkers if call.site == owned.checker.site]
    if len(calls) != 1 or calls[0].input is None:
        place = transcript.script.file.place(owned.run.number)
        raise Error("FileCheck does not get exactly one input on this RUN line", place)
    words = [word for compiler in owned.compilers for word in compiler.words]
    return Checked(owned.run, calls[0], owned.compilers[-1].program, words, owned.checker.prefixes)


def _header(test: TestFile, request: Request) -> Header:
    header = read_header(test) if is_generated(test.text) else Header(NEW_FILE_VERSION)
    return replace(
        header,
        version=request.version or header.version,
        function_signature=request.function_signature or header.function_signature,
    )


def _regenerated(
    script: Script,
    lines: list[str],
    span: range,
    checked: list[Checked],
    header: Header,
    request: Request,
) -> list[str]:
    """The lines, with new checks within the span. `checked` gains any prefixes that are added."""
    before, only = span.start - 1, request.function or header.function
    everything = not is_generated(script.file.text)

    def generated() -> list[str]:
        # Blank lines stand for those before the span, so that errors have the right numbers.
        part = TestFile(script.file.path, "\n" * before + "".join(lines[before : span.stop - 1]))
        text = Generator(script, part, checked, header, only, everything).text()
        return [*lines[:before], *TestFile(part.path, text).lines[before:], *lines[span.stop - 1 :]]

    try:
        return generated()
    except Conflict as conflict:
        if not request.fix_prefixes:
            raise
        lines = prefixes.with_additions(script.file.path, lines, checked, conflict.added)
        for index, prefix in conflict.added.items():
            checked[index].prefixes.append(prefix)
        return generated()


def _verify(transcript: Transcript, owned: list[Owned], request: Request) -> str:
    """Refuse output that is wrong, and say which output could not be judged."""
    from harness.verify import cells  # numpy would slow down every start of lit

    sites = {compiler.site for each in owned for compiler in each.compilers}
    wanted, wrong, unverified = cells.Request(function=request.function), "", ""
    for subject in cells.subjects(transcript):
        for cell in cells.verify(subject, wanted) if subject.site in sites else ():
            if cell.verdict is cells.Verdict.DIFFERS:
                wrong += cell.report(request.options)
            elif cell.verdict is cells.Verdict.NOT_CHECKED:
                unverified += cell.report()
    if wrong:
        refusal = "the output does not compute what the IR says, so nothing was written"
        raise Error(f"{refusal}; --no-verify records it anyway", excerpt=wrong.rstrip())
    return unverified


def _check_passes(test: TestFile, checked: list[Checked], owned: list[Owned]) -> None:
    with tempfile.TemporaryDirectory(dir=lifetime.scratch()) as folder:
        draft = Path(folder, test.path.name)
        for each, own in zip(checked, owned):
            span = own.span(test)
            text = "\n" * (span.start - 1) + "".join(test.lines[span.start - 1 : span.stop - 1])
            draft.write_bytes(encode(text))
            verdict = each.call.again(str(draft), each.prefixes)
            if verdict.status:
                report = decode(verdict.stderr).replace(str(draft), f"{test.path} (as generated)")
                raise Error(
                    "the generated checks would not pass, so nothing was written",
                    test.place(each.run.number),
                    report.rstrip(),
                )


def _diff(old: TestFile, new: TestFile) -> str:
    lines = unified_diff(old.lines, new.lines, str(old.path), f"{old.path} (updated)")
    return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)
