"""Instructions that move values without looking into them: lanes, members, select and freeze."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce
from operator import or_

from harness.ir.types import RARE_FLOATS
from harness.ir.values import Const, Inst, Value, lanes_of
from harness.verify.interpreter.floats import under_flags
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.model import scalars
from harness.verify.model.choices import PARTIAL, POISON, RISKY, Choices, only, union

TABLE = Table()
_BFLOAT = RARE_FLOATS["bfloat"]


def _picked(index: Choices, options: Scalars, otherwise: Choices) -> Choices:
    """For each choice of the index, the option that it names."""
    is_named = [(index.bits ^ n) & ~index.loose == 0 for n in range(len(options))]
    parts = [only(index.inputs_with(rows), option) for rows, option in zip(is_named, options)]
    parts.append(only(index.inputs_with(index.bits | index.loose >= len(options)), otherwise))
    picked = union(*parts)
    # Another index might have picked poison.
    is_risky = index.has(PARTIAL) & reduce(
        or_, (each.has(POISON | RISKY) for each in (*options, otherwise))
    )
    return replace(picked, marks=picked.marks | index.marks).marked(RISKY, is_risky).distinct()


@TABLE.means("select")
def _select(state: State, inst: Inst) -> Scalars:
    conditions, thens, otherwises = (state[operand] for operand in inst.operands)
    conditions = conditions * (len(thens) // len(conditions))
    if not thens:
        return []
    if isinstance(constant := inst.operands[0], Const):
        picks = thens if constant.bits else otherwises
    else:
        picks = [_picked(c, [no, yes], no) for c, yes, no in zip(conditions, thens, otherwises)]
    return [under_flags(state, inst, *pair) for pair in zip(scalars.scalar_types(inst.type), picks)]


@TABLE.means("freeze")
def _freeze(state: State, inst: Inst) -> Scalars:
    pairs = enumerate(zip(scalars.scalar_types(inst.type), state[inst.operands[0]]))
    return [
        state.chooser.one_of(
            value, scalar, state.active, partial(state.chooser.hints, inst, element)
        )
        for element, (scalar, value) in pairs
    ]


@TABLE.means("extractelement")
def _extract_element(state: State, inst: Inst) -> Scalars:
    vector, index = inst.operands
    if isinstance(index, Const) and index.bits < vector.type.lanes:
        return [state[vector][index.bits]]
    return [_picked(state[index][0], state[vector], state.poison(inst.type))]


@TABLE.means("insertelement")
def _insert_element(state: State, inst: Inst) -> Scalars:
    vector, element, index = inst.operands
    lanes, (new,) = state[vector], state[element]
    if isinstance(index, Const) and index.bits < len(lanes):
        return [new if n == index.bits else old for n, old in enumerate(lanes)]
    poison = state.poison(element.type)
    return [
        _picked(state[index][0], [new if n == lane else old for n in range(len(lanes))], poison)
        for lane, old in enumerate(lanes)
    ]


@TABLE.means("shufflevector")
def _shuffle(state: State, inst: Inst) -> Scalars:
    first, second, mask = inst.operands
    lanes, poison = state[first] + state[second], state.poison(inst.type.scalar)
    return [lanes[n.bits] if isinstance(n, Const) else poison for n in lanes_of(mask) or ()]


@TABLE.means("extractvalue")
def _extract_value(state: State, inst: Inst) -> Scalars:
    return state[inst.operands[0]][scalars.span(inst.operands[0].type, inst.indices)]


@TABLE.means("insertvalue")
def _insert_value(state: State, inst: Inst) -> Scalars:
    members = list(state[inst.operands[0]])
    members[scalars.span(inst.type, inst.indices)] = state[inst.operands[1]]
    return members


@TABLE.means("bitcast")
def _bitcast(state: State, inst: Inst) -> Scalars:
    (operand,) = inst.operands
    lanes = scalars.recast(state[operand], operand.type, inst.type, state.layout)
    if _BFLOAT in (operand.type.scalar, inst.type.scalar):
        # As new values they lose their terms, which a half and a bfloat would read differently.
        lanes = [replace(lane) for lane in lanes]
    if original := _before_round_trip(inst):
        for lane, same in zip(lanes, state[original]):
            if same in state.frame.terms:
                state.frame.terms[lane] = state.frame.terms[same]
    return lanes


def _before_round_trip(cast: Inst) -> Value | None:
    """The value that a chain of bitcasts gives back. It rounds nothing, so a sum may fuse it."""
    value: Value = cast
    while isinstance(value, Inst) and value.op == "bitcast":
        (value,) = value.operands
        if value.type is cast.type:
            return value
    return None
