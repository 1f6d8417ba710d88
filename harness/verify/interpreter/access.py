"""Addresses, loads and stores."""

from __future__ import annotations

from harness.ir import layout
from harness.ir.types import PointerType, StructType, Type, member
from harness.ir.values import Const, Inst, Undef, Value
from harness.verify.interpreter.state import Scalars, State, lanewise, means
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, filled, ones, signed, unsigned
from harness.verify.model.behaviour import Event, NotChecked, Seen
from harness.verify.model.choices import POISON, Choices, exact_combinations
from harness.verify.model.inputs import ADDRESS_BITS

_GLOBAL_SPACES = (0, 1, 4)  # flat, global and constant pointers all reach the same memory
_CONSTANT = 4
_NULL_PAGE = 4096


@lanewise("getelementptr")
def _element_pointer(state: State, inst: Inst, address: Choices, *indices: Choices) -> Choices:
    """We know no object's bounds, so `inbounds` makes no poison."""
    if inst.type.scalar.bits > 64:
        raise NotChecked(f"cannot model '{inst.text}'")
    inside: Type | None = None
    for operand, index in zip(inst.operands[1:], indices):
        address, index = exact_combinations(address, index)
        if isinstance(inside, StructType):
            field = int(index.bits[0])
            step = filled(len(index.bits), layout.member_offset(inside, field))
            inside = member(inside, field)
        else:
            inside = member(inside, 0) if inside else inst.source_type
            if not layout.allocation_size(inside) and inside.text[0] not in "[{":
                raise NotChecked(f"cannot model the size of {inside}")
            steps = unsigned(signed(index.bits, scalars.width(operand.type.scalar)), 64)
            step = steps * layout.allocation_size(inside)
        address = address.with_bits(address.bits + step & ones(inst.type.scalar.bits))
    return address


@lanewise("addrspacecast")
def _cast_address(state: State, inst: Inst, address: Choices) -> Choices:
    if not {_space(inst), _space(inst.operands[0])} <= set(_GLOBAL_SPACES):
        raise NotChecked(f"cannot model '{inst.text}'")
    return address


@means("load")
def _load(state: State, inst: Inst) -> Scalars:
    address = _address(state, inst, inst.operands[0])
    places = scalars.in_memory(inst.type)
    values = []
    for name, (scalar, offset) in zip(scalars.names(f"%{inst.name or 'load'}", inst.type), places):
        if address is None:
            value = Choices.exactly(state.inputs.draw(name, scalar))
        else:
            state.memory.initial.plant(name, address + offset, scalar, state.active)
            value = state.memory.read(address + offset, scalars.size(scalar))
        values.append(Seen(name, scalar, _without_padding(value, scalars.width(scalar))))
    # Nothing can tell when constant memory is read.
    if "volatile" in inst.flags and (address is None or _space(inst.operands[0]) != _CONSTANT):
        state.behaviour.trace.append(_access(state, inst, inst.type, address, values))
    return [seen.value for seen in values]


@means("store")
def _store(state: State, inst: Inst) -> Scalars:
    value, pointer = inst.operands
    address = _address(state, inst, pointer)
    padded = [_with_padding(seen) for seen in state.seen("value", value)]
    store = _access(state, inst, value.type, address, padded)
    state.memory.write(store)
    state.behaviour.stores.append(store)
    if "volatile" in inst.flags:
        state.behaviour.trace.append(store)
    return []


def _address(state: State, inst: Inst, pointer: Value) -> Bits | None:
    """None for `undef` or `poison`: tests keep values alive with volatile accesses to those."""
    if isinstance(pointer, Undef):
        state.undefined_for(state.active & ("volatile" not in inst.flags))
        return None
    if pointer.type.bits > 64:
        raise NotChecked(f"cannot model '{inst.text}'")
    address, space = state.settle(state[pointer][0]), _space(pointer)
    state.undefined_for(address % inst.align != 0)
    if space not in _GLOBAL_SPACES:
        return address | space << ADDRESS_BITS
    # A constant such as null is the test's own choice.
    is_unmapped = (address < _NULL_PAGE) & (not isinstance(pointer, Const))
    state.undefined_for(is_unmapped | (address >> ADDRESS_BITS - 1 != 0))
    return address


def _access(
    state: State, inst: Inst, type_: Type, address: Bits | None, values: list[Seen]
) -> Event:
    places = scalars.in_memory(type_)
    size = max((offset + scalars.size(scalar) for scalar, offset in places), default=0)
    offsets = [offset for _, offset in places]
    return Event(inst.op, inst.text, state.active, values, address, offsets, size)


def _space(pointer: Value) -> int:
    assert isinstance(pointer.type.scalar, PointerType)
    return pointer.type.scalar.address_space


def _with_padding(seen: Seen) -> Seen:
    """A store of an i1 or the like may fill the rest of its byte with anything."""
    padding = ones(8 * scalars.size(seen.type)) ^ ones(scalars.width(seen.type))
    value = seen.value
    return Seen(seen.name, seen.type, value.with_bits(value.bits, value.loose | padding))


def _without_padding(value: Choices, width: int) -> Choices:
    if width % 8 == 0:
        return value
    return value.marked_for(POISON, value.bits >> width != 0).moved(lambda bits: bits & ones(width))
