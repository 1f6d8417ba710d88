"""Shuffle masks and lane indices, and where the value in a lane comes from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from harness.ir.types import I32, vector
from harness.ir.values import Aggregate, Const, Inst, Undef, Value, lanes_of

Mask = Sequence[int | None]  # None selects poison


class Lane(NamedTuple):
    source: Value
    number: int


def is_poison(value: Value | Lane) -> bool:
    return isinstance(value, Undef) and value.poison


def mask_of(shuffle: Inst) -> Mask:
    lanes = lanes_of(shuffle.operands[2]) or ()
    return [lane.bits if isinstance(lane, Const) else None for lane in lanes]


def mask_constant(mask: Mask) -> Value:
    lanes = (Undef(I32) if lane is None else Const(I32, lane) for lane in mask)
    return Aggregate(vector(I32, len(mask)), tuple(lanes))


def lane_index(access: Inst) -> int | None:
    """The lane that an extract or insert names, if that is a constant within the vector."""
    index = access.operands[-1]
    if isinstance(index, Const) and index.bits < access.operands[0].type.lanes:
        return index.bits
    return None


def is_out_of_range(access: Inst) -> bool:
    """An undef index counts, since it may be chosen so."""
    index = access.operands[-1]
    lanes = access.operands[0].type.lanes
    if isinstance(index, Undef):
        return index.poison or lanes < 1 << index.type.bits
    return isinstance(index, Const) and index.bits >= lanes


def selected_lane(shuffle: Inst, choice: int) -> Lane:
    """The lane of an operand that a mask element stands for."""
    side, number = divmod(choice, shuffle.operands[0].type.lanes)
    return Lane(shuffle.operands[side], number)


def trace(lane: Lane) -> Value | Lane:
    """Follow a lane back through inserts and shuffles, to a scalar or as far as it goes."""
    while True:
        match lane.source:
            case Inst("insertelement", [base, scalar, _]) as insert:
                if (index := lane_index(insert)) is None:
                    return lane
                if index == lane.number:
                    return scalar
                lane = Lane(base, lane.number)
            case Inst("shufflevector", [_, _, mask]) as shuffle:
                if not isinstance(choice := trace(Lane(mask, lane.number)), Const):
                    return Undef(shuffle.type.scalar)
                lane = selected_lane(shuffle, choice.bits)
            case source:
                constants = lanes_of(source)
                return constants[lane.number] if constants else lane


def as_shuffle(lanes: Sequence[Lane | None], first: Value) -> tuple[list[Value], Mask] | None:
    """The sources and mask of one shuffle that yields these lanes, if there is such a shuffle.

    If `first` is among the sources, it leads.
    """
    used = dict.fromkeys(lane.source for lane in lanes if lane)
    sources = sorted(used, key=lambda source: source != first)
    if not 1 <= len(sources) <= 2 or sources[0].type is not sources[-1].type:
        return None
    width = sources[0].type.lanes
    return sources, [
        sources.index(lane.source) * width + lane.number if lane else None for lane in lanes
    ]
