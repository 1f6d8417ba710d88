"""Folds of `shufflevector`."""

from __future__ import annotations

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.instcombine.demanded import demanded_lanes
from harness.backend.instcombine.lanes import (
    Lane,
    as_shuffle,
    is_poison,
    mask_of,
    selected_lane,
    trace,
)
from harness.ir.values import Aggregate, Constant, Inst, Undef, Value


def _selected_lanes(shuffle: Inst) -> list[Lane | None]:
    """What each lane of the result is, or None for poison. Undef is not poison, and stays."""
    lanes = (None if n is None else selected_lane(shuffle, n) for n in mask_of(shuffle))
    return [lane if lane and not is_poison(trace(lane)) else None for lane in lanes]


def _origins(shuffle: Inst) -> list[Value | Lane]:
    return [
        trace(lane) if lane else Undef(shuffle.type.scalar) for lane in _selected_lanes(shuffle)
    ]


@instcombine.on("shufflevector")
def shuffle_constant(shuffle: Inst, b: IRBuilder) -> Value | None:
    """A shuffle that selects only constants is a constant."""
    constants = tuple(origin for origin in _origins(shuffle) if isinstance(origin, Constant))
    if len(constants) < shuffle.type.lanes:
        return None
    return (
        Undef(shuffle.type)
        if all(map(is_poison, constants))
        else Aggregate(shuffle.type, constants)
    )


@instcombine.on("shufflevector")
def shuffle_identity(shuffle: Inst, b: IRBuilder) -> Value | None:
    """A shuffle that leaves every demanded lane of a vector in its place is that vector.

    A demanded lane of poison keeps the shuffle, which is all that says the vector's is not needed.
    """
    lanes, demanded = _selected_lanes(shuffle), demanded_lanes(shuffle)
    for source in shuffle.operands[:2]:
        in_place = (lanes[index] == Lane(source, index) for index in demanded)
        if source.type is shuffle.type and all(in_place):
            return source
    return None


@instcombine.on("shufflevector")
def shuffle_to_insert(shuffle: Inst, b: IRBuilder) -> Value | None:
    """A shuffle that yields one inserted scalar amid poison is an insert of that scalar."""
    match [lane for lane in enumerate(_origins(shuffle)) if not is_poison(lane[1])]:
        case [(index, Value() as scalar)]:
            return b.insert_into_poison(shuffle.type, scalar, index)
    return None


@instcombine.on("shufflevector")
def shuffle_of_shuffle(shuffle: Inst, b: IRBuilder) -> Value | None:
    """shuffle (shuffle v, m), n -> shuffle v, m[n]

    Only for one source each: a mask that mixes two vectors in a new way may cost more than both.
    """
    match shuffle.operands:
        case [
            Inst("shufflevector", [source, Undef(poison=True), _]) as inner,
            Undef(poison=True),
            _,
        ]:
            mask = mask_of(inner)
            lanes = _selected_lanes(shuffle)
            return b.shuffle([source], [mask[lane.number] if lane else None for lane in lanes])
    return None


@instcombine.on("shufflevector")
def shuffle_canonical(shuffle: Inst, b: IRBuilder) -> Value | None:
    """A shuffle spells its poison lanes in the mask, and a sole source comes before poison."""
    if not (found := as_shuffle(_selected_lanes(shuffle), first=shuffle.operands[0])):
        return None
    sources, mask = found
    if mask == mask_of(shuffle) and (len(sources) == 2 or is_poison(shuffle.operands[1])):
        return None
    return b.shuffle(sources, mask)
