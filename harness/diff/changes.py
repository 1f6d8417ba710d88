"""Compares the output of each call of a compiler, function by function."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff
from typing import NamedTuple

from harness.dialects import WRITTEN_BY, Listing, llvm_ir
from harness.errors import Error
from harness.runner.calls import CompilerCall
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.testfile import TestFile
from harness.runner.tools import Tools
from harness.runner.transcript import Plan, Transcript, record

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
    script = read_script(test)
    if not script.compilers and not script.error:
        return
    old, new = (record(test, script, Plan(test.tools.under(asked))) for asked in (before, after))
    for site in script.compilers:
        line = script.sites[site].line
        failed_before, failed_after = old.failure_at(site), new.failure_at(site)
        if failed_before and failed_after:
            yield failed_after
        elif failure := failed_before or failed_after:
            subject = f"fails only {'before' if failed_before else 'after'} the change"
            place = script.file.place(line)
            yield Change(place, subject, 0, 0, failure.render(place))
        else:
            where = ", ".join(filter(None, (f"RUN line {line}", script.stage(site))))
            for calls in zip(_calls(old, site), _calls(new, site)):
                yield from _compared(script.file, line, where, *map(_pieces, calls))


def _calls(transcript: Transcript, site: int) -> list[CompilerCall]:
    return [call for call in transcript.compilers if call.site == site and call.output is not None]


def _pieces(call: CompilerCall) -> dict[str, Listing]:
    dialect, output = WRITTEN_BY[call.command.program], llvm_ir.as_text(call.output or b"")
    return dialect.listings(output) | {_OUTSIDE: Listing("", dialect.outside_functions(output))}


def _compared(
    test: TestFile, line: int, where: str, old: dict[str, Listing], new: dict[str, Listing]
) -> Iterator[Change]:
    # Declarations and kernel settings follow from the functions, so they only matter by themselves.
    outside = old.pop(_OUTSIDE), new.pop(_OUTSIDE)
    if old == new and outside[0] != outside[1]:
        yield Change(test.place(line), f"{_OUTSIDE} ({where})", 0, 0, _diff(*outside))
    for name in old | new:
        before, after = (side.get(name, Listing("", ())) for side in (old, new))
        place, diff = test.place(test.functions.get(name, line)), _diff(before, after)
        yield Change(place, f"@{name} ({where})", before.instructions, after.instructions, diff)


def _diff(before: Listing, after: Listing) -> str:
    old, new = ([*filter(None, [each.header]), *each.lines] for each in (before, after))
    return "".join(f"{line}\n" for line in list(unified_diff(old, new, lineterm=""))[2:])
