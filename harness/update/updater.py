"""Brings one file up to date, or says why not."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cache import Cache
from harness.dialects import OWN_SCRIPT
from harness.dialects.format import CheckFormat
from harness.errors import Error, unknown_name
from harness.files import decode, encode, write_atomically
from harness.runner import lifetime
from harness.runner.drafts import with_text
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.recording import Plan, record
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript
from harness.update import header, prefixes
from harness.update.generate import Conflict, Generator
from harness.update.hand_written import HandWritten, hand_written
from harness.update.outputs import Checked, Owned, checked_by
from harness.update.owners import changed_functions
from harness.update.ownership import (
    LeftAlone,
    has_other_checks,
    owned_checks,
    span_of,
    without_hand_written,
)

if TYPE_CHECKING:
    from harness.verify.suite.cells import Cell

_MOST_ROUNDS = 4  # of running a test whose output depends on its own lines


@dataclass(frozen=True)
class UpdateRequest:
    format: CheckFormat = field(default_factory=CheckFormat)  # changes to the file's own
    function: str = ""
    force: bool = False
    fix_prefixes: bool = False
    verify: bool = True
    cache: Cache = field(default_factory=Cache)
    options: Sequence[str] = ()  # for the command that replays a miscompile
    proof_budget: int = 1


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
    notes: str = ""  # on each mismatch that was let through, and each directive that is kept
    old: str = ""  # the texts of a stale file
    new: str = ""
    may_feed_back: bool = False  # the program may print what we write, or the numbers of lines
    stale: Sequence[str] = ()  # the functions; "" for what is outside them
    unchecked: Sequence[Cell] = ()


def propose(test: LitTest, request: UpdateRequest) -> Outcome:
    """Runs the test and works out its new text. Nothing is written."""

    def work() -> Outcome:
        script = read_script(test)
        if script.error:
            raise script.error
        owned = owned_checks(script, request.force, request.function)
        return _compare(record(test, script, Plan()), owned, request)

    return _guarded(test.path, work)


def propose_settled(test: LitTest, request: UpdateRequest) -> Outcome:
    return settled(test, propose(test, request), request)


def settled(test: LitTest, first: Outcome, request: UpdateRequest) -> Outcome:
    """If the new text may change the output, this goes on with drafts until nothing changes."""
    latest = first
    if not (first.may_feed_back and first.state is State.STALE):
        return first
    for _ in range(_MOST_ROUNDS):
        with with_text(test, latest.new) as draft:
            again = propose(draft, replace(request, verify=False))
        if again.state is State.CURRENT:
            return replace(first, new=latest.new)
        if (latest := again).state is not State.STALE:
            return latest
    message = "its output changes from run to run, or with its own checks, so nothing was written"
    hint = "--scrub REGEX leaves out what varies; comments that the program repeats need a filter"
    detail = Error(message, excerpt=f"{again.detail}{hint}").render(str(test.path))
    return Outcome(test.path, State.FAILED, detail)


def proposal_from(transcript: Transcript, request: UpdateRequest) -> Outcome:
    """Like `propose`, for a test that has run."""
    script = transcript.script
    return _guarded(
        script.file.path, lambda: _compare(transcript, owned_checks(script, False), request)
    )


def write(outcome: Outcome) -> Outcome:
    def work() -> Outcome:
        if TestFile(outcome.path).text != outcome.old:
            raise Error("the file changed while its checks were being generated")
        write_atomically(outcome.path, encode(outcome.new))
        return Outcome(
            outcome.path, State.UPDATED, notes=outcome.notes, unchecked=outcome.unchecked
        )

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


def _compare(transcript: Transcript, owned: list[Owned], request: UpdateRequest) -> Outcome:
    script, old = transcript.script, transcript.script.file
    format_ = _format(script, request)
    checked = without_hand_written(
        script, [checked_by(transcript, each, format_) for each in owned]
    )
    is_ours_alone = any(each.is_ours_alone for each in checked)
    only = _only(format_, request)
    is_whole = is_ours_alone or format_.has("include-generated-funcs")
    if not (old.starts or is_whole or format_.checked_globals == "all"):
        raise Error("it defines no function to generate checks for")
    if unknown := next((name for name in only if name not in old.starts), ""):
        raise unknown_name("function", unknown, list(old.starts))

    lines, spans = list(old.lines), [span_of(each.owned, old) for each in checked]
    kept = list[str]()
    for span in sorted(set(spans), key=lambda span: -span.start):
        group = [each for each, own in zip(checked, spans) if own == span]
        lines, own = _regenerated(script, lines, span, group, format_, request)
        kept += _described(old, own)
    scripts = [each.dialect.script for each in checked]
    if is_ours_alone:
        writer = OWN_SCRIPT
    elif (writer := header.script_of(old.text)) not in scripts:
        writer = scripts[0]
    new = TestFile(old.path, header.with_note(TestFile(old.path, "".join(lines)), writer, format_))
    if _as_checked(new, checked) == _as_checked(old, checked):
        new = old
    is_changed = new.text != old.text
    failure = _failure(new, checked, kept) if is_changed or not transcript.has_checked else None
    # With some functions updated, the others may rightly be stale, but no test may break.
    if failure and not (only and _failure(old, checked)):
        raise failure
    doubts = _verify(transcript, checked, request, only) if request.verify else []
    unchecked = [cell for cell in doubts if not cell.judgement.is_mismatch]
    notes = "".join(cell.report(request.options) for cell in doubts if cell.judgement.is_mismatch)
    notes += "".join(f"{each} hand-written, and kept; --force replaces it\n" for each in kept)
    if not is_changed:
        return Outcome(old.path, State.CURRENT, notes=notes, unchecked=unchecked)
    stale = changed_functions(old, new, {prefix for each in checked for prefix in each.prefixes})
    diff = _diff(old, new)
    return Outcome(
        old.path, State.STALE, diff, notes, old.text, new.text, is_ours_alone, stale, unchecked
    )


def _only(format_: CheckFormat, request: UpdateRequest) -> list[str]:
    return [request.function] if request.function else format_.values("function")


def _described(test: TestFile, kept: HandWritten) -> list[str]:
    functions = (
        f"{test.place(test.starts.get(n, 1))}: note: the block of @{n} is"
        for n in sorted(kept.functions)
    )
    return [*functions, *(f"{test.place(n)}: note: this directive is" for n in sorted(kept.lines))]


def _as_checked(test: TestFile, checked: list[Checked]) -> list[str]:
    """Without what editors change and FileCheck ignores: line ends, last blanks, blank lines."""
    is_strict = any(each.has_option("strict-whitespace") for each in checked)
    return [line.rstrip("\r\n" if is_strict else " \t\r\n") for line in test.lines if line.strip()]


def _format(script: Script, request: UpdateRequest) -> CheckFormat:
    """It names the generated functions if the file has hand-written ones too."""
    test, function = script.file, request.function
    own = CheckFormat((("version", str(header.NEW_FILE_VERSION)),))
    is_mixed = bool(function) and has_other_checks(script, function)
    if header.is_generated(test.text):
        own = header.read_format(test)
        is_mixed = own.has("function")
    if request.force and not function:
        own = CheckFormat(tuple(each for each in own.given if each[0] != "function"))
    added = [("function", function)] if function and is_mixed else []
    return header.changed(own, CheckFormat((*request.format.given, *added)))


def _regenerated(
    script: Script,
    lines: list[str],
    span: range,
    checked: list[Checked],
    format_: CheckFormat,
    request: UpdateRequest,
) -> tuple[list[str], HandWritten]:
    """The lines, with new checks within the span. `checked` gains any prefixes that are added."""
    before, writer = span.start - 1, header.script_of(script.file.text)
    is_new, only = not header.is_generated(script.file.text), _only(format_, request)

    def generated() -> tuple[list[str], HandWritten]:
        # Blank lines stand for those before the span, so that errors have the right numbers.
        text = "\n" * before + "".join(lines[before : span.stop - 1])
        part, kept = script.file.part(checked[0].owned.part, text), HandWritten()
        if not (request.force or is_new):
            kept = hand_written(part, script.keyword_lines, checked, format_, writer, only)
        text = Generator(script, part, checked, format_, only, kept, is_new).text()
        new = TestFile(part.path, text).lines[before:]
        return [*lines[:before], *new, *lines[span.stop - 1 :]], kept

    try:
        return generated()
    except Conflict as conflict:
        if not request.fix_prefixes:
            raise
        lines = prefixes.with_additions(script.file.path, lines, checked, conflict.added)
        for index, prefix in conflict.added.items():
            checked[index].prefixes.append(prefix)
        return generated()


def _verify(
    transcript: Transcript, checked: list[Checked], request: UpdateRequest, only: Sequence[str]
) -> list[Cell]:
    """Refuses output that is wrong, and gives the other cells that do not agree."""
    from harness.verify.reports import budget_option
    from harness.verify.suite import cells  # only where it is asked for, as it loads LLVM

    sites = {compiler.site for each in checked for compiler in each.owned.compilers}
    sites |= {n for n, site in enumerate(transcript.script.sites) if site.indirect}
    if not all(each.owned.compilers for each in checked):  # any may have made that output
        sites |= set(transcript.script.compilers)
    trials = cells.Trials(proof_budget=request.proof_budget)
    wanted = cells.Request(trials, request.function, request.cache)
    options = [*request.options, *budget_option(request.proof_budget)]
    wrong, unverified = "", []
    for subject in cells.subjects(transcript):
        for cell in cells.verify(subject, wanted) if subject.site in sites else ():
            if only and cell.function not in only:
                continue
            if cell.verdict is cells.Verdict.DIFFERS and not cell.waiver:
                wrong += cell.report(options)
            elif cell.verdict is not cells.Verdict.AGREES:
                unverified.append(cell)
    if wrong:
        refusal = "the output does not compute what the IR says, so nothing was written"
        raise Error(f"{refusal}; --no-verify records it anyway", excerpt=wrong.rstrip())
    return unverified


def _failure(test: TestFile, checked: list[Checked], kept: Sequence[str] = ()) -> Error | None:
    """Why this text would not pass, if it would not."""
    with tempfile.TemporaryDirectory(dir=lifetime.scratch()) as folder:
        draft = Path(folder, test.path.name)
        for each in checked:
            span = span_of(each.owned, test)
            text = "\n" * (span.start - 1) + "".join(test.lines[span.start - 1 : span.stop - 1])
            draft.write_bytes(encode(text))
            verdict = each.call.again(str(draft), each.prefixes)
            if verdict.status:
                report = decode(verdict.stderr).replace(str(draft), f"{test.path} (as generated)")
                message = "the generated checks would not pass, so nothing was written"
                notes = "".join(f"\n{one} hand-written; --force replaces it" for one in kept)
                return Error(message, test.place(each.run.number), report.rstrip() + notes)
    return None


def _diff(old: TestFile, new: TestFile) -> str:
    lines = unified_diff(old.lines, new.lines, str(old.path), f"{old.path} (updated)")
    return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)
