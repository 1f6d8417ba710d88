"""Calls that are not arithmetic: the device's state, inline asm, and unknown callees."""

from __future__ import annotations

import re

from harness.ir.types import VOID
from harness.ir.values import Inst
from harness.verify.inline_asm import InlineAsm
from harness.verify.interpreter import resources
from harness.verify.interpreter.state import Meaning, Scalars, State, means, operation
from harness.verify.model import scalars
from harness.verify.model.arrays import scramble
from harness.verify.model.behaviour import Seen
from harness.verify.model.choices import Choices
from harness.verify.model.inputs import look_up


def meaning_of(inst: Inst) -> Meaning | None:
    name = operation(inst)
    if resources.IMAGE.fullmatch(name):
        return resources.image
    if resources.BUFFER_LOAD.fullmatch(name) and inst.type is not VOID:
        return resources.buffer_load
    if name.startswith("asm "):
        return _inline_asm
    if inst.call or re.match(r"(tail )?call [^@]*@llvm\.", inst.text):
        return _unknown_call
    return None


@means(*(f"llvm.amdgcn.work{unit}.id.{axis}" for unit in ("item", "group") for axis in "xyz"))
def _identifier(state: State, inst: Inst) -> Scalars:
    inputs, axis, limit = state.inputs, inst.callee[-1], state.environment.workitem_limit
    bits = inputs.workitem_id(axis, limit) if "item" in inst.callee else inputs.workgroup_id(axis)
    inputs.drawn.append(Seen(inst.callee, inst.type, Choices.exactly(bits)))
    return [Choices.exactly(bits)]


@means("llvm.assume")
def _assume(state: State, inst: Inst) -> Scalars:
    state.undefined_for(state.settle(state[inst.operands[0]][0]) == 0)
    return []


def _inline_asm(state: State, inst: Inst) -> Scalars:
    """It observes the operands that its text mentions, and its result depends on just those."""
    asm = InlineAsm.of(inst)
    seen = [each for n, value in asm.observed.items() for each in state.seen(f"${n}", value)]
    if asm.has_side_effects:
        state.record(asm.kind, inst, seen)
    return asm.results(state.inputs, seen)


def _unknown_call(state: State, inst: Inst) -> Scalars:
    """Any function of its arguments, with any effect. Only the same call can stand for it."""
    name = inst.callee or re.sub(r"%[-\w.$]+|#\d+", "", inst.text)
    if not inst.callee or name.startswith("llvm."):
        state.behaviour.doubt = f"cannot model '{inst.text}'"
    seen = [each for n, value in enumerate(inst.operands) for each in state.seen(f"${n}", value)]
    state.behaviour.abstract = inst.text
    state.record(f"call {name}", inst, seen)
    state.epoch = state.epoch + state.active
    key = state.inputs.noise(name, state.epoch)
    types = scalars.scalar_types(inst.type) if inst.users else ()
    return [Choices.exactly(look_up(scalar, scramble(key, n))) for n, scalar in enumerate(types)]
