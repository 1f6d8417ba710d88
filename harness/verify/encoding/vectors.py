"""Instructions that move values without looking into them: elements, members, select and freeze."""

from __future__ import annotations

from functools import reduce

from harness.ir.types import Type
from harness.ir.values import Call, Const, Inst, lanes_of
from harness.verify.encoding.rounding import under_flags
from harness.verify.encoding.run import Run, Table
from harness.verify.encoding.values import Freedom, Scalar, Scalars, pick
from harness.verify.langref.names import REDUCTIONS, operation
from harness.verify.model import scalars
from harness.verify.smt.terms import FALSE, Term, Unsupported, any_of, equal, joined, truth

TABLE = Table()


@TABLE.means("select")
def _select(run: Run, inst: Inst) -> Scalars:
    condition, then, otherwise = (run[operand] for operand in inst.operands)
    conditions, arms = run.apart(condition, then + otherwise)  # only one of those counts
    found = []
    for place, scalar in enumerate(scalars.scalar_types(inst.type)):
        own = conditions[place % len(conditions)]
        value = pick(own.bits, arms[place], arms[len(then) + place]).poisoned(own.poison)
        found.append(under_flags(run, inst, scalar, value))
    return found


@TABLE.means("freeze")
def _freeze(run: Run, inst: Inst) -> Scalars:
    found = []
    for value in run.fixed(run[inst.operands[0]]):
        if value.poison is not FALSE:
            any_bits = run.choose_once(value.bits.width, Freedom.FROZEN)
            value = pick(value.poison, Scalar(any_bits), value._replace(poison=FALSE))
        found.append(value)
    return found


def _is_at(index: Scalar, place: int) -> Term:
    return equal(index.bits, place) & truth(not place >> index.bits.width)


@TABLE.means("extractelement")
def _extract_element(run: Run, inst: Inst) -> Scalars:
    elements, (index,) = run.apart(*(run[operand] for operand in inst.operands))
    found = Scalar.poisonous(inst.type.bits)
    for place, element in enumerate(elements):
        found = pick(_is_at(index, place), element, found)
    return [found.poisoned(index.poison)]


@TABLE.means("insertelement")
def _insert_element(run: Run, inst: Inst) -> Scalars:
    elements, (new,), (index,) = run.apart(*(run[operand] for operand in inst.operands))
    is_here = [_is_at(index, place) for place in range(len(elements))]
    is_poison = index.poison | ~any_of(is_here)
    return [pick(own, new, old).poisoned(is_poison) for own, old in zip(is_here, elements)]


@TABLE.means("shufflevector")
def _shuffle(run: Run, inst: Inst) -> Scalars:
    """Each copy of an element is a use of its own, as LLVM's folds of splats assume."""
    first, second, mask = inst.operands
    if (places := lanes_of(mask)) is None:
        raise Unsupported("the mask of a shuffle")
    elements = [each for own in run.apart(run[first], run[second]) for each in own]
    found, seen = [], set()
    for each in places:
        value = (
            elements[each.bits]
            if isinstance(each, Const)
            else Scalar.poisonous(inst.type.scalar.bits)
        )
        found.append(run.uses.take(value) if each in seen else value)
        seen.add(each)
    return found


@TABLE.means("llvm.vector.reverse")
def _reverse(run: Run, inst: Inst) -> Scalars:
    return [under_flags(run, inst, inst.type.scalar, each) for each in run[inst.operands[0]][::-1]]


@TABLE.means(*(f"llvm.vector.reduce.{name}" for name in REDUCTIONS))
def _reduce(run: Run, inst: Inst) -> Scalars:
    op, type_ = REDUCTIONS[operation(inst).rpartition(".")[2]], inst.type
    if "reassoc" in inst.flags | run.environment.fast_math:
        raise Unsupported("a reduction in any order")

    def step(*pair: Scalar) -> Scalar:
        own = Inst(op, type_, [run.stand_in(type_, [each]) for each in pair], inst.flags)
        own.call = Call(op) if op.startswith("llvm.") else None
        return run.machine.meanings[op](run, own)[0]

    elements = [each for operand in inst.operands for each in run.as_separate(run[operand])]
    return [reduce(step, elements) if elements[1:] else under_flags(run, inst, type_, elements[0])]


@TABLE.means("extractvalue")
def _extract_value(run: Run, inst: Inst) -> Scalars:
    return run[inst.operands[0]][scalars.span(inst.operands[0].type, inst.indices)]


@TABLE.means("insertvalue")
def _insert_value(run: Run, inst: Inst) -> Scalars:
    members, new = run.apart(*(run[operand] for operand in inst.operands))
    members[scalars.span(inst.type, inst.indices)] = new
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
        first, last = start // size, (start + length - 1) // size
        own = pieces[::order][first : last + 1]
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
