"""Rule coverage: for each rule, is there a test that agrees with it and turns red without it?"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from harness.dialects import dialect_of, llvm_ir
from harness.files import encode
from harness.runner import flow
from harness.runner.calls import CompilerCall
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.transcript import Plan, record
from harness.verify.cells import Cell, Verdict


class Firings(NamedTuple):
    """A call of our compiler in a green test."""

    test: LitTest
    call: CompilerCall
    functions: dict[str, list[str]]  # for each rule, those in which it fired, and which agree


def firings(test: LitTest, call: CompilerCall, cells: Iterable[Cell]) -> Firings:
    """A function that was not checked is no evidence: its checks may record a miscompile."""
    agreeing = {cell.function for cell in cells if cell.verdict is Verdict.AGREES}
    functions = defaultdict(list)
    for function, rules in call.fired.items():
        for rule in rules if function in agreeing else ():
            functions[rule].append(function)
    return Firings(test, call, dict(functions))


def is_needed(rule: str, candidates: Sequence[Firings]) -> bool:
    for each in sorted(candidates, key=lambda each: len(each.functions[rule])):
        functions = each.functions[rule]
        if _is_red(each, _recompiled(each.call, functions, [rule], alone=True)):
            # Leaving functions out can renumber attributes and metadata, which is red as well.
            if not _is_red(each, _recompiled(each.call, functions, [], alone=True)):
                return True
            if _is_red(each, _recompiled(each.call, functions, [rule], alone=False)):
                return True
    return False


def _recompiled(
    call: CompilerCall, functions: Collection[str], without: list[str], alone: bool
) -> bytes | None:
    """The call's output with these functions compiled anew, `alone` or in their whole module."""
    whole, source = _as_text(call.output), _as_text(call.input)
    other = call.again(without, encode(llvm_ir.with_only(functions, source) if alone else source))
    if other.output is None:
        return None
    return encode(dialect_of(whole).spliced(whole, _as_text(other.output), functions))


def _as_text(code: bytes | None) -> str:
    return llvm_ir.as_text(code) if code else ""


def _is_red(firings: Firings, output: bytes | None) -> bool:
    """Whether a checker objects when the compiler gives this output instead."""
    if output in (None, firings.call.output):
        return False
    assert output is not None
    script, site = read_script(firings.test), firings.call.site
    readers = [
        check.run
        for check in flow.checks(script)
        if any(compiler.site == site for compiler in check.origin.compilers)
    ]
    lines = script.needed_for(*readers, script.line_of(site))
    transcript = record(
        firings.test, script, Plan(checks=True, lines=lines, outputs={site: output})
    )
    return transcript.outcome.is_failure and any(call.status for call in transcript.checkers)
