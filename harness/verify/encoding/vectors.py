"""Instructions that move values without looking into them: elements, members, select and freeze."""

from __future__ import annotations

from functools import reduce

from harness.ir.types import Type
from harness.ir.values import Call, Const, Inst, lanes_of
from harness.verify.encoding.rounding import under_flags
from harness.verify.encoding.run import Run, Table
from harness.verify.encoding.values import Scalar, Scalars, Uses, pick
from harness.verify.langref.names import REDUCTIONS, operation
from harness.verify.model import scalars
from harness.verify.smt.terms import FALSE, Term, Unsupported, any_of, equal, joined, truth

TABLE = Table()


@TABLE.means("select")
def _select(run: Run, inst: Inst) -> Scalars:
    conditions, thens, otherwises = (run[operand] for operand in inst.operands)
    conditions, found = conditions * (len(thens) // len(conditions)), []
    for scalar, *own in zip(scalars.scalar_types(inst.type), conditions, thens, otherwises):
        (condition,) = run.apart(own[0])
        value = pick(condition.bits, *run.uses.take_together(own[1:])).poisoned(condition.poison)
        found.append(under_flags(run, inst, scalar, value))
    return found


@TABLE.means("freeze")
def _freeze(run: Run, inst: Inst) -> Scalars:
    found = []
    for scalar, value in zip(scalars.scalar_types(inst.type), run[inst.operands[0]]):
        value = run.fixed(value)
        if value.poison is not FALSE:
            any_value = Scalar(run.choose_once(scalar.bits))  # as a pointer, it is based on nothing
            value = pick(value.poison, any_value, value._replace(poison=FALSE))
        found.append(value)
    return found


def _is_at(index: Scalar, place: int) -> Term:
    return equal(index.bits, place) & truth(not place >> index.bits.width)


@TABLE.means("extractelement")
def _extract_element(run: Run, inst: Inst) -> Scalars:
    elements, (index,) = run[inst.operands[0]], run.apart(*run[inst.operands[1]])
    found = Scalar.poisonous(inst.type.bits)
    for place, element in enumerate(run.uses.take_together(elements)):
        found = pick(_is_at(index, place), element, found)
    return [found.poisoned(index.poison)]


@TABLE.means("insertelement")
def _insert_element(run: Run, inst: Inst) -> Scalars:
    elements, (new,), (given,) = (run[operand] for operand in inst.operands)
    found = []
    for place, old in enumerate(elements):
        (index,) = run.apart(given)
        is_inside = any_of(_is_at(index, other) for other in range(len(elements)))
        value = pick(_is_at(index, place), *run.uses.take_together([new, old]))
        found.append(value.poisoned(index.poison | ~is_inside))
    return found


@TABLE.means("shufflevector")
def _shuffle(run: Run, inst: Inst) -> Scalars:
    first, second, mask = inst.operands
    elements, poison = run[first] + run[second], Scalar.poisonous(inst.type.scalar.bits)
    if (places := lanes_of(mask)) is None:
        raise Unsupported("the mask of a shuffle")
    return [elements[each.bits] if isinstance(each, Const) else poison for each in places]


@TABLE.means("llvm.vector.reverse")
def _reverse(run: Run, inst: Inst) -> Scalars:
    return run[inst.operands[0]][::-1]


@TABLE.means(*(f"llvm.vector.reduce.{name}" for name in REDUCTIONS))
def _reduce(run: Run, inst: Inst) -> Scalars:
    op, type_ = REDUCTIONS[operation(inst).rpartition(".")[2]], inst.type
    if "reassoc" in inst.flags | run.environment.fast_math:
        raise Unsupported("a reduction in any order")

    def step(*pair: Scalar) -> Scalar:
        own = Inst(op, type_, [run.stand_in(type_, [each]) for each in pair], inst.flags)
        own.call = Call(op) if op.startswith("llvm.") else None
        return run.machine.meanings[op](run, own)[0]

    return [reduce(step, (element for operand in inst.operands for element in run[operand]))]


@TABLE.means("extractvalue")
def _extract_value(run: Run, inst: Inst) -> Scalars:
    return run[inst.operands[0]][scalars.span(inst.operands[0].type, inst.indices)]


@TABLE.means("insertvalue")
def _insert_value(run: Run, inst: Inst) -> Scalars:
    members = list(run[inst.operands[0]])
    members[scalars.span(inst.type, inst.indices)] = run[inst.operands[1]]
    return members


@TABLE.means("bitcast")
def _bitcast(run: Run, inst: Inst) -> Scalars:
    return _recast(run, run[inst.operands[0]], inst.operands[0].type, inst.type)


def _recast(run: Run, pieces: Scalars, old: Type, new: Type) -> Scalars:
    """The same bits as another scalar or vector."""
    size, length = scalars.width(old.scalar), scalars.width(new.scalar)
    if size == length:
        return pieces
    order, found = -1 if run.layout.is_big_endian else 1, []
    for start in range(0, new.bits, length):
        first, uses = start // size, Uses(run.is_output)
        own = list(map(uses.take, pieces[::order][first : (start + length - 1) // size + 1]))
        bits = joined(each.bits for each in own).bits(start - first * size, length)
        found.append(Scalar(bits, any_of(each.poison for each in own)))
    return found[::order]


def to_stored(run: Run, type_: Type, values: Scalars) -> Scalars:
    """From the scalars of a value to those that memory has for it."""
    found: Scalars = []
    for inner in scalars.members(type_):
        found += _recast(run, values[: inner.lanes], inner, scalars.stored_as(inner))
        values = values[inner.lanes :]
    return found


def from_stored(run: Run, type_: Type, values: Scalars) -> Scalars:
    found: Scalars = []
    for inner in scalars.members(type_):
        stored = scalars.stored_as(inner)
        found += _recast(run, values[: stored.lanes], stored, inner)
        values = values[stored.lanes :]
    return found
