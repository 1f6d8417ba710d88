"""An image call with a zero lod, mip level, bias or offset becomes the intrinsic without it."""

from __future__ import annotations

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.intrinsics import ImageIntrinsic, image_intrinsic
from harness.ir.types import FloatType
from harness.ir.values import Const, Inst, Value


@instcombine.on("call")
def image_zero_lod(call: Inst, b: IRBuilder) -> Value | None:
    """sample.l or gather4.l with lod <= 0 -> sample.lz or gather4.lz

    There is no level below the first, so a negative lod selects that too. A NaN is not negative.
    """
    if row := _image_with("l", call, b):
        position = row.coordinates(call)[-1]
        match call.operands[position]:
            case Const(type=FloatType()) as lod if lod.number <= 0:
                return _without(position, call, row.with_modifier("l", "lz"), b)
    return None


@instcombine.on("call")
def image_zero_mip(call: Inst, b: IRBuilder) -> Value | None:
    """load.mip or store.mip at level 0 -> load or store"""
    if row := _image_with("mip", call, b):
        position = row.coordinates(call)[-1]
        match call.operands[position]:
            case Const(0):
                return _without(position, call, row.with_modifier("mip"), b)
    return None


@instcombine.on("call")
def image_zero_bias(call: Inst, b: IRBuilder) -> Value | None:
    """sample.b or gather4.b with a bias of +0.0 or -0.0 -> sample or gather4"""
    if row := _image_with("b", call, b):
        match call.operands[row.bias.start]:
            case Const(type=FloatType(), number=0):
                return _without(row.bias.start, call, row.with_modifier("b"), b)
    return None


@instcombine.on("call")
def image_zero_offset(call: Inst, b: IRBuilder) -> Value | None:
    """sample.o or gather4.o with offset 0 -> sample or gather4"""
    if row := _image_with("o", call, b):
        match call.operands[row.offset.start]:
            case Const(0):
                return _without(row.offset.start, call, row.with_modifier("o"), b)
    return None


def _image_with(modifier: str, call: Inst, b: IRBuilder) -> ImageIntrinsic | None:
    row = image_intrinsic(call)
    return row if b.subtarget and row and modifier in row.modifiers else None


def _without(position: int, call: Inst, cheaper: ImageIntrinsic, b: IRBuilder) -> Inst:
    arguments = [*call.operands[:position], *call.operands[position + 1 :]]
    return b.remake_call(call, cheaper.name, call.type, arguments)
