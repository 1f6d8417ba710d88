"""The instructions and modifiers that move values between lanes."""

from __future__ import annotations

import re

import numpy as np

from harness.verify.model.arrays import Bits, Mask, Numbers
from harness.verify.targets.amdgpu import waves
from harness.verify.targets.amdgpu.syntax import Instruction
from harness.verify.targets.amdgpu.transfers import Transfers
from harness.verify.targets.amdgpu.wave import Wave

# With any of these, one lane cannot stand for a wave.
NEEDS_WHOLE_WAVES = re.compile(r"v_writelane|v_permlane|ds_b?permute|ds_swizzle|row_mask:|dpp8:")

_CONTROLS = {"row_shl": 0x100, "row_shr": 0x110, "row_ror": 0x120, "row_share": 0x150}
_CONTROLS |= {
    "row_newbcast": 0x150,
    "row_xmask": 0x160,
    "row_mirror": 0x140,
    "row_half_mirror": 0x141,
}
_CONTROLS |= {"wave_shl": 0x12F, "wave_rol": 0x133, "wave_shr": 0x137, "wave_ror": 0x13B}
DPP = (*_CONTROLS, "quad_perm", "row_bcast", "dpp8", "row_mask", "bank_mask", "bound_ctrl", "fi")


def _fetch(
    wave: Wave, bits: Bits, lane: Numbers, reads_inactive: bool = False
) -> tuple[Bits, Mask]:
    """Zero from a lane that is not there, and whether it is."""
    inputs = wave.waves.input_of(lane)
    is_there = (lane >= 0) & (wave.active[inputs] | reads_inactive)
    return bits[inputs] * is_there, is_there


def _packed(numbers: list[int], width: int) -> int:
    return sum(number << width * n for n, number in enumerate(numbers))


def through_dpp(wave: Wave, inst: Instruction, bits: Bits) -> tuple[Bits, Mask]:
    """The first source, and the lanes that write a result."""
    lane, modifiers = wave.waves.lane.astype(int), inst.modifiers
    if "dpp8" in modifiers:
        source = lane & ~7 | np.array(inst.flags("dpp8"))[lane & 7]
        return _fetch(wave, bits, source, bool(inst.number("fi")))[0], wave.active
    if "quad_perm" in modifiers:
        control = _packed(inst.flags("quad_perm"), 2)
    elif "row_bcast" in modifiers:
        control = {15: 0x142, 31: 0x143}[inst.number("row_bcast")]
    else:
        (name,) = modifiers.keys() & _CONTROLS.keys()
        control = _CONTROLS[name] + int(modifiers[name] or 0)
    bits, is_there = _fetch(wave, bits, waves.dpp_source(control, lane), bool(inst.number("fi")))
    is_on = waves.is_in_dpp_masks(inst.number("row_mask", 15), inst.number("bank_mask", 15), lane)
    return bits, wave.active & is_on & (is_there | ("bound_ctrl" in modifiers))


def lane_access(wave: Wave, inst: Instruction) -> None:
    """These take no notice of EXEC, but to find the first lane."""
    inst.allow()
    result, source, *rest = inst.operands
    bits = wave.read(source) >> 16 * (source.half == "h")
    if inst.name == "v_readfirstlane_b32":
        wave.write(result, bits[wave.waves.first_of(wave.active)])
        return
    lane = wave.read(rest[0]) % wave.processor.lanes
    if inst.name == "v_readlane_b32":
        wave.write(result, bits[wave.waves.input_of(lane)])
    else:
        wave.write(result, bits, wave.running & (lane == wave.waves.lane))


def permlane(wave: Wave, inst: Instruction) -> None:
    inst.allow("op_sel")
    result, source, *selectors = inst.operands
    lane, (reads_inactive, is_bound, *_) = wave.waves.lane.astype(int), inst.flags("op_sel")
    if inst.name == "v_permlane64_b32":
        if wave.processor.lanes == 64:
            wave.write(result, _fetch(wave, wave.read(source), lane ^ 32, True)[0])
        return
    low, high = map(wave.read, selectors)
    lane = waves.permlane_source(low | high << 32, "x16" in inst.name, lane)
    bits, is_there = _fetch(wave, wave.read(source), lane, bool(reads_inactive))
    wave.write(result, bits, wave.active & (is_there | bool(is_bound)))


def _swizzle(text: str) -> int:
    if not (found := re.fullmatch(r"swizzle\((\w+),(.*)\)", text)):
        return int(text, 0)
    if found[1] == "BITMASK_PERM":
        chosen = ("pi", "1", "i")  # the letters that set a bit of the and, the or and the xor
        masks = ("".join(str(int(c in letters)) for c in found[2].strip('"')) for letters in chosen)
        return _packed([int(mask, 2) for mask in masks], 5)
    first, *rest = numbers = list(map(int, found[2].split(",")))
    return {
        "QUAD_PERM": 1 << 15 | _packed(numbers, 2),
        "SWAP": 31 | first << 10,
        "REVERSE": 31 | first - 1 << 10,
        "BROADCAST": 32 - first | sum(rest) << 5,
    }[found[1]]


def through_lds(transfers: Transfers, inst: Instruction) -> None:
    inst.allow("offset")
    wave, (result, *sources) = transfers.wave, inst.operands
    lane, bits = wave.waves.lane.astype(int), wave.read(sources[-1])
    if "swizzle" in inst.name:
        lane = waves.swizzle_source(_swizzle(inst.modifiers.get("offset", "0")), lane)
    else:
        span = 32 if wave.generation >= 10 else 64
        lane = waves.permute_lane(wave.read(sources[0]) + inst.number("offset"), span, lane)
    if inst.name == "ds_permute_b32":
        moved = np.zeros_like(bits)
        moved[wave.waves.input_of(lane)[wave.active]] = bits[wave.active]
    else:
        moved = _fetch(wave, bits, lane)[0]
    transfers.deliver(inst, result.registers, [moved], ["dscnt"])
