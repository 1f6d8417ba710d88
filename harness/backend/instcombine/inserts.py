"""Folds of `insertelement`."""

from __future__ import annotations

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.instcombine.lanes import (
    Lane,
    as_shuffle,
    is_out_of_range,
    is_poison,
    lane_index,
)
from harness.ir.types import I64
from harness.ir.values import Aggregate, Const, Constant, Inst, Undef, Value, lanes_of


@instcombine.on("insertelement")
def insert_out_of_range(insert: Inst, b: IRBuilder) -> Value | None:
    """insert v, x, i -> poison, if v has no lane i"""
    return Undef(insert.type) if is_out_of_range(insert) else None


@instcombine.on("insertelement")
def insert_poison(insert: Inst, b: IRBuilder) -> Value | None:
    """insert v, poison, i -> v

    Not so for undef: the lane of v might be poison, which is worse.
    """
    return insert.operands[0] if is_poison(insert.operands[1]) else None


@instcombine.on("insertelement")
def insert_constant(insert: Inst, b: IRBuilder) -> Value | None:
    """A constant inserted into a constant is a constant."""
    base, scalar, _ = insert.operands
    lanes, index = lanes_of(base), lane_index(insert)
    if not lanes or index is None or not isinstance(scalar, Constant):
        return None
    return Aggregate(insert.type, (*lanes[:index], scalar, *lanes[index + 1 :]))


@instcombine.on("insertelement")
def insert_extracts_to_shuffle(insert: Inst, b: IRBuilder) -> Value | None:
    """A chain of inserts of lanes extracted from at most two vectors is a shuffle.

    It waits for the end of the chain, so as to make one shuffle and not one for each link.
    """
    if insert.has_one_use and next(iter(insert.users)).op == "insertelement":
        return None
    inserted: dict[int, Lane] = {}
    base: Value = insert
    while link := _moved_lane(base):
        base, index, lane = link
        inserted.setdefault(index, lane)
    lanes = [
        inserted.get(index, None if is_poison(base) else Lane(base, index))
        for index in range(insert.type.lanes)
    ]
    shuffle = as_shuffle(lanes, first=base) if inserted else None
    return b.shuffle(*shuffle) if shuffle else None


def _moved_lane(value: Value) -> tuple[Value, int, Lane] | None:
    """For an insert of an extracted lane: its base, its index and that lane."""
    match value:
        case Inst("insertelement", [base, Inst("extractelement", [source, _]) as extract, _]):
            index, number = lane_index(value), lane_index(extract)
            if index is not None and number is not None:
                return base, index, Lane(source, number)
    return None


@instcombine.on("insertelement")
def insert_index_to_i64(insert: Inst, b: IRBuilder) -> Value | None:
    """The constant index of an insert is an i64."""
    base, scalar, index = insert.operands
    if (lane := lane_index(insert)) is None or index.type is I64:
        return None
    return b.remake(insert, insert.type, [base, scalar, Const(I64, lane)])
