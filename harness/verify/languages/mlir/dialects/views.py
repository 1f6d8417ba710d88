"""The operations of `memref` that give another view of the same memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from harness.verify.languages.mlir import attributes, syntax
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import memref
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import (
    POINTER,
    MemRef,
    MemRefType,
    Operand,
    Value,
    elements,
)
from harness.verify.verdicts import NotChecked

TABLE = Table("memref")


def _as_result(b: Builder, op: Operation, view: MemRef) -> list[Value]:
    """It must be what its type says. The stride of a dimension with one item says nothing."""
    (typed,) = b.assembled(op.result_types[:1], b.parts(op.result_types, [view]))
    assert isinstance(typed, MemRef)
    pairs = zip(
        (view.offset, *view.sizes, *view.strides), (typed.offset, *typed.sizes, *typed.strides)
    )
    for (own, stated), size in zip(pairs, [2] * (1 + len(view.sizes)) + view.sizes):
        if own != stated and size != 1:
            is_same = b.emit(f"icmp eq {b.index} {own}, {stated}")
            b.require(b.implies(b.is_below(1, size), is_same), "does not fit its type")
    return [typed]


def _layout(b: Builder, op: Operation) -> list[list[Operand]]:
    rest = iter(b.scalars(op))
    return [
        attributes.mixed(op[f"static_{name}"], rest) for name in ("offsets", "sizes", "strides")
    ]


def _groups(op: Operation) -> list[list[int]]:
    return list(map(attributes.numbers, syntax.split(syntax.inside(op["reassociation"]))))


@TABLE.means("cast", "memory_space_cast")
def _cast(b: Builder, op: Operation) -> list[Value]:
    return _as_result(b, op, b.memref(op))


@TABLE.means("assume_alignment")
def _aligned(b: Builder, op: Operation) -> list[Value]:
    memory, align = b.memref(op), attributes.number(op["alignment"])
    if b.alignments.get(memory.base, 1) >= align:
        return [memory]
    excess = b.emit(f"and i64 {b.emit(f'ptrtoint ptr {memory.base} to i64')}, {align - 1}")
    base = b.select(b.emit(f"icmp eq i64 {excess}, 0"), POINTER, memory.base, "poison")
    return [memory._replace(base=base)]


@TABLE.means("subview")
def _subview(b: Builder, op: Operation) -> list[Value]:
    source, (offsets, sizes, steps) = b.memref(op), _layout(b, op)
    for offset, size, step, whole in zip(offsets, sizes, steps, source.sizes):
        last = b.add(offset, b.multiply(b.subtract(size, 1), step, "nsw"), "nsw")
        is_inside = b.all_of(b.is_below(offset, whole), b.is_below(last, whole))
        b.require(b.is_below(-1, size, "slt"), "has a negative size")
        b.require(b.implies(b.is_below(0, size), is_inside), "is out of bounds")
    strides = [b.multiply(*pair) for pair in zip(source.strides, steps)]
    kept = _kept(b.memref_type(op.result_types[0]), attributes.numbers(op["static_sizes"]))
    view = source._replace(offset=memref.position(b, source, offsets))
    return _as_result(
        b, op, view._replace(sizes=[sizes[n] for n in kept], strides=[strides[n] for n in kept])
    )


def _kept(type_: MemRefType, sizes: Sequence[int]) -> Sequence[int]:
    """The dimensions that a view of a lower rank has. The others have one item."""
    wanted = [attributes.DYNAMIC if size is None else size for size in type_.sizes]
    for kept in combinations(range(len(sizes)), len(wanted)):
        others = {sizes[n] for n in range(len(sizes)) if n not in kept}
        if [sizes[n] for n in kept] == wanted and others <= {1}:
            return kept
    raise NotChecked("cannot tell which dimensions a memref.subview drops")


@TABLE.means("reinterpret_cast")
def _reinterpret(b: Builder, op: Operation) -> list[Value]:
    (offset,), sizes, strides = _layout(b, op)
    return _as_result(b, op, b.memref(op)._replace(offset=offset, sizes=sizes, strides=strides))


@TABLE.means("view")
def _view(b: Builder, op: Operation) -> list[Value]:
    shift, *sizes = b.scalars(op)
    base = b.emit(f"getelementptr i8, ptr {b.memref(op).base}, {b.index} {shift}")
    return b.assembled(op.result_types, [base, *sizes])


@TABLE.means("transpose")
def _transpose(b: Builder, op: Operation) -> list[Value]:
    source, order = b.memref(op), attributes.affine_map(op["permutation"]).dimensions
    sizes, strides = ([own[n or 0] for n in order] for own in (source.sizes, source.strides))
    return _as_result(b, op, source._replace(sizes=sizes, strides=strides))


@TABLE.means("collapse_shape")
def _collapse(b: Builder, op: Operation) -> list[Value]:
    source, sizes, strides = b.memref(op), [], []
    for group in _groups(op):
        size, stride = source.sizes[group[-1]], source.strides[group[-1]]
        for own, step in ((source.sizes[n], source.strides[n]) for n in reversed(group[:-1])):
            stride = b.select(b.is_below(1, size), b.index, stride, step)
            if own != 1 and step != (following := b.multiply(stride, size)):
                is_next = b.emit(f"icmp eq {b.index} {step}, {following}")
                has_several = b.all_of(b.is_below(1, own), b.is_below(0, size))
                b.require(b.implies(has_several, is_next), "is not contiguous")
            size = b.multiply(size, own)
        sizes.append(size)
        strides.append(stride)
    return _as_result(b, op, source._replace(sizes=sizes, strides=strides))


@TABLE.means("expand_shape")
def _expand(b: Builder, op: Operation) -> list[Value]:
    source, sizes = b.memref(op), attributes.mixed(op["static_output_shape"], iter(b.scalars(op)))
    strides: list[Operand] = []
    for group, whole, stride in zip(_groups(op), source.sizes, source.strides):
        own = [sizes[n] for n in group]
        for size in own:
            b.require(b.is_below(-1, size, "slt"), "has a negative size")
        if (product := reduce(lambda x, y: b.multiply(x, y, "nsw"), own)) != whole:
            b.require(
                b.emit(f"icmp eq {b.index} {product}, {whole}"), "changes the number of items"
            )
        strides += [b.multiply(stride, step) for step in b.dense_strides(own)]
    return _as_result(b, op, source._replace(sizes=sizes, strides=strides or [1] * len(sizes)))


@TABLE.means("extract_strided_metadata")
def _metadata(b: Builder, op: Operation) -> list[Value]:
    source = b.memref(op)
    numbers = map(elements, (source.offset, *source.sizes, *source.strides))
    return [MemRef(source.item, source.base, 0, [], []), *numbers]
