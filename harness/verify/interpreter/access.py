"""Loads, stores and fences."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from harness.ir.tokens import Attributes
from harness.ir.types import I32, ArrayType, PointerType, StructType, Type
from harness.ir.values import Inst, Local, Undef, Value
from harness.verify.compare.atomics import LOAD, STORE
from harness.verify.interpreter import enumerations, promises
from harness.verify.interpreter.addresses import accessed, space_of
from harness.verify.interpreter.permissions import act_as_volatile
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.interpreter.threads import Atomic
from harness.verify.langref import limits
from harness.verify.langref.rights import READ, WRITE
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Bits, filled, ones, scramble, signed, unsigned
from harness.verify.model.behaviour import FENCE, Event
from harness.verify.model.choices import PADDED, POISON, Choices, Seen
from harness.verify.model.contents import UNDEF_BYTE
from harness.verify.model.witness import WitnessKey

TABLE = Table()
_CHANGING_BITS = np.array([1, 0x10, 0xFF, ones(64)], WORD)


def read(
    state: State, address: Bits, type_: Type, allowed: Attributes, flips: Bits | None = None
) -> Scalars:
    """`flips` has the bits in which each eight bytes are to differ from what memory holds."""
    places, values = scalars.in_memory(type_, state.layout), []
    inst, visits = state.frame.inst, state.observer.visits
    name, visit = f"%{inst.name or 'load'}", visits[inst, "read"]
    visits[inst, "read"] += 1
    for number, (scalar, offset) in enumerate(places):
        own = f"{name}[{number}]" if len(places) > 1 else name
        fresh = partial(
            _new_input,
            state,
            own,
            scalar,
            allowed if scalar is type_.scalar else {},
            (inst, visit, number),
        )
        value = state.heap.memory.read(address + offset, scalars.size(scalar), state.active, fresh)
        state.platform.after_read(state, address, value)
        value = _without_padding(value, scalars.width(scalar))
        if flips is not None:
            bits = value.bits ^ unsigned(flips >> 8 * (offset % 8), scalar.bits)[value.owner]
            value = value.with_bits(bits, value.loose).based_on(value.origin)
        values.append(value)
    return _recast(state, type_, values, is_stored=True)


def _news(state: State, address: Bits, size: int) -> Bits:
    """For half of the inputs, each volatile load finds that a device has changed some bits."""
    inputs, observer = state.world.inputs, state.observer
    is_device, noise = (
        inputs.noise("device") % 2 == 0,
        inputs.noise("news", observer.volatile_loads),
    )
    observer.volatile_loads = observer.volatile_loads + state.active
    state.heap.devices.add(address, size, state.active & is_device)
    return scramble(noise, "bits") & _CHANGING_BITS[noise % 4] * is_device


def _new_input(
    state: State, name: str, scalar: Type, allowed: Attributes, key: WitnessKey
) -> Choices:
    value = state.world.draw(name, scalar, allowed, key)
    return value.marked(PADDED) if scalar.bits % 8 else value


def write(state: State, address: Bits, type_: Type, values: Scalars, of: Value | None) -> None:
    text, stored = state.frame.inst.text, _as_stored(state, type_, values, of)
    if isinstance(type_, StructType | ArrayType):
        size = state.layout.store_size(type_)
        if size > sum(scalars.size(seen.type) for seen, _ in stored):  # its padding
            state.heap.memory.fill(
                text, address, filled(state.count, size), UNDEF_BYTE, state.active
            )
    for seen, offset in stored:
        state.heap.memory.write(text, address + offset, seen, state.active)
        if isinstance(seen.type, PointerType) and seen.value.origin is not None:
            state.heap.note_pointer(address + offset, scalars.size(seen.type), state.active)


def _as_stored(
    state: State, type_: Type, values: Scalars, of: Value | None
) -> list[tuple[Seen, int]]:
    places, values = scalars.in_memory(type_, state.layout), _recast(state, type_, values, False)
    stored = []
    for number, ((scalar, offset), value) in enumerate(zip(places, values)):
        name = f"value[{number}]" if len(places) > 1 else "value"
        stored.append((Seen(name, scalar, _with_padding(value, scalar), of), offset))
    return stored


def seen_in_memory(state: State, type_: Type, values: Scalars, of: Value) -> list[Seen]:
    return [seen for seen, _ in _as_stored(state, type_, values, of)]


def _recast(state: State, type_: Type, values: Scalars, is_stored: bool) -> Scalars:
    """Between the scalars of a value and those that memory has for it."""
    found: Scalars = []
    for inner in scalars.members(type_):
        old, new = (scalars.stored_as(inner), inner)[:: 1 if is_stored else -1]
        found += scalars.recast(values[: old.lanes], old, new, state.layout)
        values = values[old.lanes :]
    return found


def _with_padding(value: Choices, scalar: Type) -> Choices:
    """A store of an i1 or the like may fill the rest of its byte with anything."""
    padding = ones(8 * scalars.size(scalar)) ^ ones(scalar.bits)
    return value.with_bits(value.bits, value.loose | padding).marked(PADDED) if padding else value


def _without_padding(value: Choices, width: int) -> Choices:
    if width % 8 == 0:
        return value
    value = value.marked_for(POISON, value.bits >> width != 0).unmarked(PADDED)
    return scalars.resized(value, width)


def _has_no_address(inst: Inst, pointer: Value) -> bool:
    """Tests keep values alive with volatile accesses through `undef` or `poison`."""
    return isinstance(pointer, Undef) and "volatile" in inst.flags


def _record(
    state: State, inst: Inst, kind: str, type_: Type, address: Bits | None, values: Scalars
) -> None:
    # In machine code an atomic access is held to its scope, whether it is volatile or not.
    is_atomic_code = inst.ordering and state.world.inputs.is_for_code and address is not None
    if "volatile" in inst.flags and not is_atomic_code:
        record_volatile(state, inst, kind, type_, address, values)


def record_volatile(
    state: State, inst: Inst, kind: str, type_: Type, address: Bits | None, values: Scalars
) -> None:
    act_as_volatile(state, writes=kind == "store")
    stored = _as_stored(state, type_, values, inst.operands[0])
    size = max((at + scalars.size(seen.type) for seen, at in stored), default=0)
    seen, offsets = [each for each, _ in stored], [at for _, at in stored]
    state.record(Event(kind, inst.text, state.active, seen, None, address, offsets, size))


def _keep_group(state: State, inst: Inst, address: Bits, type_: Type, values: Scalars) -> None:
    """All accesses with `!invariant.group` through one pointer have the same value."""
    if "!invariant.group" in inst.metadata:
        state.doubt("cannot tell which pointers !invariant.group takes for the same")
        earlier = state.heap.groups.setdefault(
            (inst.operands[-1], type_), (address, values, state.active)
        )
        for old, new in zip(earlier[1], values):
            is_other = old.is_settled & new.is_settled & (old.first != new.first)
            state.undefined_for(
                is_other & earlier[2] & (earlier[0] == address), "breaks its !invariant.group"
            )


@TABLE.means("load", "atomicload")
def _load(state: State, inst: Inst) -> Scalars:
    (pointer,), allowed = inst.operands, limits.of_metadata(inst, state.module)
    if _has_no_address(inst, pointer):
        key = ("volatile", inst.type), state.observer.visits["volatile"]
        state.observer.visits["volatile"] += 1
        values = state.world.answer(
            key, f"%{inst.name or 'load'}", inst.type, {"noundef": "", "inreg": ""}
        )
        _record(state, inst, "load", inst.type, None, values)
        return values
    size, is_volatile = state.layout.store_size(inst.type), "volatile" in inst.flags
    if enumeration := enumerations.at(state, pointer):
        size = 1
    address, is_stale = accessed(state, pointer, size, READ, inst.align, 0, is_volatile)
    atomic = Atomic(state, pointer, address, size)
    flips = (
        _news(state, address, size) if is_volatile and not state.world.inputs.is_for_code else None
    )
    if atomic.is_extra.any():  # another thread may have written in between
        flips = (state.world.inputs.noise("extra") & 1) * atomic.is_extra
    if enumeration:
        values = [enumerations.load(state, enumeration, address, inst.type)]
    else:
        values = read(state, address, inst.type, allowed, flips)
    atomic.done(LOAD)
    if is_stale.any():
        values = [value.marked(POISON, is_stale) for value in values]
    _keep_group(state, inst, address, inst.type, values)
    is_immutable = state.module.node(inst.attachments.get("tbaa", ""))[3:] == ["i64 1"]
    if is_immutable or "!invariant.load" in inst.metadata:
        state.observer.behaviour.invariants.append((inst.text, address, size, state.active))
    # An optimiser must keep each one, but no machine can tell when its constants are read.
    if not (state.world.inputs.is_for_code and state.platform.is_constant(space_of(pointer.type))):
        _record(state, inst, "load", inst.type, address, values)
    return promises.under(state, allowed, inst.type, values, inst)


@TABLE.means("store", "atomicstore")
def _store(state: State, inst: Inst) -> Scalars:
    (value, pointer), address = inst.operands, None
    if enumeration := enumerations.at(state, pointer):
        value = enumerations.number_of(state, enumeration, value)
    if not _has_no_address(inst, pointer):
        size, is_volatile = state.layout.store_size(value.type), "volatile" in inst.flags
        address, _ = accessed(state, pointer, size, WRITE, inst.align, 0, is_volatile)
        # What a release publishes is all but its own value, which the event has.
        atomic = Atomic(state, pointer, address, size)
        atomic.done(STORE, partial(seen_in_memory, state, value.type, state[value], value))
        write(state, address, value.type, state[value], value)
        _keep_group(state, inst, address, value.type, state[value])
    _record(state, inst, "store", value.type, address, state[value])
    return []


@TABLE.means("fence")
def _fence(state: State, inst: Inst) -> Scalars:
    Atomic(state).done(FENCE)
    return []


@TABLE.means("llvm.load.relative")
def _load_relative(state: State, inst: Inst) -> Scalars:
    (pointer, offset), moved = inst.operands, Local(inst.type)
    base, distance = state.settle(pointer), signed(state.settle(offset).bits, offset.type.bits)
    state.frame.values[moved] = [replace(base, bits=base.bits + unsigned(distance, 64))]
    (entry,) = read(state, accessed(state, moved, 4, READ)[0], I32, {})
    state.abandon(~entry.is_settled, "a relative pointer is poison or undef")
    return [
        Choices.exactly(base.bits + unsigned(signed(entry.first, 32), 64) & ones(inst.type.bits))
    ]
