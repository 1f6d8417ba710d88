"""Buffers and images as formulas: arbitrary functions of descriptor, address and channel.

An operand counts as the number that it is, whatever its width, and one that is left out as zero.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from harness.ir.types import F16, F32, F64, I64, VOID, FloatType, PointerType
from harness.ir.values import Const, Inst, Undef, Value, lanes_of
from harness.verify.encoding.formats import SolverFormat
from harness.verify.encoding.memory import Clobber
from harness.verify.encoding.rounding import Arithmetic, under_flags
from harness.verify.encoding.run import Meaning, Run, Typed
from harness.verify.encoding.values import Scalar, Scalars
from harness.verify.langref.names import operation
from harness.verify.model import scalars
from harness.verify.smt.floats import converted
from harness.verify.smt.terms import (
    Term,
    Unsupported,
    any_of,
    either,
    holds,
    joined,
    number,
    resized,
    unknown,
)
from harness.verify.targets.amdgpu import requests
from harness.verify.targets.amdgpu.intrinsics.lanes import immediate
from harness.verify.targets.amdgpu.intrinsics.resources import (
    BUFFER_LOAD,
    IMAGE,
    SWIZZLED,
    VOLATILE,
)

_DOUBLE = SolverFormat.of(F64)
_CHANNELS = 4


def meaning_of(inst: Inst) -> Meaning | None:
    if IMAGE.fullmatch(operation(inst)):
        return _image
    is_load = BUFFER_LOAD.fullmatch(operation(inst)) and inst.type is not VOID
    return _buffer_load if is_load else None


def _exact(run: Run, operands: Iterable[Value]) -> Scalars:
    """Each scalar as a double, with one NaN, or as an unsigned number."""
    found = []
    for operand in operands:
        lanes = lanes_of(operand) or [operand] * operand.type.lanes
        for lane, value in zip(lanes, run.as_separate(run[operand])):
            if isinstance(lane, Undef):  # tests write it for an operand that does not matter
                value = run[Undef(lane.type, poison=False)][0]
            if isinstance(operand.type.scalar, FloatType):
                own = converted(SolverFormat.of(operand.type).number(value.bits), _DOUBLE.sort)
                found.append(Scalar(own, value.poison))
            else:
                found.append(Scalar(resized(value.bits, max(value.bits.width, 64)), value.poison))
    return found


def _address(run: Run, modifiers: list[str], operands: Sequence[Value]) -> Scalars:
    """Takes from `modifiers` those that only say that an operand is there."""
    values, zero = _exact(run, operands), Scalar(_DOUBLE.number(0))
    offset = values.pop(0) if "o" in modifiers else Scalar(number(0, 64))
    bias = values.pop(0) if "b" in modifiers else zero
    mip = values.pop() if "mip" in modifiers else Scalar(number(0, 64))
    values += [
        offset,
        bias.with_bits(either(holds("fp_is_zero", bias.bits), zero.bits, bias.bits)),
        mip,
    ]
    if {"l", "lz"} & set(modifiers):  # there is no level below the first
        lod = values.pop(-4) if "l" in modifiers else zero
        values.append(
            lod.with_bits(either(holds("fp_leq", lod.bits, zero.bits), zero.bits, lod.bits))
        )
    kept = [modifier for modifier in modifiers if modifier not in ("o", "b", "mip")]
    modifiers[:] = ["l" if modifier == "lz" else modifier for modifier in kept]
    return values


def _image(run: Run, inst: Inst) -> Scalars:
    found = IMAGE.fullmatch(operation(inst))
    assert found
    kind, modifiers, dimension = found[1], found[2].split(".")[1:], found[3]
    count = 2 if "cmpswap" in modifiers else kind in ("store", "atomic")
    data, operands = inst.operands[:count], inst.operands[count + (kind != "atomic") :]
    dmask = 1 if kind == "atomic" else immediate(inst, count)
    channels = requests.channels("" if "x" in modifiers else kind, dmask)
    split = len(operands) - (5 if kind in ("sample", "gather4", "getlod") else 3)
    address = _address(run, modifiers, operands[:split]) + _exact(run, operands[split:])
    name, values = ".".join(["image", kind, *modifiers, dimension]), _exact(run, data)
    if kind == "store":  # the hardware writes zero to the channels that the dmask leaves out
        texel = dict(zip(channels, values)) if dmask else {}
        (zero,) = _exact(run, [Const(data[0].type.scalar, 0)])
        values = [texel.get(channel, zero) for channel in range(_CHANNELS)]
        name += " of floats" if data[0].type.scalar in (F16, F32) else f" of {data[0].type.scalar}"
    results = [] if inst.type is VOID else _texels(run, inst, name, address, channels)
    if data or immediate(inst, -1) & VOLATILE:
        _happen(run, name, address + values)
    return results


def _happen(run: Run, name: str, values: Scalars) -> None:
    """An image may lie in memory that pointers reach too."""
    typed: Typed = [(I64, each) for each in values]
    run.undefined_if(run.is_last_event)  # it returns
    run.record((name, *(each.bits.sort for each in values)), typed, sees_memory=True)
    run.memory.log.append(Clobber(run.reach, run.events))
    run.givens.leave_out("what an image holds")
    run.has_callees = True


def _key(run: Run, address: Scalars) -> tuple[list[Term], Term]:
    """What a read depends on, and whether that is poison. It begins an operation."""
    run.givens.leave_out("what an image or a buffer holds")
    run.has_callees = True
    own = list(map(run.new_uses().take, address))
    state = [run.events, run.memory.digest(run.uses)]
    return [*(each.bits for each in own), *state], any_of(each.poison for each in own)


def _texels(run: Run, inst: Inst, name: str, address: Scalars, channels: Sequence[int]) -> Scalars:
    """A half is the rounded float. A 16-bit integer has nothing to do with the 32-bit one."""
    data, *status = scalars.members(inst.type)
    stored, found = F32 if data.scalar is F16 else data.scalar, []
    for channel in channels[: data.lanes]:
        key, poison = _key(run, address)
        value = Scalar(unknown(f"{name} {channel} {stored}", stored.bits, *key), poison)
        value = under_flags(run, inst, stored, value)
        if stored is not data.scalar:  # `nsz` speaks of the texel, not of what it rounds to
            singles, halves = (Arithmetic(run, inst, type_) for type_ in (F32, F16))
            singles.flags, halves.flags = frozenset(), halves.flags - {"nsz"}
            narrow = partial(converted, sort=halves.format.sort)
            value = halves.convert(singles, narrow, value)
        found.append(value)
    found += [Scalar.poisonous(data.scalar.bits)] * (data.lanes - len(found))
    key, poison = _key(run, address)
    return found + [Scalar(unknown(f"{name} status", each.bits, *key), poison) for each in status]


def _buffer_load(run: Run, inst: Inst) -> Scalars:
    found = BUFFER_LOAD.fullmatch(operation(inst))
    assert found
    name, operands = f"{found[1]}.{found[2]}", list(inst.operands)
    if immediate(inst, -1) & VOLATILE:
        _happen(run, f"{name} of {inst.type}", _exact(run, operands))
    if found[2] != "buffer.load":
        return _texels(run, inst, name, _exact(run, operands), range(_CHANNELS))
    # In a swizzled buffer, the bytes of one load need not be those at the following offsets.
    position, scalar = 2 if found[1] == "struct" else 1, inst.type.scalar
    is_linear = not immediate(inst, -1) & SWIZZLED and not isinstance(operands[position], Undef)
    start = run[operands.pop(position)][0] if is_linear else Scalar(number(0, 32))
    if inst.type.depth or scalar.bits % 8 or isinstance(scalar, PointerType):
        raise Unsupported(f"a buffer's {inst.type}")
    address, size, values = _exact(run, operands), scalar.bits // 8, []
    for element in range(inst.type.lanes):
        (offset, *key), poison = _key(run, [start, *address])
        bytes_ = (unknown(name, 8, offset + (element * size + n), *key) for n in range(size))
        values.append(under_flags(run, inst, scalar, Scalar(joined(bytes_), poison)))
    return values
