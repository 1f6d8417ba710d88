"""Demanded vector elements: which lanes of a value can reach anything that observes them.

Target-independent. A lane that is not demanded may be replaced by anything, even poison.
"""

from __future__ import annotations

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.instcombine.lanes import (
    is_poison,
    lane_index,
    mask_constant,
    mask_of,
    selected_lane,
)
from harness.backend.intrinsics import is_lanewise_call
from harness.ir import ops
from harness.ir.types import VectorType
from harness.ir.values import Aggregate, Inst, Undef, Value, lanes_of

# How many vector instructions the walk passes on its way from a value to the observers.
DEPTH_LIMIT = 10

# Division is missing because a poison lane makes all of it undefined behaviour.
_LANEWISE = (ops.BINARY - ops.DIVISIONS) | ops.COMPARISONS | ops.CASTS
_LANEWISE |= {"fneg", "freeze", "select", "phi"}

Lanes = frozenset[int]


def demanded_lanes(inst: Inst) -> Lanes:
    """The union of the lanes that the users of a vector need, in whatever block they are."""
    return _Walk().demanded(inst, DEPTH_LIMIT)


class _Walk:
    """One query. Without its memory, paths that fork and rejoin would take exponential time."""

    def __init__(self) -> None:
        self._known: dict[tuple[Inst, int], Lanes] = {}

    def demanded(self, inst: Inst, depth: int) -> Lanes:
        if (inst, depth) not in self._known:
            lanes = Lanes()
            for user in inst.users:
                lanes |= self._demanded_by(user, inst, depth)
                if len(lanes) == inst.type.lanes:
                    break
            self._known[inst, depth] = lanes
        return self._known[inst, depth]

    def _demanded_by(self, user: Inst, value: Inst, depth: int) -> Lanes:
        if user.op == "extractelement" and (index := lane_index(user)) is not None:
            return Lanes({index})
        if depth and _passes_lanes_on(user):
            return _operand_lanes(user, value, self.demanded(user, depth - 1))
        return Lanes(range(value.type.lanes))


def _passes_lanes_on(user: Inst) -> bool:
    if not isinstance(user.type, VectorType):
        return False
    if user.call:
        # An attribute such as noundef is a promise about every lane.
        has_attributes = user.call.result_attributes or any(user.call.argument_attributes)
        return is_lanewise_call(user) and not has_attributes
    return user.op in _LANEWISE or user.op in ("insertelement", "shufflevector")


def _operand_lanes(user: Inst, operand: Value, result_lanes: Lanes) -> Lanes:
    """The lanes of a vector operand that go into these lanes of the user's result."""
    match user.op:
        case "insertelement":
            return result_lanes - {lane_index(user)}
        case "shufflevector":
            mask = mask_of(user)
            choices = (mask[lane] for lane in result_lanes)
            chosen = (selected_lane(user, choice) for choice in choices if choice is not None)
            return Lanes(lane.number for lane in chosen if lane.source == operand)
        case "bitcast":
            # Every lane that overlaps counts: one poison part would poison the whole.
            old, new = operand.type.lanes, user.type.lanes
            spans = (range(n * old // new, -(-(n + 1) * old // new)) for n in result_lanes)
            return Lanes(lane for span in spans for lane in span)
    return result_lanes


@instcombine.on("insertelement")
def demanded_insert(insert: Inst, b: IRBuilder) -> Value | None:
    """insert v, x, i -> v, if nothing needs lane i"""
    index = lane_index(insert)
    if index is None or index in demanded_lanes(insert):
        return None
    return insert.operands[0]


@instcombine.on("shufflevector")
def demanded_shuffle_mask(shuffle: Inst, b: IRBuilder) -> Value | None:
    """A shuffle selects poison for the lanes that nothing needs."""
    mask, demanded = mask_of(shuffle), demanded_lanes(shuffle)
    reduced = [choice if lane in demanded else None for lane, choice in enumerate(mask)]
    if reduced == mask:
        return None
    shuffle.set_operand(2, mask_constant(reduced))
    return shuffle


@instcombine.on("insertelement", "shufflevector")
def demanded_constant(inst: Inst, b: IRBuilder) -> Value | None:
    """The lanes of a constant that an insert or shuffle passes on to nothing become poison."""
    for position, operand in enumerate(inst.operands[:2]):
        lanes = lanes_of(operand)
        if not lanes or not isinstance(operand.type, VectorType) or is_poison(operand):
            continue
        needed, poison = _operand_lanes(inst, operand, demanded_lanes(inst)), Undef(lanes[0].type)
        reduced = tuple(lane if n in needed else poison for n, lane in enumerate(lanes))
        if reduced != tuple(lanes):
            constant = Aggregate(operand.type, reduced) if needed else Undef(operand.type)
            inst.set_operand(position, constant)
            return inst
    return None
