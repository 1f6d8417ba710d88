"""The values of constants, and what constant globals hold."""

from __future__ import annotations

import re

import numpy as np

from harness.files import encode
from harness.ir.tokens import unquote
from harness.ir.types import ArrayType, PointerType, StructType, Type
from harness.ir.values import Aggregate, Const, Undef, Value, Verbatim
from harness.verify.interpreter.state import Scalars, State
from harness.verify.model import scalars
from harness.verify.model.arrays import Numbers
from harness.verify.model.choices import UNDEF, Choices
from harness.verify.model.contents import POISON_BYTE, UNDEF_BYTE
from harness.verify.model.places import NULL, Kind
from harness.verify.verdicts import NotChecked

MAX_INITIALIZER = 1 << 22  # bytes


def constant(state: State, value: Value) -> Scalars:
    types = scalars.scalar_types(value.type)
    match value:
        case Const(bits):
            return [_scalar(state, value.type, bits)]
        case Undef(poison=True):
            return list(map(state.poison, types))
        case Undef():
            return [Choices.anything(state.count, scalars.width(each), UNDEF) for each in types]
        case Aggregate(elements):
            return [scalar for element in elements for scalar in state[element]]
    assert isinstance(value, Verbatim)
    text = value.text
    if text == "zeroinitializer":
        return [_scalar(state, each, 0) for each in types]
    if text.startswith('c"'):
        return [state.constant(byte) for byte in encode(unquote(text[1:]))]
    if text.startswith("0x"):
        # The two halves of a 128-bit float are written with the lower first.
        digits = text[19:] + text[3:19] if value.type.bits == 128 else text[3:]
        return [_scalar(state, value.type, int(digits, 16))]
    if text.startswith("@"):
        return [address_of(state, text[1:])]
    inst = state.module.expression(re.sub(r"inrange\([-\d, ]*\) ", "", text))  # a promise
    if inst.op not in state.platform.meanings:
        raise NotChecked("cannot model the constant '{}'", text)
    # It is computed once, for those who come later as well.
    active, state.active = state.active, ~state.nobody
    found, state.active = state.platform.meanings[inst.op](state, inst), active
    return found


def _scalar(state: State, scalar: Type, bits: int) -> Choices:
    value = state.constant(bits, scalars.width(scalar))
    is_null = isinstance(scalar, PointerType) and not scalar.address_space
    return value.based_on(np.full(state.count, NULL)) if is_null else value


def address_of(state: State, name: str) -> Choices:
    variable = state.module.variable(name)
    if (
        variable
        and variable.kind == "alias"
        and variable.initializer
        and not variable.is_replaceable
    ):
        return state[variable.initializer][0]
    side = state.world.modules.index(state.module)
    allocation, key = state.world.place(name, side), state.world.plan.key(side, name)
    if not variable or key in state.heap.initialized:
        return allocation.pointer
    low, is_constant = int(allocation.low[0]), variable.kind == "constant"
    is_known = is_constant and not variable.is_replaceable
    if variable.initializer and (is_known or key in state.world.plan.initial):
        state.heap.initialized.add(key)
        if state.layout.store_size(variable.type) > MAX_INITIALIZER:
            raise NotChecked(f"cannot model @{name}, which is over {MAX_INITIALIZER >> 20} MB")
        state.heap.memory.define(low, bytes_in(state, variable.initializer), is_known)
    elif is_constant:
        state.heap.initialized.add(key)
        state.heap.memory.hold(low, int(allocation.high[0]) - low)
    return allocation.pointer


def start_variables(state: State) -> None:
    world, objects, plan = state.world, state.heap.objects, state.world.plan
    side = world.modules.index(state.module)
    for key in sorted(plan.initial):
        for name in filter(state.module.variable, plan.names(side, key)):
            address_of(state, name)
    placed = world.globals.items()
    variables = {key: each for key, each in placed if each.kind is Kind.GLOBAL}
    objects.hidden = [each for key, each in variables.items() if key in plan.hidden]
    objects.unseen = [each for key, each in variables.items() if key in plan.unseen]
    objects.shifting = [each for key, each in variables.items() if key in plan.shifting]
    objects.inert = {each for key, each in variables.items() if key in plan.inert}


def bytes_in(state: State, value: Value) -> Numbers:
    """References to them. They are the same for all inputs, as the addresses of globals are."""
    type_, layout = value.type, state.layout
    found = np.full(layout.store_size(type_), UNDEF_BYTE)
    match value:
        case Undef(poison=is_poison):
            found[:] = POISON_BYTE if is_poison else UNDEF_BYTE
        case Verbatim(text="zeroinitializer"):
            found[:] = 0
        case Verbatim(text=text) if text.startswith('c"'):
            found[:] = [8 * byte for byte in encode(unquote(text[1:]))]
        case Const(bits) if type_.bits % 8 == 0:
            data = bits.to_bytes(len(found), "big" if layout.is_big_endian else "little")
            found[:] = [8 * byte for byte in data]
        case Aggregate(elements) if isinstance(type_, StructType | ArrayType):
            for index, element in enumerate(elements):
                own, at = bytes_in(state, element), layout.member_offset(type_, index)
                found[at : at + len(own)] = own
        case _:
            values = scalars.recast(state[value], type_, scalars.stored_as(type_), layout)
            for each, (scalar, at) in zip(values, scalars.in_memory(type_, layout)):
                size = scalars.size(scalar)
                found[at : at + size] = state.heap.memory.references_to(each, size, np.arange(1))[0]
    return found
