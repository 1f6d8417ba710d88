"""`scf`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from harness.verify.languages.mlir import attributes
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import races, reductions
from harness.verify.languages.mlir.syntax import Operation, Region
from harness.verify.languages.mlir.types import Operand, Value, elements

TABLE = Table("scf")
Bounds = tuple[Operand, Operand, Operand]


@TABLE.means("yield", "condition", "reduce", "reduce.return", "forall.in_parallel")
def ends_a_region(b: Builder, op: Operation) -> list[Value]:
    """The operation around it sees to it."""
    return []


@TABLE.means("execute_region")
def inline(b: Builder, op: Operation) -> list[Value]:
    return b.run(op.regions[0])[1]


def first_of(
    b: Builder, op: Operation, ways: Sequence[tuple[Operand, Region]], rest: Region
) -> list[Value]:
    """Runs the first region whose condition holds."""
    done = b.label(b.part_types(op.result_types))

    def leave_through(region: Region) -> None:
        b.jump(done, b.parts(op.result_types, b.run(region)[1] if region else []))

    for condition, region in ways:
        b.branch(condition, (taken := b.label([]), []), (other := b.label([]), []))
        b.start(taken)
        leave_through(region)
        b.start(other)
    leave_through(rest)
    return b.assembled(op.result_types, b.start(done))


@TABLE.means("if")
def _if(b: Builder, op: Operation) -> list[Value]:
    return first_of(b, op, [(b.scalars(op)[0], op.regions[0])], op.regions[1])


@TABLE.means("index_switch")
def _switch(b: Builder, op: Operation) -> list[Value]:
    (flag,), cases = b.scalars(op), attributes.numbers(op["cases"])
    conditions = [b.emit(f"icmp eq {b.index} {flag}, {case}") for case in cases]
    return first_of(b, op, list(zip(conditions, op.regions[1:])), op.regions[0])


def keep_moderate(b: Builder, indices: Sequence[Operand]) -> None:
    """Passes take it for granted that a sum of bounds or a multiple of a step does not overflow."""
    bits = b.index.bits * 5 // 8
    for each in indices if b.reading.is_source else ():
        if not b.bounds(each):
            b.findings.moderate_bits = bits
            b.require(b.is_below(b.add(each, 1 << bits - 1), 1 << bits), "has too large an index")


def counted(b: Builder, op: Operation, bounds: Bounds, initial: Sequence[Value]) -> list[Value]:
    """A loop whose region has its counter and then what it carries."""
    texts, type_ = op.result_types, b.numeric(op.regions[0][0].arguments[0][1]).element
    is_signed = op.get("unsignedCmp") is None

    def body(counter: Operand, carried: list[Operand]) -> list[Operand]:
        arguments = [elements(counter), *b.assembled(texts, carried)]
        return b.parts(texts, b.run(op.regions[0], arguments)[1])

    if not (isinstance(step := bounds[2], int) and step > 0):
        is_positive = b.emit(f"icmp {'sgt' if is_signed else 'ne'} {type_} {step}, 0")
        b.require(is_positive, "has a step that is not positive")
    return b.assembled(texts, b.loop(type_, bounds, b.typed(texts, initial), body, is_signed))


@TABLE.means("for")
def _for(b: Builder, op: Operation) -> list[Value]:
    low, high, step = b.scalars(op, slice(3))
    keep_moderate(b, [low, high, step] if op.operand_types[0] == "index" else [])
    return counted(b, op, (low, high, step), b.values(op)[3:])


@TABLE.means("while")
def _while(b: Builder, op: Operation) -> list[Value]:
    before, after = op.regions
    head = b.label(b.part_types(op.operand_types))
    b.jump(head, b.parts(op.operand_types, b.values(op)))
    last, (_, *forwarded) = b.run(before, b.assembled(op.operand_types, b.start(head)))
    b.branch(b.scalars(last, slice(1))[0], (body := b.label([]), []), (done := b.label([]), []))
    b.start(body)
    b.jump(head, b.parts(op.operand_types, b.run(after, forwarded)[1]))
    b.start(done)
    return forwarded


def parallel(
    b: Builder,
    op: Operation,
    bounds: Sequence[Bounds],
    initial: Sequence[Value],
    combine: Callable[[Operation, list[Value], list[Value]], Sequence[Value]],
) -> list[Value]:
    """`combine` gets the end of the region, the totals so far, and the values of one iteration."""
    texts, b.findings.is_parallel = op.result_types, True
    for low, high, step in bounds:
        keep_moderate(b, [low, high, step])
        b.require(b.is_below(0, step, "slt"), "has a step that is not positive")
    start = races.tick(b)

    def nest(counters: list[Value], totals: list[Operand]) -> list[Operand]:
        if len(counters) == len(bounds):
            b.iterations.append((start, races.tick(b)))
            last, terms = b.run(op.regions[0], counters)
            b.iterations.pop()
            return b.parts(texts, combine(last, b.assembled(texts, totals), terms))
        return b.loop(
            b.index,
            bounds[len(counters)],
            list(zip(b.part_types(texts), totals)),
            lambda counter, carried: nest([*counters, elements(counter)], carried),
            is_reversed=b.reading.is_reversed,
        )

    return b.assembled(texts, nest([], b.parts(texts, initial)))


@TABLE.means("parallel")
def _parallel(b: Builder, op: Operation) -> list[Value]:
    def combine(last: Operation, totals: list[Value], terms: list[Value]) -> list[Value]:
        for type_, term in b.typed(op.result_types, terms):
            if type_.is_float:
                reductions.keep_exact(b, type_, term)
        return [b.run(own, pair)[1][0] for own, pair in zip(last.regions, zip(totals, terms))]

    rank = attributes.numbers(op["operandSegmentSizes"])[0]
    numbers = b.scalars(op, slice(3 * rank))
    bounds = [(numbers[n], numbers[rank + n], numbers[2 * rank + n]) for n in range(rank)]
    return parallel(b, op, bounds, b.values(op)[3 * rank :], combine)


@TABLE.means("forall")
def _forall(b: Builder, op: Operation) -> list[Value]:
    """Without tensors, it has no results."""
    op.get("mapping")
    rest = iter(b.scalars(op))
    lows, highs, steps = (
        attributes.mixed(op[f"static{name}"], rest) for name in ("LowerBound", "UpperBound", "Step")
    )
    return parallel(b, op, list(zip(lows, highs, steps)), [], lambda last, totals, terms: [])
