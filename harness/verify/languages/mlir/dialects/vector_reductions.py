"""The operations of `vector` that combine elements. Their order is open; we take the plainest."""

from __future__ import annotations

import numpy as np

from harness.verify.languages.mlir import attributes, syntax
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import arith, reductions
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Elements, Operand, Scalar, Value, elements

TABLE = Table("vector")


def _kind(op: Operation, type_: Scalar) -> str:
    return reductions.kind_of_vectors(attributes.words(op.get("kind") or "<add>")[0], type_)


@TABLE.means("reduction", "multi_reduction")
def _reduce(b: Builder, op: Operation) -> list[Value]:
    (source, *initial), type_ = b.arrays(op), b.numeric(op.result_types[0]).element
    listed, kind, flags = op.get("reduction_dims"), _kind(op, type_), arith.flags(op)
    reduced = range(source.ndim) if listed is None else attributes.numbers(listed)
    is_masked = b.mask is not None and any(each != 1 for each in b.mask.flat)
    first = reductions.neutral(kind, type_) if is_masked else None
    totals = initial[0].copy() if initial else elements(first)
    for index in np.ndindex(source.shape):
        kept = tuple(n for axis, n in enumerate(index) if axis not in reduced)
        if (total := totals[kept]) is None:
            totals[kept] = source[index]
        else:
            is_on = 1 if b.mask is None else b.mask[index]
            more = reductions.combined(b, kind, type_, total, source[index], flags)
            totals[kept] = b.select(is_on, type_, more, total)
    return [totals]


def _product(b: Builder, type_: Scalar, x: Operand, y: Operand) -> Operand:
    return arith.binary(b, reductions.kind_of_vectors("mul", type_), type_, x, y)


def _promoted(b: Builder, source: Elements, old: Scalar, new: Scalar) -> Elements:
    extension = "fpext" if new.is_float else "sext"
    return elements([b.resized(each, old, new, extension) for each in source.flat], source.shape)


@TABLE.means("contract")
def _contract(b: Builder, op: Operation) -> list[Value]:
    op.get("iterator_types")  # the result's map says the same
    type_, arrays = b.numeric(op.result_types[0]).element, b.arrays(op)
    maps = [
        attributes.affine_map(each) for each in syntax.split(syntax.inside(op["indexing_maps"]))
    ]
    axes = [[n or 0 for n in each.dimensions] for each in maps]
    sizes = {n: size for own, array in zip(axes, arrays) for n, size in zip(own, array.shape)}
    left, right = (
        _promoted(b, a, b.numeric(t).element, type_) for a, t in zip(arrays[:2], op.operand_types)
    )
    totals, kind = arrays[2].copy(), _kind(op, type_)
    for each in (*left.flat, *right.flat) if type_.is_float else ():
        reductions.keep_exact(b, type_, each)  # since a product may be fused
    for index in np.ndindex(tuple(sizes.get(n, 1) for n in range(len(maps[0].inputs)))):
        x, y, at = (tuple(index[n] for n in own) for own in axes)
        term = _product(b, type_, left[x], right[y])
        totals[at] = reductions.combined(b, kind, type_, totals[at], term)
    return [totals]


@TABLE.means("outerproduct")
def _outer_product(b: Builder, op: Operation) -> list[Value]:
    (left, right, *initial), type_ = b.arrays(op), b.numeric(op.result_types[0])
    scalar, found = type_.element, np.empty(type_.shape, object)
    kind = _kind(op, scalar)
    for index in np.ndindex(type_.shape):
        x, y = left[index[0]], right[index[1:]]
        if initial and kind == "addf":
            found[index] = b.call("fma", scalar, x, y, initial[0][index])
        else:
            term = _product(b, scalar, x, y)
            found[index] = (
                arith.binary(b, kind, scalar, initial[0][index], term) if initial else term
            )
    return [found]


@TABLE.means("scan")
def _scan(b: Builder, op: Operation) -> list[Value]:
    """The second result is the last slice of the first."""
    (source, initial), type_ = b.arrays(op), b.numeric(op.result_types[0]).element
    axis, kind = attributes.number(op["reduction_dim"]), _kind(op, type_)
    found = np.moveaxis(source, axis, 0).copy()
    if not attributes.number(op["inclusive"]):
        found = np.concatenate([initial[None], found[:-1]])
    for first, *rest in np.ndindex(found[1:].shape):
        before, at = (first, *rest), (first + 1, *rest)
        found[at] = reductions.combined(b, kind, type_, found[before], found[at])
    return [np.moveaxis(found, 0, axis), elements(found[-1], initial.shape)]
