"""Promises that the formulas leave out. The source's do no harm; the output's cost the proof."""

from __future__ import annotations

from harness.ir.values import Inst
from harness.verify.encoding.run import Run
from harness.verify.encoding.unknown import ANYTHING, holds_pointers
from harness.verify.langref import limits, rights
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among, reachable
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import HINTING_METADATA, UNPROVABLE_OF_CALLS
from harness.verify.smt.terms import Unsupported

_ENCODED_METADATA = {*limits.METADATA, *HINTING_METADATA, "fpmath", "callees"}


def rights_through(side: Environment, number: int) -> int:
    """What the function may do with one of its arguments."""
    signature = side.signature
    allowed = rights.of_function(signature.attributes).arguments
    return allowed & rights.of_pointer(signature.parameters[number][1])


def leave_out(run: Run, promise: str) -> None:
    run.givens.leave_out(promise)
    if run.is_output and not run.is_lenient:
        raise Unsupported(promise)


def check_metadata(run: Run, inst: Inst) -> None:
    for kind in sorted(inst.attachments.keys() - _ENCODED_METADATA) if inst.metadata else ():
        if kind == "tbaa" and not inst.callee.startswith("llvm."):  # it is held to the source's
            run.givens.leave_out("!tbaa")
        else:
            leave_out(run, f"!{kind}")


def check_modelled(run: Run, site: Site) -> None:
    """The call of an intrinsic may promise more than its declaration does."""
    if not site.function[0] and not any(own[0] for own in site.parameters):
        return
    declared = site.bare()
    declared.function, declared.parameters = site.function[1:], [own[1:] for own in site.parameters]
    numbers = [n for n, each in enumerate(site.arguments) if holds_pointers(each.type)]
    before, after = ([each.rights, *map(each.pointer_rights, numbers)] for each in (declared, site))
    if before != after or site.unprovable - declared.unprovable:
        leave_out(run, "the promises of a call")


def check_callee(run: Run, site: Site) -> None:
    """One that only computes keeps any promise. We do not follow pointers into any other."""
    numbers = range(len(site.arguments))
    is_plain = site.rights == ANYTHING and not site.unprovable and not site.call.tail
    is_plain &= all(site.pointer_rights(number) == rights.ANY_USE for number in numbers)
    is_plain &= "null_pointer_is_valid" not in run.entry.function.attributes
    is_plain &= not site.inst.attachments.keys() & {"tbaa", "callees"}
    functions = functions_among(run.module, reachable(run.module, [site.callee]))
    if any("null_pointer_is_valid" in each.attributes for each in functions):
        raise Unsupported("a callee for which null is valid")
    if not is_plain and not all(_only_computes(run, inst) for each in functions for inst in each):
        leave_out(run, f"the promises of @{site.callee}")


def is_certain(run: Run, callee: str) -> bool:
    """Whether the module has the very body that will run."""
    signature = run.module.signature(callee)
    return bool(callee in run.module.functions and signature and not signature.is_replaceable)


def _only_computes(run: Run, inst: Inst) -> bool:
    is_intrinsic = inst.callee.startswith("llvm.") and run.machine.meanings.name_of(inst.callee)
    if inst.op == "fence" or (inst.call and not (is_intrinsic or is_certain(run, inst.callee))):
        return False
    return not any(holds_pointers(each.type) for each in (inst, *inst.operands))


def check_signatures(source: Environment, output: Run) -> None:
    """We hold the output to a new promise only where we know what each pointer is based on."""
    before, after = source.signature, output.entry.signature
    pairs = [(before.keywords, after.keywords), (before.attributes, after.attributes)]
    pairs += [(old, new) for (_, old), (_, new) in zip(before.parameters, after.parameters)]
    for old, new in pairs:
        for name in sorted(UNPROVABLE_OF_CALLS & new.keys()):
            if name == "initializes" or old.get(name) != new[name]:
                raise Unsupported(name)
    if "null_pointer_is_valid" in before.attributes.keys() - after.attributes.keys():
        raise Unsupported("null_pointer_is_valid")
    if output.entry.fast_math - source.fast_math:
        raise Unsupported("a function's new fast-math attribute")
    was, now = (rights.of_function(each.attributes) for each in (before, after))
    numbers = [n for n, (type_, _) in enumerate(after.parameters) if holds_pointers(type_)]
    lost = (rights_through(source, n) & ~rights_through(output.entry, n) for n in numbers)
    is_opaque = output.has_callees or not all(each.is_named for each in output.objects.values())
    if is_opaque and (was & now != was or any(lost)):
        raise Unsupported("a new promise about callees or loaded pointers")
