"""Pointers: arithmetic, casts and comparisons, and which accesses they permit."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harness.ir.types import ArrayType, PointerType, StructType, Type, VectorType, member
from harness.ir.values import Inst, Value
from harness.verify.interpreter import permissions, threads
from harness.verify.interpreter.state import State, Table
from harness.verify.langref import rights
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask, filled, ones, overflows, signed, unsigned
from harness.verify.model.choices import PARTIAL, POISON, Choices, exact_combinations
from harness.verify.model.places import ANYWHERE, NULL, Kind
from harness.verify.verdicts import NotChecked

TABLE = Table()


def space_of(type_: Type) -> int:
    assert isinstance(type_.scalar, PointerType)
    if type_.scalar.bits > 64:
        raise NotChecked(f"cannot model the addresses of {type_.scalar}")
    return type_.scalar.address_space


def located(state: State, pointer: Choices, type_: Type) -> Choices:
    """The pointer as the memory knows it."""
    origin, bits = pointer.origin, pointer.bits
    if space_of(type_) or "null_pointer_is_valid" in state.frame.environment.function.attributes:
        origin = None if origin is None else np.where(origin == NULL, ANYWHERE, origin)
    elif (is_null := pointer.first == 0).any():
        origin = np.where(is_null, NULL, ANYWHERE if origin is None else origin)
    bits = state.platform.in_memory(bits, space_of(type_))
    return replace(pointer, bits=bits, origin=origin)


def is_dereferenceable(state: State, pointer: Choices, type_: Type, size: Bits | int) -> Mask:
    pointer, found, objects = located(state, pointer, type_), state.nobody, state.heap.objects
    for allocation, inputs in objects.owners(pointer, state.active):
        is_dead = objects.is_dead(allocation) & (allocation.kind is not Kind.STACK)
        is_dead |= allocation in objects.popped
        if allocation.number == ANYWHERE:
            state.platform.before_access(state, space_of(type_), inputs, None)
        is_inside = objects.holds(allocation, pointer.first, pointer.first + size, inputs)
        found = found | inputs & is_inside & ~is_dead
    return found


def accessed(
    state: State,
    operand: Value,
    size: Bits | int,
    right: int,
    align: int = 1,
    element: int = 0,
    is_volatile: bool = False,
    is_copied: bool = False,
) -> tuple[Bits, Mask]:
    """The address, and the inputs for which a read finds a dead alloca, which is poison.

    What `is_copied` for a callee may be an alloca, even in a tail call.
    """
    if isinstance(size, int) and not size:
        return state[operand][element].first, state.nobody
    pointer = located(state, state.settle(operand, element), operand.type)
    start, objects, is_stale = pointer.bits, state.heap.objects, state.nobody
    state.undefined_for(start % align != 0, "is misaligned")
    is_constant = state.platform.is_constant(space_of(operand.type))  # which anybody may read
    for allocation, inputs in objects.owners(pointer, state.active):
        is_device = is_volatile and allocation.number == NULL  # one may lie there
        needed = right & ~(rights.READ * is_constant)
        permissions.require(state, pointer, allocation, needed, inputs & (not is_device))
        makers = [each for each in state.frame.stack if each.first_allocation <= allocation.number]
        if makers and makers[-1].is_barred(allocation) and not is_copied:
            state.undefined_for(inputs, f"is a tail call, but uses {allocation.name}")
        if allocation.number == ANYWHERE:
            state.platform.before_access(state, space_of(operand.type), inputs, start)
        is_outside = inputs & ~objects.holds(allocation, start, start + size, inputs)
        if not is_device:
            state.undefined_for(is_outside, f"lies outside the object of {allocation.name}")
        if not allocation.is_local:
            state.observer.behaviour.paths.outside_uses |= right
        is_dead = inputs & objects.is_dead(allocation)
        if (
            allocation.kind is Kind.STACK
            and right == rights.READ
            and allocation not in objects.popped
        ):
            is_stale = is_stale | is_dead
        else:
            state.undefined_for(is_dead, f"comes after the end of {allocation.name}")
    if is_volatile:
        permissions.inspect(state, pointer, rights.INSPECT, state.active)
    writes, is_variable = bool(right & rights.WRITE), getattr(operand, "op", "") == "alloca"
    is_stale = is_stale | permissions.check_access(state, pointer, size, writes, is_variable)
    if state.world.has_orderings:
        is_stale = is_stale | threads.plain_access(state, pointer, size, writes)
    if state.observer.volatile_loads.any() and not (
        is_volatile or writes or state.observer.comparison
    ):
        # A compiler may give a plain load the value of a volatile one, or the value in memory.
        state.undefined_for(state.heap.devices.overlaps(start, size), "reads from a device")
    state.platform.note_access(state, pointer, space_of(operand.type), size, right)
    return start, is_stale


@TABLE.elementwise("getelementptr")
def _element_pointer(state: State, inst: Inst, pointer: Choices, *indices: Choices) -> Choices:
    n = state.layout.index_bits(space_of(inst.type))
    base, *rows = exact_combinations(pointer, *indices)
    is_signed, is_unsigned = bool(inst.flags & {"inbounds", "nusw"}), "nuw" in inst.flags
    address, total = base.bits & ones(n), filled(len(base.bits), 0)
    wraps, moves, lowest, highest = total != 0, total != 0, total, total
    inside: Type | None = None
    for operand, index in zip(inst.operands[1:], rows):
        moves |= index.bits != 0
        if isinstance(inside, StructType):
            field = int(index.bits[0])
            step = filled(len(total), state.layout.member_offset(inside, field))
            inside = member(inside, field)
        else:
            is_packed = isinstance(inside, VectorType)
            inside = member(inside, 0) if inside else inst.source_type
            stride = state.layout.store_size(inside) if is_packed else _stride(state, inside)
            width = scalars.width(operand.type.scalar)
            exact = signed(index.bits, width)
            step = unsigned(exact, n) * (stride & ones(n)) & ones(n)
            if is_signed:
                most = (1 << n - 1) // max(stride, 1)
                wraps |= (exact < -most) | (exact > ones(n - 1) // max(stride, 1))
            if is_unsigned:
                wraps |= unsigned(exact, max(width, n)) > ones(n) // max(stride, 1)
        following = address + step & ones(n)
        if is_signed:
            wraps |= overflows("add", True, n, total, step)
            wraps |= np.where(step >> n - 1, following > address, following < address)
        if is_unsigned:
            wraps |= following < address
        address, total = following, total + step & ones(n)
        lowest = np.where(signed(total, n) < signed(lowest, n), total, lowest)
        highest = np.where(signed(total, n) > signed(highest, n), total, highest)
    result = base.with_bits(base.bits >> n << n | address).based_on(pointer.origin)
    if inst.flags:
        result = result.poisoned(wraps)
    if "inbounds" in inst.flags and moves.any():
        start = located(state, base.based_on(pointer.origin), inst.type)
        ends = (start.bits + unsigned(signed(each, n), 64) for each in (lowest, highest))
        inputs = state.active & base.inputs_with(moves) & ~result.has(POISON)
        result = result.marked(POISON, _leaves_object(state, start, next(ends), next(ends), inputs))
    return result.distinct()


def _stride(state: State, type_: Type) -> int:
    inner = type_
    while isinstance(inner, ArrayType):
        inner = inner.element
    is_unsized = "vscale" in type_.text and not state.layout.vscale
    if is_unsized or not (inner.bits or isinstance(inner, StructType)):
        raise NotChecked(f"cannot model the size of {type_}")
    return state.layout.allocation_size(type_)


def _leaves_object(state: State, base: Choices, low: Bits, high: Bits, inputs: Mask) -> Mask:
    start, end, found = filled(state.count, ones(64)), filled(state.count, 0), state.nobody
    np.minimum.at(start, base.owner, low)
    np.maximum.at(end, base.owner, high)
    for allocation, own in state.heap.objects.owners(base, inputs):
        found = found | own & ~state.heap.objects.holds(allocation, start, end, own)
    return found


@TABLE.elementwise("addrspacecast")
def _cast(state: State, inst: Inst, pointer: Choices) -> Choices:
    old, new = inst.operands[0].type.scalar, inst.type.scalar
    space_of(old), space_of(new)  # which refuse pointers that we cannot model
    assert isinstance(old, PointerType) and isinstance(new, PointerType)
    (rows,) = exact_combinations(pointer)
    bits = state.platform.cast(inst, rows.bits, old, new)
    origin = pointer.origin
    return rows.with_bits(bits).based_on(None if origin is None else origin * (origin != NULL))


@TABLE.elementwise("ptrtoint", "ptrtoaddr")
def _to_integer(state: State, inst: Inst, pointer: Choices) -> Choices:
    result = scalars.resized(pointer, scalars.width(inst.type.scalar))
    if inst.operands[0].type.scalar.bits > 64:
        return result
    exposes = inst.op == "ptrtoint"
    for allocation, inputs in state.heap.objects.owners(pointer, state.active):
        if allocation.is_local:  # the source may put it anywhere
            result = result.marked(PARTIAL, inputs)
        if allocation in state.heap.objects.private:
            state.heap.objects.exposed[allocation] = inputs | state.heap.objects.exposed.get(
                allocation, False
            )
            if exposes and _leaves_the_function(inst):
                state.heap.objects.escape(allocation, inputs)
    for right in (rights.INSPECT, rights.KEEP)[: 1 + exposes]:
        permissions.inspect(state, pointer, right, state.active)
    return result.distinct()


def _leaves_the_function(address: Inst) -> bool:
    """Whether the integer is passed, returned or stored, rather than compared or subtracted."""
    copies = [address]
    for value in copies:
        for user in value.users:
            if user.op in ("add", "or", "xor", "zext", "phi", "select", "freeze", "insertvalue"):
                copies += [] if user in copies else [user]
            elif user.op in ("ret", "store", "atomicstore", "call", "invoke"):
                return True
    return False


@TABLE.elementwise("inttoptr")
def _from_integer(state: State, inst: Inst, number: Choices) -> Choices:
    return scalars.resized(number, scalars.width(inst.type.scalar)).distinct()


@TABLE.elementwise("llvm.ptrmask")
def _mask(state: State, inst: Inst, pointer: Choices, mask: Choices) -> Choices:
    n, (rows, mask) = scalars.width(inst.operands[1].type.scalar), exact_combinations(pointer, mask)
    result = rows.with_bits(rows.bits >> n << n | rows.bits & mask.bits).based_on(pointer.origin)
    return result.marked(PARTIAL, state.world.places.is_local(pointer.first)).distinct()


def compare_addresses(state: State, a: Choices, b: Choices) -> None:
    """That tells nothing of an object's address if both are based on it."""
    are_apart = state.world.places.root(a) != state.world.places.root(b)
    for pointer, other in ((a, b), (b, a)):
        is_null = state.world.places.root(other) == NULL
        is_null |= (other.first == 0) & (other.origin is None)
        permissions.inspect(state, pointer, rights.TEST_FOR_NULL, are_apart & is_null)
        permissions.inspect(state, pointer, rights.INSPECT, are_apart & ~is_null)


def depends_on_placement(state: State, inst: Inst, a: Choices, b: Choices) -> Mask:
    """Whether a comparison would come out otherwise if the function's own objects lay elsewhere."""
    if not state.heap.objects.own or inst.operands[0].type.scalar.bits > 64:
        return state.nobody
    x, y = (_position(state, located(state, each, inst.operands[0].type)) for each in (a, b))
    is_same, are_within = x.start == y.start, x.is_within & y.is_within
    if inst.predicate in ("eq", "ne"):
        is_fixed = (
            is_same | x.is_inside & y.is_inside | are_within & ((x.start == 0) != (y.start == 0))
        )
    else:
        is_fixed = is_same & are_within & (inst.predicate[0] == "u")
    return (x.start | y.start != 0) & ~is_fixed


class _Position(NamedTuple):
    start: Bits  # of the function's own object, or else 0
    is_inside: Mask  # and the object is alive
    is_within: Mask  # or at its end


def _position(state: State, pointer: Choices) -> _Position:
    start, is_inside, is_within = filled(state.count, 0), ~state.nobody, ~state.nobody
    for allocation, inputs in state.heap.objects.owners(pointer, state.active):
        if allocation.is_local:
            offset, size = pointer.first - allocation.low, allocation.high - allocation.low
            start = np.where(inputs, allocation.low, start)
            is_within = is_within & ~(inputs & (offset > size))
            is_inside = is_inside & ~(
                inputs & ((offset >= size) | state.heap.objects.is_dead(allocation))
            )
    return _Position(start, is_inside, is_within)
