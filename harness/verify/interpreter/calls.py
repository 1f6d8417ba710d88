"""Calls: what every one promises, and which kind of callee it has."""

from __future__ import annotations

import re
from copy import copy
from itertools import chain

import numpy as np

from harness.ir.symbols import Symbols, mentioned
from harness.ir.types import METADATA, PointerType
from harness.ir.values import Inst, Local
from harness.verify.interpreter import frames, intrinsics, library, promises, unknown
from harness.verify.interpreter.constants import address_of
from harness.verify.interpreter.floats import under_flags
from harness.verify.interpreter.inline_asm import InlineAsm
from harness.verify.interpreter.state import Meaning, Scalars, State, Table
from harness.verify.langref import limits, rights, vocabulary
from harness.verify.langref.names import operation
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import POISON, either
from harness.verify.model.places import Kind
from harness.verify.verdicts import NotChecked

TABLE = Table()
_WRITES_ITS_FIRST = re.compile(r"(llvm\.)?mem(c?cpy|move|set)|st[rp]n?(cpy|cat)")


@TABLE.means("call", "invoke")
def _call(state: State, inst: Inst) -> Scalars:
    if inst.callee:
        return _call_of(state, inst, inst.callee)
    results = list(map(state.poison, scalars.scalar_types(inst.type)))
    pointer, unwinding = state.settle(inst.operands[0]).bits, state.nobody
    state.undefined_for(pointer == 0, "calls null")
    if "callees" in inst.attachments:
        listed = mentioned(" ".join(state.module.node(inst.attachments["callees"])))
        fits = [pointer == address_of(state, name).first for name in listed]
        state.undefined_for(~np.any([state.nobody, *fits], 0), "calls none of its !callees")
    left = state.active
    known = {name: each for name, each in state.world.globals.items() if each.kind is Kind.NONE}
    callees = [(name, pointer == each.low) for name, each in known.items()]
    for name, inputs in (*callees, ("", left)):
        inputs, left = inputs & left, left & ~inputs
        with state.only(inputs):
            if state.active.any():
                own = _call_of(state, inst, name)
                results = [either(inputs, *pair) for pair in zip(own, results)]
                unwinding = unwinding | state.unwinding
    state.unwinding = unwinding
    return results


def _call_of(state: State, inst: Inst, callee: str) -> Scalars:
    module = state.module
    if module.variable(callee):
        raise NotChecked(f"cannot model a call of the variable or alias @{callee}")
    site = Site(inst, callee, module)
    if not site.fits_declaration:
        if not inst.callee:
            state.undefined_for(state.active, f"does not fit the declaration of @{callee}")
            return list(map(state.poison, scalars.scalar_types(inst.type)))
        if callee in module.functions:
            raise NotChecked("'{}' does not fit the definition of its callee", inst.text)
        state.doubt("'{}' does not fit the declaration of its callee", instruction=inst.text)
        site.forget_declaration()
    vocabulary.check_call(chain(site.result, *site.parameters), site.function, module)
    library.add_guarantees(state, site)
    meaning = _meaning_of(state, site)
    arguments = [_argument(state, site, n) for n in range(len(site.arguments))]
    if meaning:
        results = _modelled(state, site, meaning, arguments)
    elif state.platform.runs_callees and _is_certain(site, module):
        results = frames.run_callee(state, site, arguments)
    else:
        results = unknown.call(state, site, arguments)
    if site.has("noreturn"):
        state.undefined_for(state.active, "returns, though it is noreturn")
    if not meaning:
        types = scalars.scalar_types(inst.type)
        results = [under_flags(state, inst, *pair) for pair in zip(types, results)]
        for operand, values in zip(site.arguments, arguments) if inst.flags else ():
            for value in values:  # `nnan` and `ninf` are about these too
                is_poison = under_flags(state, inst, operand.type.scalar, value).has(POISON)
                results = [each.marked(POISON, is_poison > value.has(POISON)) for each in results]
    for attributes in (*site.result, limits.of_metadata(inst, module)):
        results = promises.under(state, attributes, inst.type, results, inst)
    return results


def _is_certain(site: Site, module: Symbols) -> bool:
    """Whether the module's definition is the one that is called."""
    return site.callee in module.functions and not (
        site.signature and site.signature.is_replaceable
    )


def _argument(state: State, site: Site, number: int) -> Scalars:
    operand = site.arguments[number]
    if operand.type is METADATA:
        return []
    values = state[operand]
    for attributes in site.parameters[number]:
        if "byval" in attributes or site.callee.startswith(("llvm.masked", "llvm.vp.")):
            # That of the copy, or of the elements that are enabled.
            attributes = {name: value for name, value in attributes.items() if name != "align"}
        values = promises.under(state, attributes, operand.type, values, operand, lasts=False)
    return values


def _meaning_of(state: State, site: Site) -> Meaning | None:
    inst, name = site.inst, operation(site.inst)
    if not inst.callee or (
        site.call.bundles and name not in ("llvm.assume", "llvm.experimental.guard")
    ):
        return None
    if name.startswith("asm "):
        is_opaque = "~{memory}" in name and not state.world.inputs.is_for_code
        return None if is_opaque else _inline_asm
    if own := state.platform.meaning_of(state, site):
        return own
    if name.startswith("llvm."):
        return intrinsics.unconstrained(state, inst)
    # A backend calls the library as it is told to.
    return None if state.world.inputs.is_for_code else library.meaning_of(state, site)


def _modelled(state: State, site: Site, meaning: Meaning, arguments: list[Scalars]) -> Scalars:
    """The meaning finds its operands as the attributes have left them."""
    inst = site.inst
    for number, operand in enumerate(site.arguments):
        if isinstance(operand.type, PointerType) and re.match(
            r"(llvm\.)?mem|bcmp|st[rp]", site.callee
        ):
            is_written = not number and _WRITES_ITS_FIRST.match(site.callee)
            if not site.pointer_rights(number) & (rights.WRITE if is_written else rights.READ):
                raise NotChecked("'{}' promises not to do what its callee does", inst.text)
    if not site.callee.startswith(("llvm.", "asm ")):
        library.check_promises(state, site)
    changed = {
        number: values
        for number, (operand, values) in enumerate(zip(site.arguments, arguments))
        if values and any(a is not b for a, b in zip(values, state[operand]))
    }
    if not changed and inst.op == "call":
        return meaning(state, inst)
    stand_in = copy(inst)
    stand_in.operands = operands = list(inst.operands if inst.op == "call" else inst.operands[:-2])
    for number, values in changed.items():
        if (values[0].marks != state[operands[number]][0].marks).any() or len(values) > 1:
            operands[number] = Local(operands[number].type)
            state.frame.values[operands[number]] = values
    return meaning(state, stand_in)


def _inline_asm(state: State, inst: Inst) -> Scalars:
    """It observes the operands that its text mentions, and its result depends on just those."""
    asm = InlineAsm.of(inst)
    seen = [each for n, value in asm.observed.items() for each in state.seen(f"${n}", value)]
    for number, value in asm.observed.items():
        for each in state[value] if asm.constraints[number] == "s" else ():
            state.platform.must_be_uniform(state, each.first, "a scalar operand of inline asm")
    runs = state.observer.asm_runs
    if asm.has_side_effects:
        state.record(Event(asm.kind, inst.text, state.active, seen))
        runs[asm.kind] = runs[asm.kind] + state.active
        if asm.has_scalar_result:
            state.platform.must_be_uniform(state, runs[asm.kind], "how often inline asm has run")
    return asm.results(state.world.inputs, seen, runs[asm.kind])
