"""Narrows buffer and image loads to the lanes that are demanded of them."""

from __future__ import annotations

from collections.abc import Sequence

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.instcombine.demanded import demanded_lanes
from harness.backend.intrinsics import (
    BufferLoad,
    buffer_load,
    image_intrinsic,
    is_plain_read,
    is_swizzled,
)
from harness.ir.types import I32, VectorType, vector
from harness.ir.values import Const, Inst, Undef, Value

_CHANNELS = range(4)  # red, green, blue and alpha: the bits of a dmask


@instcombine.on("call")
def demanded_buffer_load(load: Inst, b: IRBuilder) -> Value | None:
    """A buffer load reads no further than from its first demanded lane to its last.

    Lanes that are not whole bytes have no address of their own.
    """
    row, lane_bits = buffer_load(load), load.type.scalar.bits
    if not row or not _may_narrow(load, b) or not lane_bits or lane_bits % 8:
        return None
    if not (demanded := demanded_lanes(load)):
        return Undef(load.type)
    kept = range(min(demanded), max(demanded) + 1)
    arguments = list(load.operands)
    if row.offset is not None and _should_move(row, load, kept):
        arguments[row.offset] = _advanced(arguments[row.offset], kept.start * lane_bits // 8, b)
    else:
        kept = range(kept.stop)
    return None if len(kept) == load.type.lanes else _reload(load, row.name, arguments, kept, b)


@instcombine.on("call")
def demanded_image_load(load: Inst, b: IRBuilder) -> Value | None:
    """An image read drops from its dmask the channels that are not demanded.

    The lanes of a gather or an MSAA load are texels or samples of one channel. The hardware
    returns a lane even for a dmask of 0, and TFE or LWE puts a status after the last lane.
    """
    row = image_intrinsic(load)
    if not row or not row.operation.lanes_follow_dmask or not _may_narrow(load, b):
        return None
    match load.operands:
        case [Const(dmask), *address, Const(0) as no_status, policy]:
            channels = [channel for channel in _CHANNELS if dmask >> channel & 1]
        case _:
            return None
    if not channels or load.type.scalar.bits not in (16, 32):
        return None
    # The lanes past the last channel are undefined.
    kept = sorted(lane for lane in demanded_lanes(load) if lane < len(channels))
    if not kept:
        return Undef(load.type)
    if len(kept) == len(channels) == load.type.lanes:
        return None
    new_dmask = Const(I32, sum(1 << channels[lane] for lane in kept))
    return _reload(load, row.name, [new_dmask, *address, no_status, policy], kept, b)


def _may_narrow(load: Inst, b: IRBuilder) -> bool:
    is_wide = isinstance(load.type, VectorType) and load.type.lanes > 1
    return b.subtarget is not None and is_wide and is_plain_read(load)


def _should_move(row: BufferLoad, load: Inst, kept: range) -> bool:
    """Whether to start the load at its first demanded lane."""
    if row.scalar and kept == range(1, 4):
        return False  # scalar memory has no load of three, so it would read four again
    # In a swizzled buffer the lanes of one load need not lie at consecutive offsets.
    return kept.start > 0 and not is_swizzled(load)


def _advanced(offset: Value, distance: int, b: IRBuilder) -> Value:
    match offset:
        case Const(bits):
            return Const.of_int(I32, bits + distance)
        case Inst("add", [base, Const(bits)]):
            offset, distance = base, bits + distance
    step = Const.of_int(I32, distance)
    return b.make("add", I32, [offset, step]) if step.bits else offset


def _reload(
    load: Inst, callee: str, arguments: list[Value], kept: Sequence[int], b: IRBuilder
) -> Value:
    """Load only the kept lanes, and put them back in their places in a vector of the old type."""
    scalar = load.type.scalar
    narrow = b.remake_call(
        load, callee, scalar if len(kept) == 1 else vector(scalar, len(kept)), arguments
    )
    if narrow.type is load.type:
        return narrow
    narrow.flags = frozenset()  # as LLVM does, so that the same checks hold for both
    if len(kept) == 1:
        return b.insert_into_poison(load.type, narrow, kept[0])
    return b.shuffle(
        [narrow], [kept.index(n) if n in kept else None for n in range(load.type.lanes)]
    )
