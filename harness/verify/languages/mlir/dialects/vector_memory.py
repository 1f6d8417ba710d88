"""The operations of `vector` that read or write a memref, element by element."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from harness.verify.languages.mlir import attributes
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import memref
from harness.verify.languages.mlir.dialects.vector import selected
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import (
    BOOLEAN,
    Elements,
    MemRef,
    Numeric,
    Operand,
    Value,
)
from harness.verify.verdicts import NotChecked

TABLE = Table("vector")

# The position of an item in the vector, its indices in the memref, and whether it is accessed.
Access = tuple[tuple[int, ...], list[Operand], Operand]


def _read(b: Builder, memory: MemRef, accesses: Iterator[Access], otherwise: Elements) -> Elements:
    found = otherwise.copy()
    for position, indices, is_on in accesses:
        if is_on != 0:
            item, at = memref.load(b, memory, indices, is_on), (*position, ...)
            found[at] = selected(b, is_on, memory.item.element, item, found[at])
    return found


def _write(b: Builder, memory: MemRef, accesses: Iterator[Access], value: Elements) -> list[Value]:
    for position, indices, is_on in accesses:
        if is_on != 0:
            memref.store(b, value[(*position, ...)], memory, indices, is_on)
    return []


def _in_a_row(
    b: Builder,
    memory: MemRef,
    start: Sequence[Operand],
    shape: Sequence[int],
    mask: Elements | None = None,
) -> Iterator[Access]:
    """The vector lies along the last dimensions."""
    shape = shape[: len(shape) - len(memory.item.shape)]
    if math.prod(shape[::-1][len(start) :]) > 1:
        raise NotChecked("cannot model a vector with more dimensions than its memref")
    for position in np.ndindex(*shape):
        steps = [*[0] * len(start), *position][len(position) :]
        yield (
            position,
            [b.add(*pair) for pair in zip(start, steps)],
            1 if mask is None else mask[position],
        )


def load(b: Builder, memory: MemRef, start: Sequence[Operand], type_: Numeric) -> Elements:
    """What lies out of bounds may be read, but is of no use."""
    row = _in_a_row(b, memory, start, type_.shape)
    accesses = ((position, own, memref.is_within(b, memory, own)) for position, own, _ in row)
    return _read(b, memory, accesses, np.full(type_.shape, "poison", object))


def store(b: Builder, value: Elements, memory: MemRef, start: Sequence[Operand]) -> list[Value]:
    return _write(b, memory, _in_a_row(b, memory, start, value.shape), value)


def _start(
    b: Builder, op: Operation, number: int = 0
) -> tuple[MemRef, list[Operand], list[Elements]]:
    """The memref that is that operand, the indices that follow it, and the operands after those."""
    memory = b.memref(op, number)
    end = number + 1 + len(memory.sizes)
    return memory, b.scalars(op, slice(number + 1, end)), b.arrays(op, slice(end, None))


@TABLE.means("load")
def _load(b: Builder, op: Operation) -> list[Value]:
    return [load(b, *_start(b, op)[:2], b.numeric(op.result_types[0]))]


@TABLE.means("store")
def _store(b: Builder, op: Operation) -> list[Value]:
    return store(b, b.arrays(op)[0], *_start(b, op, 1)[:2])


@TABLE.means("maskedload", "maskedstore")
def _masked(b: Builder, op: Operation) -> list[Value]:
    memory, start, (mask, value) = _start(b, op)
    return _either(b, op, memory, _in_a_row(b, memory, start, mask.shape, mask), value)


@TABLE.means("gather", "scatter")
def _scattered(b: Builder, op: Operation) -> list[Value]:
    memory, start, (steps, mask, value) = _start(b, op)
    if not start:
        raise NotChecked(f"cannot model {op.name} on a memref without dimensions")
    type_ = b.numeric(op.operand_types[-3]).element
    accesses = (
        (at, [*start[:-1], b.add(start[-1], b.resized(steps[at], type_, b.index))], mask[at])
        for at in np.ndindex(mask.shape)
    )
    return _either(b, op, memory, accesses, value)


@TABLE.means("expandload", "compressstore")
def _packed(b: Builder, op: Operation) -> list[Value]:
    memory, start, (mask, value) = _start(b, op)
    if mask.ndim != 1 or not start:
        raise NotChecked(f"cannot model {op.name} with several dimensions, or with none")
    accesses: list[Access] = []
    for number, is_on in enumerate(mask):
        accesses.append(((number,), start, is_on))
        start = [*start[:-1], b.add(start[-1], b.resized(is_on, BOOLEAN, b.index, "zext"))]
    return _either(b, op, memory, iter(accesses), value)


def _either(
    b: Builder, op: Operation, memory: MemRef, accesses: Iterator[Access], value: Elements
) -> list[Value]:
    """The value is what it stores, or what a load gives for the elements that are off."""
    return [_read(b, memory, accesses, value)] if op.results else _write(b, memory, accesses, value)


def _transferred(
    b: Builder,
    op: Operation,
    memory: MemRef,
    start: Sequence[Operand],
    shape: Sequence[int],
    masks: Sequence[Elements],
) -> Iterator[Access]:
    """A mask has the memref's order of dimensions, and none that the vector only repeats."""
    axes = attributes.affine_map(op["permutation_map"]).dimensions
    in_bounds = attributes.numbers(op["in_bounds"])
    for position in np.ndindex(*shape[: len(axes)]):
        steps = {axis: n for axis, n in zip(axes, position) if axis is not None}
        indices = [b.add(own, steps.get(axis, 0)) for axis, own in enumerate(start)]
        is_on: Operand = 1
        for mask in (*masks, *([] if b.mask is None else [b.mask])):
            is_on = b.all_of(
                is_on, mask[tuple(steps[axis] for axis in sorted(steps)) or (0,) * mask.ndim]
            )
        for axis, is_promised in zip(axes, in_bounds):
            if axis is not None and not is_promised:
                is_on = b.all_of(is_on, b.is_below(indices[axis], memory.sizes[axis], "slt"))
        yield position, indices, is_on


@TABLE.means("transfer_read")
def _transfer_in(b: Builder, op: Operation) -> list[Value]:
    (memory, start, (padding, *masks)), type_ = _start(b, op), b.numeric(op.result_types[0])
    _require_same_scalars(op, memory, type_)
    accesses = _transferred(b, op, memory, start, type_.shape, masks)
    return [_read(b, memory, accesses, np.broadcast_to(padding, type_.shape))]


@TABLE.means("transfer_write")
def _transfer_out(b: Builder, op: Operation) -> list[Value]:
    (memory, start, masks), value = _start(b, op, 1), b.arrays(op)[0]
    _require_same_scalars(op, memory, b.numeric(op.operand_types[0]))
    return _write(b, memory, _transferred(b, op, memory, start, value.shape, masks), value)


def _require_same_scalars(op: Operation, memory: MemRef, vector: Numeric) -> None:
    item = memory.item
    if (
        item.element != vector.element
        or vector.shape[len(vector.shape) - len(item.shape) :] != item.shape
    ):
        raise NotChecked(f"cannot model {op.name} between two types of elements")
