"""The promises that no run can bear out. The output may keep them, but not make new ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from harness.ir import cfg
from harness.ir.symbols import Symbols
from harness.ir.values import Function
from harness.verify.interpreter.exceptions import clauses
from harness.verify.langref import rights
from harness.verify.langref.environment import Environment
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import UNPROVABLE, UNPROVABLE_METADATA
from harness.verify.verdicts import NotChecked, unproven

_OF_CALLEES = UNPROVABLE - {"noalias"}  # which we follow through a callee that we run
_ENDS = {"willreturn", "mustprogress"}
# The interpreter reads these, or they only tune the code.
_FREE_TO_CHANGE = (
    *("no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math"),
    *("approx-func-fp-math", "less-precise-fpmad", "min-legal-vector-width", "no-jump-tables"),
    *("amdgpu-memory-bound", "amdgpu-wave-limiter", "function-inline-cost-multiplier"),
)
_SET_BY = {"target-cpu": "mcpu", "target-features": "mattr"}


def check(
    source: Environment,
    output: Environment,
    reached: Sequence[Sequence[Function]],
    has_left_inputs: bool,
) -> None:
    """Each side's `reached` starts with the function itself."""
    before, after = (set(_made(*pair)) for pair in zip((source.module, output.module), reached))
    new = [promise for _, promise in sorted(after - before)]
    new += _changed_strings(source, output)
    new += ["lack of convergent"] if _drops_convergence(source, output) else []
    if has_left_inputs:
        new += _new_ends(source.module, output.module, reached)
    if new:
        why = unproven(new[0])
        raise NotChecked(why.text, reason=why.reason)


def _made(module: Symbols, functions: Sequence[Function]) -> Iterator[tuple[str, str]]:
    """Each with its place."""
    for function in functions:
        signature, is_first = module.signature(function.name), function is functions[0]
        assert signature
        places = [signature.attributes, *(own for _, own in signature.parameters)]
        for number, attributes in enumerate(places):
            for name in attributes.keys() & (UNPROVABLE if is_first else _OF_CALLEES):
                place = f"{number} {attributes[name]}" if is_first else function.name
                yield place, name
        for inst in function:
            yield from (("", f"!{kind}") for kind in inst.attachments.keys() & UNPROVABLE_METADATA)
            if inst.callee.startswith("llvm.invariant.start"):
                yield "", "llvm.invariant.start"
            yield from ((found, "inrange") for found in re.findall(r"inrange\(.*?\)", inst.text))
            yield from (("", f"'{clause}'") for clause in clauses(inst))
            if inst.op == "ptrtoaddr":  # unlike ptrtoint, it does not expose the object
                yield "", "ptrtoaddr"
            if inst.callee in module.functions:
                promised = Site(inst, inst.callee, module).unprovable
                yield from ((inst.callee, name) for _, name, _ in promised if name in _OF_CALLEES)


def _changed_strings(source: Environment, output: Environment) -> Iterator[str]:
    """An attribute in quotes is for a target, and we cannot tell what most of them promise."""
    before, after = source.signature.attributes, output.signature.attributes
    for name in sorted(source.module.quoted_attributes | output.module.quoted_attributes):
        is_asked_for = source.command.option(_SET_BY.get(name, name)) is not None
        is_asked_for |= source.command.switch(f"enable-{name}")
        if before.get(name) != after.get(name) and not (is_asked_for or name in _FREE_TO_CHANGE):
            yield f'"{name}"' if name in after else f'lack of "{name}"'


def _drops_convergence(source: Environment, output: Environment) -> bool:
    if (
        "convergent" in output.signature.attributes
        or "convergent" not in source.function.attributes
    ):
        return False
    calls = (Site(inst, inst.callee, output.module) for inst in output.function if inst.call)
    return any(site.has("convergent") and site.callee != output.function.name for site in calls)


def _new_ends(
    source: Symbols, output: Symbols, reached: Sequence[Sequence[Function]]
) -> Iterator[str]:
    """That a function ends, if some runs of it did not."""
    before, after = reached
    order = {function.name: number for number, function in enumerate(after)}
    has_loops = any(map(cfg.has_loops, after))
    may_recurse = any(order.get(i.callee, len(order)) <= order[f.name] for f in after for i in f)
    if not (has_loops or may_recurse):
        return
    earlier = {**{function.name: function for function in before}, after[0].name: before[0]}
    for function in after:
        known = _ENDS & earlier.get(function.name, function).attributes.keys()
        allowed = rights.of_function(function.attributes)
        only_reads = not (allowed.general & rights.ANY_WRITE or allowed.arguments & rights.WRITE)
        if not ("willreturn" in known or (known and only_reads)):
            yield from sorted(_ENDS & function.attributes.keys() - known)
    must_progress = "llvm.loop.mustprogress"
    if must_progress in output.text and must_progress not in source.text:
        yield from [] if _ENDS & before[0].attributes.keys() else [must_progress]
