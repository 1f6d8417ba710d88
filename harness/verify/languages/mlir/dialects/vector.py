"""The operations of `vector` that make vectors or move their elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import product

import numpy as np

from harness.verify.languages.mlir import attributes
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import arith, scf
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import (
    BOOLEAN,
    Elements,
    Numeric,
    Operand,
    Scalar,
    Value,
    elements,
)
from harness.verify.verdicts import NotChecked

TABLE = Table("vector")
_MASKABLE = {
    f"vector.{n}" for n in "transfer_read transfer_write reduction multi_reduction".split()
}

TABLE.means("yield")(scf.ends_a_region)


def _shape(b: Builder, op: Operation) -> tuple[int, ...]:
    return b.numeric(op.result_types[0]).shape


def selected(
    b: Builder,
    mask: Elements | Operand,
    type_: Scalar,
    then: Elements,
    otherwise: Elements | Operand,
) -> Elements:
    choose = np.frompyfunc(lambda bit, x, y: b.select(bit, type_, x, y), 3, 1)
    return elements(choose(np.array(mask, object), then, np.array(otherwise, object)), then.shape)


@TABLE.means("broadcast")
def _broadcast(b: Builder, op: Operation) -> list[Value]:
    return [np.broadcast_to(b.arrays(op)[0], _shape(b, op))]


@TABLE.means("shape_cast", "from_elements")
def _reshape(b: Builder, op: Operation) -> list[Value]:
    return [elements(b.parts(op.operand_types, b.values(op)), _shape(b, op))]


@TABLE.means("to_elements")
def _elements(b: Builder, op: Operation) -> list[Value]:
    return [elements(each) for each in b.arrays(op)[0].flat]


@TABLE.means("transpose")
def _transpose(b: Builder, op: Operation) -> list[Value]:
    return [b.arrays(op)[0].transpose(attributes.numbers(op["permutation"]))]


@TABLE.means("step")
def _step(b: Builder, op: Operation) -> list[Value]:
    return [elements(list(range(_shape(b, op)[0])), _shape(b, op))]


@TABLE.means("shuffle")
def _shuffle(b: Builder, op: Operation) -> list[Value]:
    """The position -1 gives poison."""
    first, second = map(np.atleast_1d, b.arrays(op))
    rows = np.concatenate([first, second, np.full((1, *first.shape[1:]), "poison", object)])
    return [rows[attributes.numbers(op["mask"])]]


@TABLE.means("interleave")
def _interleave(b: Builder, op: Operation) -> list[Value]:
    return [np.stack(b.arrays(op), -1).reshape(_shape(b, op))]


@TABLE.means("deinterleave")
def _deinterleave(b: Builder, op: Operation) -> list[Value]:
    return [b.arrays(op)[0][..., start::2] for start in (0, 1)]


def _positions(
    b: Builder, op: Operation, shape: Sequence[int], operands: Sequence[Operand]
) -> Iterator[tuple[tuple[int, ...], Operand]]:
    """Each within the vector that it may name, and whether it does."""
    named = attributes.mixed(op["static_position"], iter(operands))
    options = (
        [n for n in range(size) if isinstance(own, str) or own == n]
        for own, size in zip(named, shape)
    )
    for position in product(*options):
        pairs = ((own, n) for own, n in zip(named, position) if own != n)
        yield (
            position,
            b.all_of(*(b.emit(f"icmp eq {b.index} {x}, {n}") for x, n in pairs)),
        )


@TABLE.means("extract")
def _extract(b: Builder, op: Operation) -> list[Value]:
    whole, type_ = b.arrays(op)[0], b.numeric(op.result_types[0])
    found = np.full(type_.shape, "poison", object)
    for position, is_named in _positions(b, op, whole.shape, b.scalars(op, slice(1, None))):
        found = selected(b, is_named, type_.element, elements(whole[position], type_.shape), found)
    return [found]


@TABLE.means("insert")
def _insert(b: Builder, op: Operation) -> list[Value]:
    (part, whole, *_), type_ = b.arrays(op), b.numeric(op.result_types[0])
    found = np.full(type_.shape, "poison", object)
    for position, is_named in _positions(b, op, whole.shape, b.scalars(op, slice(2, None))):
        changed = whole.copy()
        changed[(*position, ...)] = part
        found = selected(b, is_named, type_.element, changed, found)
    return [found]


def _slices(op: Operation, sizes: Sequence[int]) -> tuple[slice, ...]:
    if set(attributes.numbers(op["strides"])) - {1}:
        raise NotChecked(f"cannot model {op.name} with a stride")
    return tuple(slice(at, at + size) for at, size in zip(attributes.numbers(op["offsets"]), sizes))


@TABLE.means("extract_strided_slice")
def _extract_slice(b: Builder, op: Operation) -> list[Value]:
    return [b.arrays(op)[0][_slices(op, attributes.numbers(op["sizes"]))]]


@TABLE.means("insert_strided_slice")
def _insert_slice(b: Builder, op: Operation) -> list[Value]:
    part, whole = b.arrays(op)
    whole = whole.copy()
    whole[_slices(op, [*[1] * (whole.ndim - part.ndim), *part.shape])] = part
    return [whole]


@TABLE.means("bitcast")
def _bitcast(b: Builder, op: Operation) -> list[Value]:
    old, new = b.numeric(op.operand_types[0]), b.numeric(op.result_types[0])
    return [recast(b, list(b.arrays(op)[0].flat), old, new)]


def recast(b: Builder, parts: Sequence[Operand], old: Numeric, new: Numeric) -> Elements:
    """The same bits, the first element lowest."""
    whole, (ours, theirs) = (
        "zeroinitializer",
        (f"<{each.length} x {each.element}>" for each in (old, new)),
    )
    for number, part in enumerate(parts):
        whole = b.emit(f"insertelement {ours} {whole}, {old.element} {part}, i32 {number}")
    cast = b.emit(f"bitcast {ours} {whole} to {theirs}")
    found = [
        b.emit(f"extractelement {theirs} {cast}, i32 {number}") for number in range(new.length)
    ]
    return elements(found, new.shape)


@TABLE.means("constant_mask", "create_mask")
def _mask_up_to(b: Builder, op: Operation) -> list[Value]:
    ends = b.scalars(op) or attributes.numbers(op["mask_dim_sizes"])
    sizes = _shape(b, op) or (1,)
    axes = [
        [int(n < end) if isinstance(end, int) else b.is_below(n, end, "slt") for n in range(size)]
        for end, size in zip(ends, sizes)
    ]
    both = partial(arith.binary, b, "andi", BOOLEAN)

    def is_set(bits: Sequence[Operand]) -> Operand:
        known = all(isinstance(bit, int) for bit in bits)
        return b.all_of(*bits) if known else reduce(both, bits)

    return [elements(list(map(is_set, product(*axes))), _shape(b, op))]


@TABLE.elementwise("fma")
def _multiply_add(b: Builder, op: Operation, type_: Scalar, *operands: Operand) -> Operand:
    return b.call("fma", type_, *operands)


@TABLE.means("mask")
def _masked(b: Builder, op: Operation) -> list[Value]:
    (mask, *passed), inner = b.arrays(op), op.regions[0][0].operations[:-1]
    for each in inner:
        if each.name not in _MASKABLE or passed:
            raise NotChecked(f"cannot model {each.name} under this vector.mask")
    b.mask = mask
    results = b.run(op.regions[0])[1]
    b.mask = None
    if not passed:
        return results
    type_ = b.numeric(op.result_types[0])
    then = elements(b.parts(op.result_types, results), type_.shape)
    return [selected(b, mask, type_.element, then, passed[0])]
