"""The vector ALU: how operands reach an operation, and how its result reaches a register."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from harness.verify.amdgpu import division
from harness.verify.amdgpu.operations import OPERATIONS, Operation
from harness.verify.amdgpu.syntax import M0, Instruction, Operand
from harness.verify.amdgpu.wave import FORMATS, Wave
from harness.verify.model import ieee
from harness.verify.model.arrays import Bits, Numbers, ones, signed, unsigned
from harness.verify.model.ieee import HALF, SINGLE

Writes = list[tuple[Operand, Bits]]

_CARRY = re.compile(r"v_(add|sub)([cb]?)(rev)?(?:_co)?(_ci)?_[iu]32")
_MIX = re.compile(r"v_(mad|fma)_mix(_f32|lo_f16|hi_f16)")
_DIVISION = re.compile(r"v_div_(scale|fmas|fixup)_(f16|f32|f64)")
_ATTRIBUTE = re.compile(r"attr(\d+)\.([xyzw])")
_SDWA = ("dst_sel", "dst_unused", "src0_sel", "src1_sel")
_OUTPUT = ("clamp", "mul", "div")
_FIELDS = {"DWORD": (0, 32), "WORD_0": (0, 16), "WORD_1": (16, 16)}
_FIELDS |= {f"BYTE_{n}": (8 * n, 8) for n in range(4)}
# On gfx9 these leave the high half of their result alone. Before, none does; after, all do.
_KEEP_HIGH_HALF = re.compile(r"v_(mad|fma|div_fixup|min3|max3|med3)_[fiu]16")


def execute(wave: Wave, inst: Instruction) -> None:
    # The halves of a v_dual both read before either writes.
    writes = _writes(wave, inst) + (_writes(wave, inst.partner) if inst.partner else [])
    for operand, bits in writes:
        wave.write(operand, bits)


def _writes(wave: Wave, inst: Instruction) -> Writes:
    name, operands = inst.name, inst.operands
    if (found := _CARRY.fullmatch(name)) and len(operands) > 3:
        return _with_carry(wave, inst, subtracts=found[1] == "sub", is_reversed=bool(found[3]))
    if found := _MIX.fullmatch(name):
        return _mixed(wave, inst, is_fused=found[1] == "fma")
    if found := _DIVISION.fullmatch(name):
        return _divide(wave, inst, found[1], found[2])
    if name.startswith("v_pk_") and (operation := OPERATIONS.get(name.replace("_pk", ""))):
        return _packed(wave, inst, operation)
    if name in ("v_interp_p1_f32", "v_interp_p2_f32"):
        return _interpolate(wave, inst)
    if name in ("v_mad_u64_u32", "v_mad_i64_i32"):
        return _wide_multiply_add(wave, inst)
    if name == "v_swap_b32":
        return [(operands[0], wave.read(operands[1])), (operands[1], wave.read(operands[0]))]
    if name not in OPERATIONS:
        raise inst.unsupported()
    return _plain(wave, inst, OPERATIONS[name])


def _plain(wave: Wave, inst: Instruction, operation: Operation) -> Writes:
    inst.allow("op_sel", *_SDWA, *_OUTPUT)
    result, *operands = inst.operands
    if operation.accumulates:
        operands.append(result)
    elif operation.sources[-1] == "mask" and len(operands) < len(operation.sources):
        operands.append(wave.vcc)  # a v_dual does not name it
    if len(operands) != len(operation.sources):
        raise inst.unsupported()
    bits = _compute(wave, inst, operation, _sources(wave, inst, operands, operation.sources))
    return [(result, _placed(wave, inst, operation.result, bits))]


def _width(kind: str) -> int:
    return int(kind[1:])


def _sources(
    wave: Wave, inst: Instruction, operands: Sequence[Operand], kinds: Sequence[str]
) -> list[Bits]:
    found = []
    for number, (operand, kind, is_high) in enumerate(zip(operands, kinds, inst.flags("op_sel"))):
        if kind == "mask":
            found.append(wave.read(operand, wave.processor.lanes) >> wave.lane & 1)
            continue
        width = _width(kind)
        if operand.bank and operand.count != -(-width // 32):
            raise inst.unsupported()
        bits = wave.read(operand, 32 if width == 24 else width, is_float=kind[0] in "fb")
        if selector := inst.modifiers.get(f"src{number}_sel"):
            start, length = _FIELDS[selector]
            bits = bits >> start & ones(length)
            bits = unsigned(signed(bits, length), 32) if operand.sext else bits
        elif width == 16 and (is_high or operand.half == "h"):
            bits = bits >> 16
        found.append(_modified(bits & ones(width), operand, width))
    return found


def _modified(bits: Bits, operand: Operand, width: int) -> Bits:
    sign = 1 << width - 1
    return bits & ones(width) - sign * operand.abs ^ sign * operand.neg


def _compute(wave: Wave, inst: Instruction, operation: Operation, sources: list[Bits]) -> Bits:
    obeys_mode = not operation.selects or wave.generation >= 9
    arguments = []
    for kind, bits in zip(operation.sources, sources):
        if kind[0] == "f":
            format_ = FORMATS[_width(kind)]
            bits = wave.flush_operand(format_, bits) if obeys_mode else bits
            bits = format_.decode(format_.flushed(bits) if operation.always_flushes else bits)
        arguments.append(signed(bits, _width(kind)) if kind[0] == "i" else bits)
    result = operation.compute(*arguments)
    if operation.result == "mask":
        return result * wave.exec
    if operation.result[0] != "f":
        inst.allow(*inst.modifiers.keys() - set(_OUTPUT))
        return unsigned(result, _width(operation.result))
    format_ = FORMATS[_width(operation.result)]
    if wave.ieee and re.match(r"v_(pk_)?(min|max)_f", inst.name):
        result = np.where(np.logical_or(*map(format_.is_signalling, sources)), np.nan, result)
    bits = format_.encode(_output_modified(wave, inst, format_.rounded(result)))
    bits = wave.flush_result(format_, bits) if obeys_mode else bits
    return format_.flushed(bits) if operation.always_flushes else bits


def _output_modified(wave: Wave, inst: Instruction, numbers: Numbers) -> Numbers:
    factor = int(inst.modifiers.get("mul", 1)) / int(inst.modifiers.get("div", 1))
    if factor != 1 and not wave.ieee:
        numbers = numbers * factor + 0.0
    if "clamp" not in inst.modifiers:
        return numbers
    clamped = ieee.minimum(ieee.maximum(numbers, np.zeros(1)), np.ones(1))
    return clamped if wave.dx10_clamp else np.where(np.isnan(numbers), numbers, clamped)


def _placed(wave: Wave, inst: Instruction, kind: str, bits: Bits) -> Bits:
    """The whole of the result's register, of which the instruction may write just a part."""
    result = inst.operands[0]
    if selector := inst.modifiers.get("dst_sel"):
        (start, length), unused = _FIELDS[selector], inst.modifiers.get("dst_unused")
        if unused == "UNUSED_PAD":
            return (bits & ones(length)) << start
        if unused == "UNUSED_SEXT":
            return unsigned(signed(bits, length), 32) << start
        return _inserted(wave, result, bits, start, length)
    if kind[1:] != "16":
        return bits
    if wave.generation < 9 or (wave.generation == 9 and not _KEEP_HIGH_HALF.fullmatch(inst.name)):
        return bits
    is_high = result.half == "h" or inst.flags("op_sel")[len(inst.operands) - 1]
    return _inserted(wave, result, bits, 16 * is_high, 16)


def _inserted(wave: Wave, result: Operand, bits: Bits, start: int, length: int) -> Bits:
    return wave.read(result) & ones(32) - (ones(length) << start) | (bits & ones(length)) << start


def _with_carry(wave: Wave, inst: Instruction, subtracts: bool, is_reversed: bool) -> Writes:
    inst.allow(*_SDWA)
    result, carry_out, *operands = inst.operands
    a, b, *carry_in = _sources(wave, inst, operands, ("u32", "u32", "mask"))
    a, b = (b, a) if is_reversed else (a, b)
    total = a - b - sum(carry_in) if subtracts else a + b + sum(carry_in)
    carry = (total >> 32 & 1) * wave.exec
    return [(result, _placed(wave, inst, "u32", total)), (carry_out, carry)]


def _wide_multiply_add(wave: Wave, inst: Instruction) -> Writes:
    inst.allow()
    result, carry_out, *operands = inst.operands
    a, b, c = _sources(wave, inst, operands, ("u32", "u32", "u64"))
    if inst.name.endswith("i32"):
        a, b = (unsigned(signed(factor, 32), 64) for factor in (a, b))
    return [(result, a * b + c), (carry_out, (a * b + c < c) * wave.exec)]


def _packed(wave: Wave, inst: Instruction, operation: Operation) -> Writes:
    inst.allow("op_sel", "op_sel_hi", "neg_lo", "neg_hi", "clamp")
    result, *operands = inst.operands
    words = [wave.read(operand, 16) for operand in operands]

    def half(selects: list[int], negations: list[int]) -> Bits:
        sources = [w >> 16 * s & 0xFFFF ^ n << 15 for w, s, n in zip(words, selects, negations)]
        return _compute(wave, inst, operation, sources)

    low = half(inst.flags("op_sel"), inst.flags("neg_lo"))
    return [(result, low | half(inst.flags("op_sel_hi", 1), inst.flags("neg_hi")) << 16)]


def _mixed(wave: Wave, inst: Instruction, is_fused: bool) -> Writes:
    """op_sel_hi says that a source is a half, and op_sel then says which."""
    inst.allow("op_sel", "op_sel_hi", "clamp")
    result, *operands = inst.operands
    sources = []
    for operand, is_half, is_high in zip(operands, inst.flags("op_sel_hi"), inst.flags("op_sel")):
        if is_half:
            bits = _modified(wave.read(operand, 16) >> 16 * is_high, operand, 16)
            sources.append(SINGLE.encode(HALF.decode(wave.flush_operand(HALF, bits))))
        else:
            sources.append(_modified(wave.read(operand), operand, 32))
    bits = _compute(wave, inst, OPERATIONS["v_fma_f32" if is_fused else "v_mad_f32"], sources)
    if inst.name.endswith("f32"):
        return [(result, bits)]
    half = wave.flush_result(HALF, HALF.encode(SINGLE.decode(bits)))
    return [(result, _inserted(wave, result, half, 16 * ("mixhi" in inst.name), 16))]


def _divide(wave: Wave, inst: Instruction, step: str, kind: str) -> Writes:
    format_, kinds = FORMATS[_width(kind)], (kind,) * 3
    if step == "fixup":
        return _plain(wave, inst, Operation(kind, kinds, partial(division.fix_up, format_=format_)))
    if step == "fmas":
        last_step = partial(division.last_step, format_=format_)
        return _plain(wave, inst, Operation(kind, (*kinds, "mask"), last_step))
    inst.allow()
    result, flag, *operands = inst.operands
    sources = (wave.flush_operand(format_, bits) for bits in _sources(wave, inst, operands, kinds))
    value, denominator, numerator = map(format_.decode, sources)
    scaled, is_scaled = division.scale(value, denominator, numerator, format_)
    return [(result, format_.encode(scaled)), (flag, is_scaled * wave.exec)]


def _interpolate(wave: Wave, inst: Instruction) -> Writes:
    inst.allow()
    result, weight, place = inst.operands
    if not (found := _ATTRIBUTE.fullmatch(place.text)):
        raise inst.unsupported()
    primitive = wave.word(("s", M0))
    p0, p10, p20 = wave.inputs.interpolants(int(found[1]), "xyzw".index(found[2]), primitive)
    slope, addend = (p10, p0) if "p1" in inst.name else (p20, wave.read(result))
    sources = [slope, _modified(wave.read(weight), weight, 32), addend]
    return [(result, _compute(wave, inst, OPERATIONS["v_fma_f32"], sources))]
