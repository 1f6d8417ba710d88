"""`memref`: making, reading and writing them. `views` has those that share another's memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from harness.verify.languages.mlir import attributes
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import races, scf
from harness.verify.languages.mlir.emitter import Line
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import (
    POINTER,
    Elements,
    MemRef,
    Numeric,
    Operand,
    Value,
    elements,
    integer,
)
from harness.verify.verdicts import NotChecked

TABLE = Table("memref")
_ADDRESS = integer(64)
_ALLOCATORS = (
    "declare noalias nonnull ptr @_Znwm(i64)\ndeclare void @_ZdlPv(ptr)"  # they never fail
)

TABLE.means("alloca_scope.return", "prefetch")(scf.ends_a_region)


def item_size(item: Numeric) -> int:
    return item.element.size * item.length


def is_within(b: Builder, memory: MemRef, indices: Sequence[Operand]) -> Operand:
    return b.all_of(*(b.is_below(*pair) for pair in zip(indices, memory.sizes)))


def position(b: Builder, memory: MemRef, indices: Sequence[Operand]) -> Operand:
    return reduce(
        b.add, (b.multiply(*pair) for pair in zip(indices, memory.strides)), memory.offset
    )


def _addresses(
    b: Builder, memory: MemRef, indices: Sequence[Operand], is_on: Operand
) -> list[Operand]:
    """Of the scalars of one item. If it is not on, they are of no use and do no harm."""
    item = memory.item
    b.require(b.implies(is_on, is_within(b, memory, indices)), "is out of bounds")
    start, found = b.multiply(position(b, memory, indices), item.length), list[Operand]()
    for number in range(item.length):
        step = f"[{item.element.size} x i8], ptr {memory.base}, {b.index} {b.add(start, number)}"
        address: Operand = b.emit(f"getelementptr {step}")
        if is_on != 1:
            b.setup.insert(0, Line(f"{(spare := b.name())} = alloca {item.element}", b.origin))
            address = b.select(is_on, POINTER, address, spare)
        found.append(address)
    return found


def load(b: Builder, memory: MemRef, indices: Sequence[Operand], is_on: Operand = 1) -> Elements:
    type_, addresses = memory.item.element, _addresses(b, memory, indices, is_on)
    return elements(
        [b.emit(f"load {type_}, ptr {at}, align 1") for at in addresses], memory.item.shape
    )


def store(
    b: Builder, value: Elements, memory: MemRef, indices: Sequence[Operand], is_on: Operand = 1
) -> None:
    for element, at in zip(value.flat, _addresses(b, memory, indices, is_on)):
        races.watch(b, at, is_on)
        b.effect(f"store {memory.item.element} {element}, ptr {at}, align 1")


def extent(b: Builder, memory: MemRef) -> Operand:
    """In bytes, from its base. Sizes that no memory could have are undefined."""
    for each in (memory.offset, *memory.sizes, *memory.strides):
        if not (isinstance(each, int) and each >= 0):
            b.require(b.is_below(-1, each, "slt"), "has a negative size or stride")
    steps = (
        b.multiply(b.subtract(n, 1), step, "nsw") for n, step in zip(memory.sizes, memory.strides)
    )
    last = reduce(lambda x, y: b.add(x, y, "nsw"), steps, memory.offset)
    has_items = b.all_of(*(b.is_below(0, size) for size in memory.sizes))
    size = b.select(
        has_items, b.index, b.multiply(b.add(last, 1, "nsw"), item_size(memory.item), "nsw"), 0
    )
    return size if isinstance(size, int) else b.resized(size, b.index, _ADDRESS)


@TABLE.means("alloc", "alloca")
def _allocate(b: Builder, op: Operation) -> list[Value]:
    type_ = b.memref_type(op.result_types[0])
    if None in (type_.offset, *(type_.strides or ())):
        raise NotChecked(f"cannot model {op.name} with a layout that is not constant")
    (memory,) = b.assembled(op.result_types, ["", *b.scalars(op)])
    assert isinstance(memory, MemRef)
    natural = memory.item.element.alignment
    size, align = extent(b, memory), attributes.number(op.get("alignment") or str(natural))
    if op.name == "memref.alloca" and not b.reading.are_lent:  # then the heap is as good
        base = b.emit(f"alloca i8, i64 {size}, align {align}")
        if b.stack is not None:
            b.effect(f"call void @llvm.lifetime.start(ptr {base})")
            b.stack.append(base)
    else:
        b.findings.declarations.add(_ALLOCATORS)
        base = b.emit(f"call ptr @_Znwm(i64 {size})")
    b.findings.allocates, b.alignments[base] = True, align
    if b.reading.starts_with_poison:
        b.effect(f"call void @llvm.memset(ptr {base}, i8 poison, i64 {size}, i1 false)")
    return [memory._replace(base=base)]


@TABLE.means("alloca_scope")
def _scope(b: Builder, op: Operation) -> Sequence[Value]:
    for child in op.regions[0][0].operations:
        nested = (each for each in child.walk() if each is not child)
        is_scope = child.name == op.name
        if not is_scope and any(each.name == "memref.alloca" for each in nested):
            raise NotChecked(f"cannot model a memref.alloca in {child.name} in {op.name}")
    outer, own = b.stack, list[Operand]()
    b.stack = own
    results = scf.inline(b, op)
    for base in own:
        b.effect(f"call void @llvm.lifetime.end(ptr {base})")
    b.stack = outer
    return results


@TABLE.means("dealloc")
def _free(b: Builder, op: Operation) -> list[Value]:
    b.findings.declarations.add(_ALLOCATORS)
    b.effect(f"call void @_ZdlPv(ptr {b.memref(op).base})")
    return []


@TABLE.means("get_global")
def _global(b: Builder, op: Operation) -> list[Value]:
    return b.assembled(op.result_types, [b.look_up(op["name"])[0]])


@TABLE.means("load")
def _load(b: Builder, op: Operation) -> list[Value]:
    return [load(b, b.memref(op), b.scalars(op))]


@TABLE.means("store")
def _store(b: Builder, op: Operation) -> list[Value]:
    store(b, b.arrays(op)[0], b.memref(op, 1), b.scalars(op, slice(2, None)))
    return []


@TABLE.means("copy")
def _copy(b: Builder, op: Operation) -> list[Value]:
    """Item by item. What it does if the two overlap is left open, as for a parallel loop."""
    source, target, b.findings.is_parallel = b.memref(op), b.memref(op, 1), True
    for pair in zip(source.sizes, target.sizes):
        if pair[0] != pair[1]:
            b.require(b.emit(f"icmp eq {b.index} {pair[0]}, {pair[1]}"), "has two shapes")

    def nest(indices: list[Operand]) -> list[Operand]:
        if len(indices) == len(source.sizes):
            store(b, load(b, source, indices), target, indices)
            return []
        bounds, order = (0, source.sizes[len(indices)], 1), b.reading.is_reversed
        return b.loop(b.index, bounds, [], lambda n, _: nest([*indices, n]), is_reversed=order)

    nest([])
    return []


@TABLE.means("dim")
def _size(b: Builder, op: Operation) -> list[Value]:
    sizes, (dimension,) = b.memref(op).sizes, b.scalars(op)
    b.require(b.is_below(dimension, len(sizes)), "names no dimension")
    if isinstance(dimension, int) and dimension in range(len(sizes)):
        return [elements(sizes[dimension])]
    found: Operand = "poison"
    for number, size in enumerate(sizes):
        found = b.select(b.emit(f"icmp eq {b.index} {dimension}, {number}"), b.index, size, found)
    return [elements(found)]


@TABLE.means("rank")
def _rank(b: Builder, op: Operation) -> list[Value]:
    return [elements(len(b.memref(op).sizes))]
