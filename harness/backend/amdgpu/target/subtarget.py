"""One row for each processor. Code asks for a feature, never for a processor's name."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from harness.errors import Error, unknown_name


@dataclass(frozen=True)
class Subtarget:
    name: str
    generation: int  # only for choosing an opcode's spelling

    # Images
    d16: bool = False
    a16: bool = False
    g16: bool = False

    # Arithmetic
    half_insts: bool = False  # without them a half is computed, and passed, as a float
    packed_math: bool = False
    sdwa: bool = False
    sdwa_scalar_operands: bool = False
    mad_f32: bool = True
    mad_mix: bool = False
    fma_mix: bool = False
    fmac_f32: bool = False
    fmac_f16: bool = False
    fast_fma_f32: bool = False
    f64_rounding: bool = False  # v_trunc_f64 and its relatives
    full_range_trig: bool = False  # otherwise v_sin needs its argument reduced
    min_max_flush: bool = False  # v_min and v_max honour the denormal mode
    add_without_carry: bool = False
    three_operand_logic: bool = False
    zeroes_high_half: bool = True  # every 16-bit result clears the rest of its register
    interp: bool = True
    interp_reads_twice: bool = False  # with 16 LDS banks, v_interp_p1 takes two passes
    usable_div_scale_flag: bool = True

    # Encodings
    inv_2pi_constant: bool = False
    vop3_literal: bool = False
    constant_bus_limit: int = 1
    wave32: bool = False
    scalar_registers: int = 102

    # Memory
    addr64: bool = False  # buffer instructions can take a 64-bit address
    flat: bool = False
    flat_for_global: bool = False
    global_offset_bits: int = 0  # of the signed offset; 0 without global_* instructions
    three_dword_access: bool = False
    scalar_offset_in_dwords: bool = False
    store_counter: bool = False  # stores count in vscnt, not vmcnt
    stores_lock_data: bool = False  # until expcnt says that they have read it
    xnack: bool = False

    # Calling conventions
    architected_scratch: bool = False  # no scratch descriptor in s[0:3]
    packed_workitem_ids: bool = False

    # Timing and hazards
    interlocks: bool = False  # the hardware waits by itself where older ones need s_nop
    scalar_write_hazards: bool = False
    delay_alu: bool = False
    trans_use_hazard: bool = False


_GFX6 = Subtarget(
    "generic",
    6,
    addr64=True,
    scalar_offset_in_dwords=True,
    stores_lock_data=True,
    usable_div_scale_flag=False,
    scalar_registers=104,
)
_GFX7 = replace(
    _GFX6,
    generation=7,
    flat=True,
    three_dword_access=True,
    f64_rounding=True,
    stores_lock_data=False,
    usable_div_scale_flag=True,
)
_GFX8 = replace(
    _GFX7,
    generation=8,
    d16=True,
    half_insts=True,
    sdwa=True,
    inv_2pi_constant=True,
    addr64=False,
    flat_for_global=True,
    scalar_offset_in_dwords=False,
    scalar_registers=102,
)
_GFX9 = replace(
    _GFX8,
    generation=9,
    a16=True,
    packed_math=True,
    sdwa_scalar_operands=True,
    fast_fma_f32=True,
    full_range_trig=True,
    min_max_flush=True,
    add_without_carry=True,
    three_operand_logic=True,
    zeroes_high_half=False,
    global_offset_bits=13,
    xnack=True,
)
_GFX10 = replace(
    _GFX9,
    generation=10,
    g16=True,
    fma_mix=True,
    fmac_f32=True,
    fmac_f16=True,
    vop3_literal=True,
    constant_bus_limit=2,
    wave32=True,
    scalar_registers=106,
    global_offset_bits=12,
    store_counter=True,
    interlocks=True,
)
_GFX11 = replace(
    _GFX10,
    generation=11,
    sdwa=False,
    mad_f32=False,
    interp=False,
    global_offset_bits=13,
    xnack=False,
    architected_scratch=True,
    packed_workitem_ids=True,
    delay_alu=True,
)

PROCESSORS = {
    "generic": _GFX6,
    "tahiti": replace(_GFX6, name="gfx600", fast_fma_f32=True),
    "gfx700": replace(_GFX7, name="gfx700"),
    "hawaii": replace(_GFX7, name="gfx701", fast_fma_f32=True),
    "tonga": replace(_GFX8, name="gfx802", scalar_registers=90),  # it must ask for 96 in all
    "fiji": replace(_GFX8, name="gfx803"),
    "gfx810": replace(_GFX8, name="gfx810", xnack=True, interp_reads_twice=True),
    "gfx900": replace(_GFX9, name="gfx900", mad_mix=True),
    "gfx906": replace(_GFX9, name="gfx906", fma_mix=True, fmac_f32=True),
    "gfx908": replace(_GFX9, name="gfx908", fma_mix=True, fmac_f32=True),
    "gfx1010": replace(_GFX10, name="gfx1010", scalar_write_hazards=True),
    "gfx1100": replace(_GFX11, name="gfx1100", trans_use_hazard=True),
}
PROCESSORS |= {row.name: row for row in PROCESSORS.values()}

# What -mattr can switch. Hardware that a processor lacks cannot be switched on.
_FEATURES = {
    "a16": "a16",
    "g16": "g16",
    "mad-mix-insts": "mad_mix",
    "fma-mix-insts": "fma_mix",
    "mad-mac-f32-insts": "mad_f32",
    "sdwa": "sdwa",
    "xnack": "xnack",
    "fast-fmaf": "fast_fma_f32",
    "flat-for-global": "flat_for_global",
    "wavefrontsize32": "wave32",
}
_PREFERENCES = ("fast_fma_f32", "flat_for_global")


@cache
def subtarget(cpu: str, features: tuple[str, ...], *, hsa: bool = False) -> Subtarget:
    """The row for a processor, adjusted by `+feature` and `-feature`."""
    if cpu in ("", "generic") and hsa:
        cpu = "gfx700"  # HSA needs flat addressing
    if (row := PROCESSORS.get(cpu or "generic")) is None:
        raise unknown_name("processor", cpu, list(PROCESSORS))
    changes: dict[str, Any] = {"flat_for_global": True} if hsa else {}
    for feature in features:
        name, enabled = feature.lstrip("+-"), not feature.startswith("-")
        if name not in _FEATURES:
            raise unknown_name("feature", name, list(_FEATURES))
        field = _FEATURES[name]
        if enabled and not getattr(row, field) and field not in _PREFERENCES:
            raise Error(f"processor '{cpu or row.name}' does not have the feature '{name}'")
        if not enabled and field == "wave32" and row.wave32:
            raise Error(f"only waves of 32 lanes are supported on '{cpu}'")
        changes[field] = enabled
    return replace(row, **changes)


def is_known_feature(feature: str) -> bool:
    return feature.lstrip("+-") in _FEATURES
