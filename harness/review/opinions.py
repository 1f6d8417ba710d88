"""The judge's verdict on a function, over all the RUN lines that compile it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from harness.dialects.dialect import unnumbered
from harness.review.changes import (
    AGREES,
    NOT_CHECKED,
    UNEXPLAINED,
    VERDICTS,
    WAIVED,
    Change,
    Kind,
    Opinion,
    Variant,
)
from harness.verify.suite.cells import Cell, Verdict

_UNJUDGED = Opinion(NOT_CHECKED, "the judge has no cell for it")


def judged(
    changes: Sequence[Change], own: Sequence[Cell], options: Sequence[str]
) -> Iterator[Change]:
    """The changes of one test with their verdicts, and its other functions that are wrong."""
    verdicts = _opinions(own, options)
    names = [c.function if c.function in verdicts else unnumbered(c.function) for c in changes]
    for change, name in zip(changes, names):
        otherwise = verdicts.get("*", _UNJUDGED if name else Opinion())
        yield replace(change, opinion=verdicts.get(name, otherwise))
    places = {cell.function: (str(cell.path), cell.line) for cell in own}
    for name in verdicts.keys() - names:
        if verdicts[name].is_mismatch:
            variant = Variant((verdicts[name].run_line,), Kind.UNCHANGED, "")
            yield Change(*places[name], name, [variant], verdicts[name])


def _opinions(cells: Iterable[Cell], options: Sequence[str]) -> dict[str, Opinion]:
    """The options are those that a replay needs."""
    by_function = defaultdict[str, list[Opinion]](list)
    for cell in cells:
        verdict = _verdict(cell)
        reason = "" if verdict == AGREES else cell.finding
        report = cell.report(options) if cell.judgement.is_mismatch else ""
        by_function[cell.function].append(Opinion(verdict, reason, report, cell.run_line))
    return {
        name: min(own, key=lambda each: VERDICTS.index(each.verdict))
        for name, own in by_function.items()
    }


def _verdict(cell: Cell) -> str:
    if cell.waiver:
        return WAIVED
    is_unexplained = cell.judgement.is_mismatch and cell.verdict is Verdict.NOT_CHECKED
    return UNEXPLAINED if is_unexplained else cell.verdict.value
