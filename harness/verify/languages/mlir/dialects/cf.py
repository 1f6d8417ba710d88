"""`cf`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from harness.verify.languages.mlir import attributes, constants
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Operand, Value

TABLE = Table("cf")


def _chain(b: Builder, ways: Sequence[tuple[Operand, str, Sequence[Value]]]) -> None:
    """To the first whose condition holds. The last has none."""
    for condition, successor, values in ways[:-1]:
        b.branch(condition, b.way_to(successor, values), (rest := b.label([]), []))
        b.start(rest)
    b.jump(*b.way_to(*ways[-1][1:]))


def _groups(b: Builder, op: Operation, sizes: Sequence[int]) -> Iterator[list[Value]]:
    rest = iter(b.values(op)[1:])
    return (list(islice(rest, size)) for size in sizes)


@TABLE.means("br")
def _jump(b: Builder, op: Operation) -> list[Value]:
    b.jump(*b.way_to(op.successors[0], b.values(op)))
    return []


@TABLE.means("cond_br")
def _branch(b: Builder, op: Operation) -> list[Value]:
    op.get("branch_weights")
    groups = _groups(b, op, attributes.numbers(op["operandSegmentSizes"])[1:])
    _chain(b, list(zip([*b.scalars(op, slice(1)), 1], op.successors, groups)))
    return []


@TABLE.means("switch")
def _switch(b: Builder, op: Operation) -> list[Value]:
    (flag,), type_ = b.scalars(op, slice(1)), b.numeric(op.operand_types[0]).element
    sizes = attributes.numbers(op["case_operand_segments"])
    cases = constants.operands(op.get("case_values") or "0", type_, len(sizes))
    default, *groups = _groups(b, op, [attributes.numbers(op["operandSegmentSizes"])[1], *sizes])
    conditions = [b.emit(f"icmp eq {type_} {flag}, {case}") for case in cases]
    _chain(b, [*zip(conditions, op.successors[1:], groups), (1, op.successors[0], default)])
    return []


@TABLE.means("assert")
def _assert(b: Builder, op: Operation) -> list[Value]:
    op.get("msg")
    holds, fails = b.label([]), b.label([])
    b.branch(b.scalars(op)[0], (holds, []), (fails, []))
    b.start(fails)
    b.findings.declarations.add(
        "declare void @cf.assert() noreturn nounwind memory(inaccessiblemem: readwrite)"
    )
    b.effect("call void @cf.assert()")
    b.effect("unreachable")
    b.start(holds)
    return []
