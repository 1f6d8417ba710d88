"""The objects that a function makes: on the stack, and with `malloc` or `new`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from harness.ir.types import PointerType, Type
from harness.ir.values import Function, Inst, Local, Undef
from harness.verify.interpreter import permissions
from harness.verify.interpreter.addresses import located, space_of
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref import rights
from harness.verify.langref.names import operation
from harness.verify.model.arrays import Bits, Mask, filled, overflows, token, unsigned
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices
from harness.verify.model.contents import UNDEF_BYTE
from harness.verify.model.objects import Objects
from harness.verify.model.places import NULL, Allocation, Kind
from harness.verify.verdicts import NotChecked

TABLE = Table()
NEW = ("_Znwm", "_Znam", "_Znwj", "_Znaj")
DELETE = ("_ZdlPv", "_ZdaPv")
SIZED_DELETE = tuple(name + size for name in DELETE for size in "jm")
_ALLOCATORS = ("alloca", "malloc", "calloc", "realloc", *NEW)
_HEAP_ALIGNMENT = 16

Sites = dict[Inst, tuple[Hashable, int]]


def paired_sites(source: Function, target: Function) -> Sites:
    """An object that others get to see should lie at the same address in both.

    Those of one name are taken for the same, and then the rest in their order.
    """
    ours, theirs = (
        [i for i in f if operation(i) in _ALLOCATORS and _is_seen(i)] for f in (source, target)
    )
    named = {inst.name: inst for inst in ours if inst.name}
    pairs = [(named[inst.name], inst) for inst in theirs if inst.name in named]
    paired = {inst for pair in pairs for inst in pair}
    pairs += zip(*([inst for inst in side if inst not in paired] for side in (ours, theirs)))
    return {inst: (pair[0], max(each.align for each in pair)) for pair in pairs for inst in pair}


def pair_anew(sites: Sites, source: Objects, output: Objects, input_: int) -> bool:
    """Pairs the objects that others got to see on that input, in their order. Is that news?"""
    before = dict(sites)
    for kind in (Kind.STACK, Kind.HEAP):
        ours, theirs = (
            [
                side.made_by.get(a)
                for a, seen in side.shown.items()
                if seen[input_] and a.kind is kind
            ]
            for side in (source, output)
        )
        for own, other in zip(ours, theirs):
            if own and other:
                slot, align = sites.get(own, (own, own.align))
                members = [own, other, *(inst for inst in sites if sites[inst][0] is slot)]
                sites.update(dict.fromkeys(members, (slot, max(align, other.align))))
    return sites != before


def _is_seen(allocation: Local) -> bool:
    pointers, work = {allocation}, [allocation]
    while work:
        for user in (pointer := work.pop()).users:
            name = operation(user)
            if name in ("getelementptr", "phi", "select", "addrspacecast", "bitcast"):
                work += {user} - pointers
                pointers.add(user)
            elif name == "store":
                if user.operands[0] is pointer:
                    return True
            elif name not in ("load", "icmp", "free") and not name.startswith(
                ("llvm.life", "llvm.mem")
            ):
                return True
    return False


def allocate(
    state: State, site: Hashable, name: str, kind: Kind, type_: Type, size: Bits, align: int
) -> Allocation:
    """A new object, which has the given alignment and no more."""
    assert isinstance(type_, PointerType)
    start, room = state.world.places.local_slot(site, type_)
    # Copies of one alloca, as inlining makes them, take turns at the same address.
    is_alloca = state.frame.inst.op == "alloca"
    is_reused = is_alloca and state.frame.inst in state.heap.sites
    table, key = (
        (state.heap.stack_used, state.frame.inst) if is_reused else (state.heap.slots_used, site)
    )
    used = table.get(key, filled(state.count, 0))
    offset = (used + 2 * align - 1 & ~np.uint64(2 * align - 1)) + align
    state.abandon(
        (size >= room) | (offset + size >= room), "it allocates more than we have room for"
    )
    size = size * state.active
    table[key] = np.where(state.active, offset + size + 1, used)
    low = (start + offset) * state.active
    new = Allocation(name, kind, low, low, low + size, state.nobody, space_of(type_))
    state.heap.objects.own.append(state.world.places.add(new))
    state.heap.objects.private[new] = ~state.nobody
    if is_reused and state.heap.memory.has_writes:
        state.heap.memory.fill(state.frame.inst.text, low, size, UNDEF_BYTE, state.active)
    return new


def _allocate_for(state: State, kind: Kind, size: Bits, align: int) -> Allocation:
    inst = state.frame.inst
    site, shared = state.heap.sites.get(inst, (inst, 0))
    name = f"%{inst.name}" if inst.name else f"'{inst.text}'"
    allocation = allocate(state, site, name, kind, inst.type, size, max(align, shared))
    state.heap.objects.made_by[allocation] = inst
    return allocation


def _come_alive(state: State, allocation: Allocation, inputs: Mask) -> None:
    objects = state.heap.objects
    for other in objects.own if objects.made_by.get(allocation) in state.heap.sites else ():
        if other is not allocation:
            is_taken = inputs & (other.low == allocation.low) & ~objects.is_dead(other)
            state.abandon(is_taken, f"{allocation.name} and {other.name} stand for one object")


@TABLE.means("alloca")
def _alloca(state: State, inst: Inst) -> Scalars:
    is_unsized = "vscale" in inst.text and not state.layout.vscale
    if is_unsized or inst.source_type.text.startswith("target("):
        raise NotChecked("cannot model '{}'", inst.text)
    size = filled(state.count, state.layout.allocation_size(inst.source_type))
    if inst.operands:
        count = unsigned(state.settle(inst.operands[0]).bits, 64)
        size = np.where(overflows("mul", False, 64, size, count), np.uint64(1 << 63), size * count)
    allocation = _allocate_for(state, Kind.STACK, size, inst.align)
    if any(operation(user) == "llvm.lifetime.start" for user in inst.users):
        state.heap.objects.set_dead(allocation, state.active)
    else:
        _come_alive(state, allocation, state.active)
    return [allocation.pointer]


@TABLE.means("llvm.lifetime.start", "llvm.lifetime.end")
def _lifetime(state: State, inst: Inst) -> Scalars:
    (pointer,), ends = inst.operands, "end" in operation(inst)
    if not isinstance(pointer, Undef):
        for allocation, inputs in state.heap.objects.owners(state[pointer][0], state.active):
            state.heap.objects.set_dead(allocation, inputs, ends)
            if not ends:
                _come_alive(state, allocation, inputs)
            if not ends and state.heap.memory.has_writes:
                size = allocation.high - allocation.low
                state.heap.memory.fill(inst.text, allocation.low, size, UNDEF_BYTE, inputs)
    return []


def _heap(state: State, inst: Inst, size: Bits, is_too_large: Mask) -> Choices:
    """The new object, or null."""
    fails = is_too_large | (size >> inst.type.bits - 1 != 0)
    if operation(inst) in NEW:
        state.abandon(fails, "`new` throws")
    else:
        site = state.heap.sites.get(state.frame.inst, (inst, 0))[0]
        is_short, is_open = state.chooser.fails(
            token(getattr(site, "name", "")), state.active & ~fails
        )
        state.depends_on(is_open)
        fails |= is_short
    state.needs(rights.WRITE | rights.WRITE_HIDDEN, state.active)
    with state.only(~fails):
        pointer = _allocate_for(state, Kind.HEAP, size, _HEAP_ALIGNMENT).pointer
    assert pointer.origin is not None
    return pointer.based_on(np.where(fails, NULL, pointer.origin))


@TABLE.means("malloc", *NEW)
def _malloc(state: State, inst: Inst) -> Scalars:
    return [_heap(state, inst, state.settle(inst.operands[0]).bits, state.nobody)]


@TABLE.means("calloc")
def _calloc(state: State, inst: Inst) -> Scalars:
    count, size = (state.settle(operand).bits for operand in inst.operands)
    is_too_large = overflows("mul", False, inst.operands[0].type.bits, count, size)
    pointer = _heap(state, inst, count * size, is_too_large)
    state.heap.memory.fill(
        inst.text, pointer.bits, count * size, 0, state.active & (pointer.bits != 0)
    )
    return [pointer]


@TABLE.means("realloc")
def _realloc(state: State, inst: Inst) -> Scalars:
    old, size = (state.settle(operand) for operand in inst.operands)
    is_callers = (old.bits != 0) & ~state.world.places.is_local(old.bits)
    state.doubt("cannot model whether realloc moves an object", is_callers)
    new = _heap(state, inst, size.bits, state.nobody)
    with state.only((new.bits != 0) | (size.bits == 0)):
        for allocation, inputs in _freed(state, inst):
            length = np.minimum(size.bits, allocation.high - old.bits)
            state.heap.memory.copy(inst.text, new.bits, old.bits, length, inputs & (new.bits != 0))
    return [new]


@TABLE.means("free", *DELETE, *SIZED_DELETE)
def _free(state: State, inst: Inst) -> Scalars:
    for _ in _freed(state, inst):
        pass
    return []


def _freed(state: State, inst: Inst) -> Iterator[tuple[Allocation, Mask]]:
    operand, objects = inst.operands[0], state.heap.objects
    pointer = located(state, state.settle(operand), operand.type)
    for allocation, inputs in objects.owners(pointer, state.active & (pointer.bits != 0)):
        is_heap = allocation.is_elastic | (allocation.kind is Kind.HEAP) & (
            pointer.bits == allocation.low
        )
        state.undefined_for(inputs & ~is_heap, "frees what was not allocated")
        state.undefined_for(inputs & objects.is_dead(allocation), "frees an object twice")
        permissions.require(state, pointer, allocation, rights.FREE, inputs)
        inputs = inputs & state.active
        if not allocation.is_local:
            state.doubt(
                "cannot tell where the object that it frees begins",
                inputs & (pointer.bits != allocation.address),
            )
            with state.only(inputs):
                state.record(Event("free", inst.text, inputs, state.seen("pointer", operand)))
        yield allocation, inputs
        objects.set_dead(allocation, inputs)
