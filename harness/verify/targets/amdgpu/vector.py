"""The vector ALU: how operands reach an operation, and how its result reaches a register."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from harness.verify.model import arrays, ieee
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, bit_count, ones, signed, unsigned
from harness.verify.model.ieee import HALF, SINGLE, Format
from harness.verify.targets.amdgpu import crossing, division, gcn
from harness.verify.targets.amdgpu.dispatch import interpolants
from harness.verify.targets.amdgpu.operations import OPERATIONS, Operation
from harness.verify.targets.amdgpu.syntax import M0, Instruction, Operand
from harness.verify.targets.amdgpu.wave import FORMATS, SCC, Wave

Writes = list[tuple[Operand, Bits]]

_DOT = re.compile(r"v_dot([248])(c?)_([iu])32_[iu]\d+")
_SATURATES = re.compile(r"v_(pk_)?(add|sub|mad)(rev)?(_nc|_legacy)?_[iu](16|32)")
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
    if inst.name in ("v_movrels_b32", "v_movreld_b32"):
        move_relative(wave, inst, wave.word(("s", M0)), "SRC0" if "rels" in inst.name else "DST")
    elif wave.index_mode:
        if inst.name != "v_mov_b32":
            raise inst.unsupported()
        move_relative(wave, inst, *wave.index_mode)
    elif inst.modifiers.keys() & crossing.DPP:
        _with_dpp(wave, inst)
    else:
        # The halves of a v_dual both read before either writes.
        writes = _writes(wave, inst) + (_writes(wave, inst.partner) if inst.partner else [])
        for operand, bits in writes:
            wave.write(operand, bits)


def execute_on_scalars(wave: Wave, inst: Instruction) -> None:
    """The scalar unit's floating point is the vector unit's, under other names."""
    name = "v" + re.sub(r"_(min|max)_num", r"_\1", inst.name[1:])
    operation, operands = OPERATIONS[name.replace("cvt_hi", "cvt")], list(inst.operands)
    result = None if operation.result == "mask" else operands.pop(0)
    operands += [result] if result and operation.accumulates else []
    inst.allow()
    sources = _sources(wave, inst, operands, operation.sources)
    if "cvt_hi" in name:
        sources = [wave.read(operands[0]) >> 16]
    bits = _compute(wave, inst, operation, sources)
    if result:
        wave.write(result, bits)
    else:
        wave.set_word(SCC, bits)


def move_relative(wave: Wave, inst: Instruction, index: Bits, which: str) -> None:
    """A move whose source or destination is that many registers further on."""
    inst.allow()
    (result, source), everyone = inst.operands, wave.running
    for step in np.unique(index[everyone]).tolist():
        wave.run(everyone & (index == step))
        step %= 256
        moved = {
            "SRC0": (result, source.slice(step, source.count)),
            "DST": (result.slice(step, result.count), source),
        }
        target, origin = moved[which]
        wave.write(target, wave.read(origin, 32 * result.count))
    wave.run(everyone)


def _with_dpp(wave: Wave, inst: Instruction) -> None:
    """The first source goes through a register of our own."""
    has_no_result = inst.name.startswith("v_cmpx") and wave.generation >= 10
    place = 0 if has_no_result else inst.result_count
    source = inst.operands[place]
    modifiers = {k: v for k, v in inst.modifiers.items() if k not in crossing.DPP}
    bits, lanes = crossing.through_dpp(wave, inst, wave.read(source))
    wave.registers |= {("dpp", 0): bits & ones(32), ("dpp", 1): bits >> 32}
    operands = [
        *inst.operands[:place],
        replace(source, bank="dpp", index=0),
        *inst.operands[place + 1 :],
    ]
    for operand, bits in _writes(wave, replace(inst, operands=operands, modifiers=modifiers)):
        wave.write(operand, bits, None if operand.bank == "s" else lanes)


def _writes(wave: Wave, inst: Instruction) -> Writes:
    name, operands = inst.name, inst.operands
    if inst.has_carry:
        return _with_carry(wave, inst, subtracts="sub" in name, is_reversed="rev" in name)
    if name.startswith("v_cmpx"):
        operands = [wave.exec, *operands] if wave.generation >= 10 else operands
        writes = _writes(wave, replace(inst, name=name.replace("cmpx", "cmp"), operands=operands))
        return [*writes, (wave.exec, writes[0][1])]
    if name in ("v_mbcnt_lo_u32_b32", "v_mbcnt_hi_u32_b32"):
        below = (WORD(1) << wave.waves.lane) - 1 >> 32 * ("hi" in name)
        count = Operation("u32", ("u32", "u32"), lambda mask, base: bit_count(mask & below) + base)
        return _plain(wave, inst, count)
    if found := _DOT.fullmatch(name):
        return _dot_product(wave, inst, int(found[1]), found[3] == "i", accumulates=bool(found[2]))
    if name in ("v_pk_mov_b32", "v_pk_add_f32", "v_pk_mul_f32", "v_pk_fma_f32"):
        return _packed_words(wave, inst)
    if found := _MIX.fullmatch(name):
        return _mixed(wave, inst, is_fused=found[1] == "fma")
    if found := _DIVISION.fullmatch(name):
        return _divide(wave, inst, found[1], found[2])
    if name.startswith("v_pk_") and (operation := OPERATIONS.get(name.replace("_pk", ""))):
        return _packed(wave, inst, operation)
    if name in ("v_interp_p1_f32", "v_interp_p2_f32"):
        return _interpolate(wave, inst)
    if re.fullmatch("v_mad(_co)?_(u64_u32|i64_i32)", name):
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
            found.append(wave.read(operand, wave.processor.lanes) >> wave.waves.lane & 1)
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
            if obeys_mode and not operation.reads_denormals:
                bits = wave.flush_operand(format_, bits)
            bits = format_.decode(format_.flushed(bits) if operation.always_flushes else bits)
        elif operation.moves_floats:
            bits = wave.flush_operand(FORMATS[_width(kind)], bits)
        arguments.append(signed(bits, _width(kind)) if kind[0] == "i" else bits)
    if operation.takes_turns and wave.generation < 9:  # further out, it gives up
        arguments[0] = np.where(
            np.isfinite(arguments[0]) & (abs(arguments[0]) > 256), 0, arguments[0]
        )
    result = operation.compute(*arguments)
    if operation.result == "mask":
        return unsigned(result, 1) if inst.name.startswith("s_") else wave.ballot(result)
    if operation.result[0] != "f":
        refused = {"mul", "div"} if _SATURATES.match(inst.name) else {"mul", "div", "clamp"}
        if inst.modifiers.keys() & refused:
            raise inst.unsupported()
        if "clamp" in inst.modifiers:
            result = arrays.clamped(
                result.astype(np.int64), _width(operation.result), operation.result[0] == "i"
            )
        return unsigned(result, _width(operation.result))
    format_ = FORMATS[_width(operation.result)]
    if wave.ieee and operation.selects and "legacy" not in inst.name:
        result = _after_signals(result, arguments, [format_.is_signalling(s) for s in sources])
    bits = format_.encode(_output_modified(wave, inst, format_.rounded(result), format_))
    bits = wave.flush_result(format_, bits) if obeys_mode else bits
    return format_.flushed(bits) if operation.always_flushes else bits


def _after_signals(result: Numbers, numbers: list[Numbers], signals: list[Mask]) -> Numbers:
    """A signalling NaN makes a step's result a quiet one, which a second step then ignores."""
    if len(numbers) == 2:
        return np.where(signals[0] | signals[1], np.nan, result)
    return np.select([signals[2], signals[0] | signals[1]], [np.nan, numbers[2]], result)


def _output_modified(wave: Wave, inst: Instruction, numbers: Numbers, format_: Format) -> Numbers:
    factor = int(inst.modifiers.get("mul", 1)) / int(inst.modifiers.get("div", 1))
    if factor != 1 and not (wave.ieee or wave.keeps_denormal_results(format_)):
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
    if kind[1:] != "16" or result.bank == "s":
        return bits
    if wave.generation < 9 or (wave.generation == 9 and not _KEEP_HIGH_HALF.fullmatch(inst.name)):
        return bits
    is_high = result.half == "h" or inst.flags("op_sel")[len(inst.operands) - 1]
    return _inserted(wave, result, bits, 16 * is_high, 16)


def _inserted(wave: Wave, result: Operand, bits: Bits, start: int, length: int) -> Bits:
    return wave.read(result) & ones(32) - (ones(length) << start) | (bits & ones(length)) << start


def _with_carry(wave: Wave, inst: Instruction, subtracts: bool, is_reversed: bool) -> Writes:
    inst.allow(*_SDWA, "clamp")
    result, carry_out, *operands = inst.operands
    a, b, *carry_in = _sources(wave, inst, operands, ("u32", "u32", "mask"))
    a, b = (b, a) if is_reversed else (a, b)
    total = a - b - sum(carry_in) if subtracts else a + b + sum(carry_in)
    carry = total >> 32 & 1 == 1
    if "clamp" in inst.modifiers:
        total = np.where(carry, WORD(0 if subtracts else ones(32)), total)
    return [(result, _placed(wave, inst, "u32", total)), (carry_out, wave.ballot(carry))]


def _wide_multiply_add(wave: Wave, inst: Instruction) -> Writes:
    inst.allow()
    result, carry_out, *operands = inst.operands
    a, b, c = _sources(wave, inst, operands, ("u32", "u32", "u64"))
    if is_signed := inst.name.endswith("i32"):
        a, b = (unsigned(signed(factor, 32), 64) for factor in (a, b))
    carry = a * b + c < c
    if is_signed:  # the flag is the 65th bit of the sum, and so its sign
        carry ^= (a * b ^ c) >> 63 == 1
    return [(result, a * b + c), (carry_out, wave.ballot(carry))]


def _packed(wave: Wave, inst: Instruction, operation: Operation) -> Writes:
    inst.allow("op_sel", "op_sel_hi", "neg_lo", "neg_hi", "clamp")
    result, *operands = inst.operands
    words = [wave.read(operand, 16, operation.sources[0][0] == "f") for operand in operands]

    def half(selects: list[int], negations: list[int]) -> Bits:
        sources = [w >> 16 * s & 0xFFFF ^ n << 15 for w, s, n in zip(words, selects, negations)]
        return _compute(wave, inst, operation, sources)

    low = half(inst.flags("op_sel"), inst.flags("neg_lo"))
    return [(result, low | half(inst.flags("op_sel_hi", 1), inst.flags("neg_hi")) << 16)]


def _packed_words(wave: Wave, inst: Instruction) -> Writes:
    inst.allow("op_sel", "op_sel_hi", "neg_lo", "neg_hi", "clamp")
    result, *operands = inst.operands
    pairs = [wave.read(operand) for operand in operands]
    if inst.name == "v_pk_mov_b32":
        low, high = (
            pair >> 32 * is_high & ones(32) for pair, is_high in zip(pairs, inst.flags("op_sel"))
        )
        return [(result, low | high << 32)]

    def word(selects: list[int], negations: list[int]) -> Bits:
        sources = [p >> 32 * s & ones(32) ^ n << 31 for p, s, n in zip(pairs, selects, negations)]
        return _compute(wave, inst, OPERATIONS[inst.name.replace("_pk", "")], sources)

    low = word(inst.flags("op_sel"), inst.flags("neg_lo"))
    return [(result, low | word(inst.flags("op_sel_hi", 1), inst.flags("neg_hi")) << 32)]


def _dot_product(
    wave: Wave, inst: Instruction, count: int, is_signed: bool, accumulates: bool
) -> Writes:
    inst.allow("clamp", *(("op_sel", "op_sel_hi") if count == 2 else ()))
    result, *operands = inst.operands
    a, b, c = map(wave.read, [*operands, result] if accumulates else operands)
    selects = zip((a, b), inst.flags("op_sel"), inst.flags("op_sel_hi", 1))
    a, b = (
        word >> 16 * low & 0xFFFF | (word >> 16 * high & 0xFFFF) << 16
        for word, low, high in selects
    )
    total = gcn.dot_product(a, b, c, count, is_signed)
    if "clamp" in inst.modifiers:
        total = arrays.clamped(total, 32, is_signed)
    return [(result, unsigned(total, 32))]


def _mixed(wave: Wave, inst: Instruction, is_fused: bool) -> Writes:
    """op_sel_hi says that a source is a half, and op_sel then says which."""
    inst.allow("op_sel", "op_sel_hi", "clamp")
    result, *operands = inst.operands
    sources = []
    for operand, is_half, is_high in zip(operands, inst.flags("op_sel_hi"), inst.flags("op_sel")):
        if is_half:
            bits = _modified(wave.read(operand, 16, True) >> 16 * is_high, operand, 16)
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
        return _plain(
            wave, inst, Operation(kind, (*kinds, "mask"), last_step, reads_denormals=True)
        )
    inst.allow()
    result, flag, *operands = inst.operands
    sources = (wave.flush_operand(format_, bits) for bits in _sources(wave, inst, operands, kinds))
    value, denominator, numerator = map(format_.decode, sources)
    scaled, is_scaled = division.scale(value, denominator, numerator, format_)
    return [(result, format_.encode(scaled)), (flag, wave.ballot(is_scaled))]


def _interpolate(wave: Wave, inst: Instruction) -> Writes:
    inst.allow()
    result, weight, place = inst.operands
    if not (found := _ATTRIBUTE.fullmatch(place.text)):
        raise inst.unsupported()
    primitive = wave.word(("s", M0))
    p0, p10, p20 = interpolants(wave.inputs, int(found[1]), "xyzw".index(found[2]), primitive)
    slope, addend = (p10, p0) if "p1" in inst.name else (p20, wave.read(result))
    sources = [slope, _modified(wave.read(weight), weight, 32), addend]
    return [(result, _compute(wave, inst, OPERATIONS["v_fma_f32"], sources))]
