"""Buffers and images, as arbitrary functions of descriptor, address and channel.

Calls that must read the same texel get the same key, however they spell it: with 16-bit operands
or 32, and with a zero lod, mip level, bias or offset, or without one.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Sequence

import numpy as np

from harness.ir.types import F32, F64, I32, I64, VOID, Type
from harness.ir.values import Inst, Undef, Value, lanes_of
from harness.verify.interpreter.floats import under_flags
from harness.verify.interpreter.rounding import Arithmetic
from harness.verify.interpreter.state import Meaning, Scalars, State
from harness.verify.langref.names import operation
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, ones, scramble
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices, Seen, exact_combinations
from harness.verify.model.ieee import DOUBLE, HALF, SINGLE, format_of
from harness.verify.model.inputs import look_up
from harness.verify.model.memory import bytes_from
from harness.verify.targets.amdgpu import requests
from harness.verify.targets.amdgpu.intrinsics.context import gpu
from harness.verify.targets.amdgpu.intrinsics.lanes import immediate

IMAGE = re.compile(
    r"llvm\.amdgcn\.image\.(sample|gather4|getlod|getresinfo|load|store|msaa\.load|atomic)"
    r"((?:\.\w+)*?)\.([123]d\w*|cube)(?:\.nortn)?"
)
BUFFER_LOAD = re.compile(
    r"llvm\.amdgcn\.(s|raw|struct)(?:\.ptr)?\.(buffer\.load|buffer\.load\.format|tbuffer\.load)"
)
VOLATILE, SWIZZLED = 1 << 31, 1 << 3 | 1 << 6  # bits of the cache policy
_CHANNELS = 4


def meaning_of(inst: Inst) -> Meaning | None:
    if IMAGE.fullmatch(operation(inst)):
        return image
    return buffer_load if BUFFER_LOAD.fullmatch(operation(inst)) and inst.type is not VOID else None


def image(state: State, inst: Inst) -> Scalars:
    found = IMAGE.fullmatch(operation(inst))
    assert found
    state.observer.behaviour.abstract = inst.text
    kind, modifiers, dimension = found[1], found[2].split(".")[1:], found[3]
    data_count = 2 if "cmpswap" in modifiers else kind in ("store", "atomic")
    data, operands = inst.operands[:data_count], inst.operands[data_count + (kind != "atomic") :]
    dmask = 1 if kind == "atomic" else immediate(inst, data_count)
    channels = requests.channels("" if "x" in modifiers else kind, dmask)
    has_sampler = kind in ("sample", "gather4", "getlod")
    split = len(operands) - (5 if has_sampler else 3)
    address = _image_address(state, modifiers, operands[:split])
    controls = key_of(state, exact_values(state, operands[split:]))
    address.append(Seen("descriptors and flags (hashed)", I64, controls))
    name = ".".join(["image", kind, *modifiers, dimension])

    if kind == "store":
        # The hardware writes zero to the channels that the dmask leaves out.
        texel = dict(zip(channels, exact_values(state, data))) if dmask else {}
        zero = Seen("", F64, state.constant(0))
        values = [_named(f"channel {n}", texel.get(n, zero)) for n in range(_CHANNELS)]
        state.record(
            Event(
                f"{name} of {_data_class(data[0].type)}", inst.text, state.active, address + values
            )
        )
    elif kind == "atomic" or immediate(inst, -1) & VOLATILE:
        state.record(Event(name, inst.text, state.active, address + exact_values(state, data)))
    key = key_of(state, address, name, gpu(state).epoch)
    if data:
        gpu(state).epoch = gpu(state).epoch + state.active
    if inst.type is VOID:
        return []
    return _texels(state, inst, key, channels)


def _image_address(state: State, modifiers: list[str], operands: Sequence[Value]) -> list[Seen]:
    """Takes from `modifiers` those that only say that an operand is there."""
    zero = Seen("", F64, state.constant(0))
    values, optional = exact_values(state, operands), {}
    for modifier, role, position in (("o", "offset", 0), ("b", "bias", 0), ("mip", "mip", -1)):
        optional[role] = values.pop(position) if modifier in modifiers else zero
    bias = optional["bias"].value
    optional["bias"] = Seen("", F64, bias.with_bits(DOUBLE.encode(DOUBLE.decode(bias.bits) + 0.0)))
    if {"l", "lz"} & set(modifiers):
        # There is no level below the first.
        lod = (values.pop() if "l" in modifiers else zero).value
        level = np.where(DOUBLE.decode(lod.bits) <= 0, 0, lod.bits)
        optional["lod"] = Seen("", F64, lod.with_bits(level))
    kept = [modifier for modifier in modifiers if modifier not in ("o", "b", "mip")]
    modifiers[:] = ["l" if modifier == "lz" else modifier for modifier in kept]
    coordinates = [_named(f"coordinate {n}", seen) for n, seen in enumerate(values)]
    return coordinates + [_named(role, seen) for role, seen in optional.items()]


def buffer_load(state: State, inst: Inst) -> Scalars:
    found = BUFFER_LOAD.fullmatch(operation(inst))
    assert found
    state.observer.behaviour.abstract = inst.text
    name, policy = f"{found[1]}.{found[2]}", immediate(inst, -1)
    operands = list(inst.operands)
    if policy & VOLATILE:
        state.record(
            Event(f"{name} of {inst.type}", inst.text, state.active, exact_values(state, operands))
        )
    if found[2] != "buffer.load":
        return _texels(
            state,
            inst,
            key_of(state, exact_values(state, operands), name, gpu(state).epoch),
            range(4),
        )
    # In a swizzled buffer, the bytes of one load need not be those at the following offsets.
    position = 2 if found[1] == "struct" else 1
    is_linear = not policy & SWIZZLED and not isinstance(operands[position], Undef)
    start = state[operands.pop(position)][0] if is_linear else state.constant(0)
    key, start = exact_combinations(
        key_of(state, exact_values(state, operands), name, gpu(state).epoch), start
    )

    def word_at(index: Bits) -> Bits:
        low, high = (look_up(F32, scramble(key.bits, index & ones(29), n)) for n in range(2))
        return low | high << 32

    scalar, width = inst.type.scalar, scalars.width(inst.type.scalar)
    values = []
    for position in range(0, inst.type.lanes * width, width):
        bits = bytes_from(word_at, start.bits + position // 8, 8) >> position % 8 & ones(width)
        values.append(under_flags(state, inst, scalar, key.with_bits(bits)))
    return values


def _texels(state: State, inst: Inst, key: Choices, channels: Sequence[int]) -> Scalars:
    """A half is the rounded float. A 16-bit integer has nothing to do with the 32-bit one."""
    data, *status = scalars.members(inst.type)
    scalar, values = data.scalar, []
    for channel in channels[: data.lanes]:
        stored = F32 if format_of(scalar) is HALF else scalar
        value = key.with_bits(look_up(stored, scramble(key.bits, channel)))
        value = under_flags(state, inst, stored, value)
        if stored is not scalar:
            # `nsz` speaks of the texel, so one that rounds to zero keeps its sign.
            floats = Arithmetic(state.frame.environment, frozenset(), SINGLE, state.world.inputs)
            value = (
                Arithmetic.of(state, inst, scalar)
                .without("nsz")
                .convert(floats, operator.pos, value)
            )
        values.append(value)
    values += [state.poison(scalar)] * (data.lanes - len(values))
    return values + [key.with_bits(look_up(I32, scramble(key.bits, "status")))] * len(status)


def exact_values(state: State, operands: Iterable[Value]) -> list[Seen]:
    """Each scalar as a double or an unsigned i64, with all NaNs the same."""
    found: list[Seen] = []
    for operand in operands:
        format_ = format_of(operand.type.scalar)
        lanes = lanes_of(operand) or [operand] * operand.type.lanes
        for lane, value in zip(lanes, state[operand]):
            if isinstance(lane, Undef):  # tests write it for an operand that does not matter
                value = state.constant(0)
            elif format_:
                value = value.sampled(~format_.is_nan(value.bits))
                numbers, is_nan = format_.decode(value.bits), format_.is_nan(value.bits)
                value = value.with_bits(DOUBLE.encode(np.where(is_nan, np.nan, numbers))).distinct()
            found.append(Seen(f"operand {len(found)}", F64 if format_ else I64, value))
    return found


def key_of(state: State, parts: Iterable[Seen], name: str = "", epoch: Bits | int = 0) -> Choices:
    """A sum of hashes, so that the parts which multiply its rows can come last."""
    noise = state.world.inputs.noise(name, epoch)
    key, values = Choices.exactly(noise), (part.value.sampled() for part in parts)
    for number, value in sorted(enumerate(values), key=lambda each: len(each[1].owner)):
        hashed = value.with_bits(scramble(noise[value.owner] + number, value.bits))
        key, hashed = exact_combinations(key, hashed)
        key = key.with_bits(key.bits + hashed.bits)
    return key.distinct()


def _named(name: str, seen: Seen) -> Seen:
    return Seen(name, seen.type, seen.value)


def _data_class(type_: Type) -> str:
    return "floats" if format_of(type_.scalar) in (HALF, SINGLE) else type_.scalar.text
