"""The 16-bit forms of image calls: data (D16), addresses (A16) and gradients (G16)."""

from __future__ import annotations

from collections.abc import Sequence

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.intrinsics import ImageIntrinsic, image_intrinsic
from harness.ir import floats
from harness.ir.types import F16, F32, I16, I32
from harness.ir.values import Aggregate, Const, Inst, Undef, Value


@instcombine.on("call")
def d16_load(load: Inst, b: IRBuilder) -> Value | None:
    """fptrunc(image read of floats) -> image read of halves, if every use truncates

    A use may extract a lane first. Integers never qualify: the descriptor's format, which we
    cannot see, decides between sign and zero extension.
    """
    row = _d16_image(load, b)
    if not row or load.type.scalar is not F32 or not load.users:
        return None
    extracts = [user for user in load.users if user.op == "extractelement"]
    direct = [user for user in load.users if user.op != "extractelement"]
    indirect = [(extract, user) for extract in extracts for user in extract.users]
    truncations = direct + [user for _, user in indirect]
    if not all(user.op == "fptrunc" and user.type.scalar is F16 for user in truncations):
        return None

    halves = b.remake_call(load, row.name, load.type.with_scalar(F16), load.operands)
    if not all("ninf" in truncation.flags for truncation in truncations):
        halves.flags -= {"ninf"}  # a finite float may be an infinite half
    for truncation in direct:
        b.replace(truncation, halves)
    for extract, truncation in indirect:
        b.position = truncation
        b.replace(truncation, b.remake(extract, F16, [halves, extract.operands[1]]))
    for extract in extracts:
        b.erase(extract)
    return Undef(load.type)


@instcombine.on("call")
def d16_store(store: Inst, b: IRBuilder) -> Value | None:
    """image store of fpext(half), or of constants that half holds exactly -> store of halves

    Integers arrive as a bitcast to float, and never qualify, for the same reason as in a load.
    """
    row = _d16_image(store, b)
    if not row or not row.operation.writes or store.operands[0].type.scalar is not F32:
        return None
    return _with_16_bits(store, row, [0], b)


@instcombine.on("call")
def a16_address(call: Inst, b: IRBuilder) -> Value | None:
    """Coordinates, bias and gradients that all fit 16 bits are passed in 16 bits.

    One bit of the instruction narrows them all. The offset and the depth to compare stay wide.
    """
    row = image_intrinsic(call)
    if not row or not (b.subtarget and b.subtarget.a16):
        return None
    return _with_16_bits(call, row, [*row.bias, *row.gradients, *row.coordinates(call)], b)


@instcombine.on("call")
def g16_gradients(call: Inst, b: IRBuilder) -> Value | None:
    """Gradients that all fit half are passed as halves, whatever the coordinates are."""
    row = image_intrinsic(call)
    if not row or not (b.subtarget and b.subtarget.g16):
        return None
    return _with_16_bits(call, row, row.gradients, b)


def _d16_image(call: Inst, b: IRBuilder) -> ImageIntrinsic | None:
    row = image_intrinsic(call)
    return row if row and row.operation.d16 and b.subtarget and b.subtarget.d16 else None


def _with_16_bits(
    call: Inst, row: ImageIntrinsic, positions: Sequence[int], b: IRBuilder
) -> Inst | None:
    """The call with the arguments at all of these positions narrowed, if they all can be."""
    arguments = list(call.operands)
    for position in positions:
        if (narrow := _as_16_bits(arguments[position])) is None:
            return None
        arguments[position] = narrow
    if arguments == list(call.operands):
        return None
    return b.remake_call(call, row.name, call.type, arguments)


def _as_16_bits(value: Value) -> Value | None:
    """The half or the unsigned i16 with exactly this value. Addresses are never signed."""
    match value:
        case _ if value.type in (F16, I16):
            return value
        case Inst("fpext" | "zext", [narrow]) if narrow.type.scalar in (F16, I16):
            return narrow
        case Const(bits) if value.type is I32 and bits < 1 << 16:
            return Const(I16, bits)
        case Const(bits) if value.type is F32:
            half = floats.convert(bits, F32, F16)
            return Const(F16, half) if floats.convert(half, F16, F32) == bits else None
        case Aggregate(elements):
            lanes = [
                Undef(F16, e.poison) if isinstance(e, Undef) else _as_16_bits(e) for e in elements
            ]
            if all(lanes):
                return Aggregate(value.type.with_scalar(F16), tuple(filter(None, lanes)))
    return None
