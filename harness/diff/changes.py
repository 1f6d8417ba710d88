"""Compares what compilers print, or other programs give to a checker, function by function."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from difflib import unified_diff
from typing import NamedTuple

from harness.dialects import Listing, dialect_of, llvm_ir
from harness.dialects.dialect import described
from harness.errors import Error
from harness.runner import flow
from harness.runner.command import COMPILERS
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.recording import Plan, record
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.runner.tools import Tools
from harness.runner.transcript import Transcript

_OUTSIDE = "outside the functions"


class Change(NamedTuple):
    """One function under one call. Without a diff, it is the same in both."""

    place: str
    subject: str
    before: int  # instructions
    after: int
    diff: str


def changes(test: LitTest, before: Tools, after: Tools) -> Iterator[Change | Error]:
    """The tools are changes to the suite's own. An error is a call that fails with both."""
    others = {name: words for name, words in before.overrides.items() if name not in COMPILERS}
    script = read_script(test)
    earlier = read_script(replace(test, asked=test.asked.under(Tools(overrides=others))))
    is_same = all(before.overrides.get(name) == after.overrides.get(name) for name in COMPILERS)
    compares_compilers, checkers = not (others and is_same), _checkers(earlier, script)
    may_compile = script.compilers or any(run.may_hide_calls for run in script.lines)
    if not (checkers or script.error or (compares_compilers and may_compile)):
        return
    old = record(test, earlier, Plan(test.tools.under(before)))
    new = record(test, script, Plan(test.tools.under(after)))
    script = new.script
    if [site[:2] for site in old.script.sites] != [site[:2] for site in script.sites]:
        subject = "its scripts call other tools than before the change"
        yield Change(script.file.place(1), subject, 0, 0, "\n")
        return
    for site in sorted([*(script.compilers if compares_compilers else ()), *checkers]):
        line = script.sites[site].line
        failed_before, failed_after = (_failure(each, site) for each in (old, new))
        if failed_before and failed_after:
            yield failed_after
        elif failure := failed_before or failed_after:
            subject = f"fails only {'before' if failed_before else 'after'} the change"
            place = script.file.place(line)
            yield Change(place, subject, 0, 0, failure.render(place))
        elif any(_is_unseen(each, site) for each in (old, new)):
            message = f"cannot get {script.sites[site].name} to print its code"
            yield Error(message, script.file.place(line))
        else:
            stage = script.stage(site) if site in script.compilers else ""
            where = ", ".join(filter(None, (f"RUN line {line}", stage)))
            for outputs in zip(_outputs(old, site), _outputs(new, site)):
                yield from _compared(script.file, line, where, *map(_pieces, outputs))


def _checkers(earlier: Script, script: Script) -> list[int]:
    """Those from the first line on that runs another program than before."""
    pairs = zip(earlier.lines, script.lines)
    changed = [
        new.number
        for old, new in pairs
        if _portable(old.plain, earlier) != _portable(new.plain, script)
    ]
    later = (check for check in flow.checks(script) if changed and check.run.number >= changed[0])
    return [check.checker.site for check in later if check.checker.site is not None]


def _portable(text: str, script: Script) -> str:
    """Each run has a temporary folder of its own."""
    return text.replace(str(script.folder), "%T")


def _failure(transcript: Transcript, site: int) -> Error | None:
    if site in transcript.script.compilers:
        return transcript.failure_at(site)
    line = transcript.script.sites[site].line
    return transcript.failure_at(site) or transcript.failure_before(line)


def _is_unseen(transcript: Transcript, site: int) -> bool:
    calls = (call for call in transcript.compilers if call.site == site)
    silent = (call for call in calls if call.output is None and not call.status)
    return any(not call.command.only_describes_itself for call in silent)


def _outputs(transcript: Transcript, site: int) -> list[str]:
    found = [call.output for call in transcript.compilers if call.site == site]
    found += [call.input for call in transcript.checkers if call.site == site]
    texts = (llvm_ir.as_text(each) for each in found if each is not None)
    return [_portable(text, transcript.script) for text in texts]


def _pieces(output: str) -> dict[str, Listing]:
    dialect = dialect_of(output)
    return dialect.listings(output) | {_OUTSIDE: Listing("", dialect.outside_functions(output))}


def _compared(
    test: TestFile, line: int, where: str, old: dict[str, Listing], new: dict[str, Listing]
) -> Iterator[Change]:
    # Declarations and kernel settings follow from the functions, so they only matter by themselves.
    outside = old.pop(_OUTSIDE), new.pop(_OUTSIDE)
    if old == new and (outside[0] != outside[1] or not old):
        yield Change(test.place(line), f"{_OUTSIDE} ({where})", 0, 0, _diff(*outside))
    for name in old | new:
        before, after = (side.get(name, Listing("", ())) for side in (old, new))
        place, diff = test.place(test.starts.get(name, line)), _diff(before, after)
        subject = f"{described(name)} ({where})"
        yield Change(place, subject, before.instructions, after.instructions, diff)


def _diff(before: Listing, after: Listing) -> str:
    old, new = ([*filter(None, [each.header]), *each.lines] for each in (before, after))
    return "".join(f"{line}\n" for line in list(unified_diff(old, new, lineterm=""))[2:])
