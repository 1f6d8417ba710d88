"""Encodes one call of a function: each instruction, and the functions that it calls in turn."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import partial

from harness.ir import ops, types
from harness.ir.types import METADATA
from harness.ir.values import Inst
from harness.verify.encoding import attributes, promises, unknown
from harness.verify.encoding.constants import constant
from harness.verify.encoding.control import Walk
from harness.verify.encoding.memory import Clobber
from harness.verify.encoding.objects import address_of, has_valid_null, is_volatile
from harness.verify.encoding.rounding import under_flags
from harness.verify.encoding.run import Meaning, Run
from harness.verify.encoding.values import Scalar, Scalars
from harness.verify.langref import limits
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.smt.terms import FALSE, Obstacle, Unsupported, equal, truth
from harness.verify.smt.terms import unknown as variable

_DEEPEST = 4  # calls


def encode_call(run: Run, arguments: list[Scalars]) -> Scalars:
    """Of the function in the run's environment."""
    run.evaluate = partial(constant, run)
    function, signature = run.environment.function, run.environment.signature
    given = [
        attributes.under(run, stated, type_, values)
        for (type_, stated), values in zip(signature.parameters, arguments)
    ]
    run.values = dict(zip(function.arguments, given))
    results = Walk(run, _execute).results()
    if results is None:
        return [Scalar.poisonous(each.bits) for each in scalars.scalar_types(function.result_type)]
    run.undefined_if(truth("noreturn" in signature.attributes))
    results = attributes.under(run, signature.keywords, function.result_type, results)
    for (type_, stated), values in zip(signature.parameters, given):
        if "returned" in stated:
            _check_returned(run, results, values, type_ is function.result_type)
    return results


def _check_returned(run: Run, results: Scalars, argument: Scalars, has_same_type: bool) -> None:
    run.suspect(truth(not has_same_type), "`returned`")
    for result, value in zip(results, argument) if has_same_type else ():
        is_same = equal(result.without_undef.bits, value.without_undef.bits)
        run.suspect(~is_same & ~value.poison, "`returned`")


def _execute(run: Run, inst: Inst) -> Scalars:
    try:
        promises.check_metadata(run, inst)
        if inst.op == "call":
            return _call(run, inst)
        if inst.op in ops.ATOMICS or is_volatile(inst):
            stated = limits.of_metadata(inst, run.module)
            return attributes.under(run, stated, inst.type, unknown.access(run, inst))
        if inst.op not in run.machine.meanings:
            raise Unsupported(f"the instruction {inst.op}")
        return run.machine.meanings[inst.op](run, inst)
    except Unsupported:
        if not run.is_lenient:
            raise
        return _anything(run, inst)


def _anything(run: Run, inst: Inst) -> Scalars:
    run.inst = inst
    if inst.op not in ops.PURE:
        epoch = variable(f"epoch {len(run.memory.log)}", run.events.width)
        run.memory.log.append(Clobber(run.reach, epoch))
    run.new_uses()
    return unknown.answer(run, f"anything {run.is_output} {len(run.readings)}", [])


def _call(run: Run, inst: Inst) -> Scalars:
    site, module = Site(inst, inst.callee, run.module), run.module
    if module.variable(inst.callee) or not site.fits_declaration:
        raise Unsupported("a call that does not fit its callee")
    is_among_branches = run.callees or len(run.entry.function.blocks) > 1
    if site.has("convergent") and is_among_branches and not run.is_lenient:
        raise Unsupported("a convergent call among branches")
    arguments = [_passed(run, site, number) for number in range(len(site.arguments))]
    if meaning := _meaning_of(run, site):
        own = copy(inst)
        own.operands = list(inst.operands)
        for number, (operand, values) in enumerate(zip(site.arguments, arguments)):
            if values and values != run[operand]:
                own.operands[number] = run.stand_in(operand.type, values)
        promises.check_modelled(run, site)
        results = meaning(run, own)
    else:
        results = _of_function(run, site, arguments)
    run.undefined_if(truth(site.has("noreturn")))
    for stated in (*site.result, limits.of_metadata(inst, module)):
        results = attributes.under(run, stated, inst.type, results)
    return results


def _passed(run: Run, site: Site, number: int) -> Scalars:
    operand = site.arguments[number]
    values = [] if operand.type is METADATA else run[operand]
    for stated in site.parameters[number] if values else ():
        if site.callee.startswith("llvm.masked"):  # it is that of the elements that are enabled
            raise Unsupported("a masked access")
        values = attributes.under(run, stated, operand.type, values)
    return values


def _meaning_of(run: Run, site: Site) -> Meaning | None:
    is_plain = not site.call.bundles or site.callee == "llvm.assume"
    if not site.callee.startswith("llvm.") or not is_plain or is_volatile(site.inst):
        return None
    meanings = run.machine.meanings
    return meanings.get(meanings.name_of(site.callee)) or run.machine.meaning_of(site.inst)


def _of_function(run: Run, site: Site, arguments: list[Scalars]) -> Scalars:
    inst, is_defined = site.inst, promises.is_certain(run, site.callee)
    if is_defined:
        results = _inlined(run, site, arguments)
    else:
        results = unknown.call(run, site, arguments, _callee(run, site))
    for number, (operand, values) in enumerate(zip(site.arguments, arguments)):
        if "returned" in site.parameter(number) and (is_defined or operand.type is not inst.type):
            _check_returned(run, results, values, operand.type is inst.type)
        elif "returned" in site.parameter(number):
            results = values
    pairs = zip(scalars.scalar_types(inst.type), results)
    results = [under_flags(run, inst, *pair) for pair in pairs]
    if inst.flags & {"nnan", "ninf"}:  # they are about the arguments too
        for scalar, value in unknown.typed(site.arguments, arguments):
            flagged = under_flags(run, inst, scalar, value._replace(poison=FALSE))
            results, (operand_,) = run.apart(results, [flagged])
            results = [each.poisoned(operand_.poison) for each in results]
    return results


def _callee(run: Run, site: Site) -> Scalar | None:
    if site.pointer:
        pointer = run.settle(run[site.pointer][0])
        run.undefined_if(equal(pointer.bits, 0) & truth(not has_valid_null(run, site.pointer.type)))
        return Scalar(pointer.bits)
    if site.callee.startswith(("llvm.", "asm ")):
        return None
    return Scalar(address_of(run, site.callee, types.pointer(0, run.layout.pointer_bits(0))).bits)


def _inlined(run: Run, site: Site, arguments: list[Scalars]) -> Scalars:
    outer, values, known = run.environment, run.values, set(run.objects)
    callee = replace(outer, function=run.module.functions[site.callee])
    if site.callee in (run.entry.function.name, *run.callees) or len(run.callees) >= _DEEPEST:
        raise Unsupported("calls that recurse or go deep")
    if site.call.bundles or callee.signature.is_variadic:
        raise Unsupported(f"the operands of a call of @{site.callee}")
    promises.check_callee(run, site)
    run.environment, run.has_callees = callee, True
    run.callees.append(site.callee)
    try:
        results = encode_call(run, arguments)
    except Unsupported as obstacle:  # half of a function is nothing that even a search can use
        raise Obstacle(*obstacle.args) from None
    for origin, own in run.objects.items():
        if own.is_local and origin not in known:
            own.is_popped |= run.reach
            if not own.is_private:
                promises.leave_out(run, "the end of a callee's alloca that has escaped")
    run.callees.pop()
    run.environment, run.values, run.inst = outer, values, site.inst
    return results
