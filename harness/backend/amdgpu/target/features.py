"""What `-mattr` and `"target-features"` do to a processor's row."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from typing import Any

from harness.backend.amdgpu.target.processors import PROCESSORS
from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.backend.amdgpu.target.tuning import TUNING_FEATURES
from harness.errors import Error, unknown_name

# Hardware can be switched off, but not on where a processor lacks it.
_HARDWARE = {
    "a16": "a16",
    "g16": "g16",
    "mad-mix-insts": "mad_mix",
    "fma-mix-insts": "fma_mix",
    "mad-mac-f32-insts": "mad_f32",
    "sdwa": "sdwa",
    "xnack": "xnack",
}
_PREFERENCES = {
    "fast-fmaf": "fast_fma_f32",
    "flat-for-global": "flat_for_global",
    "enable-prt-strict-null": "strict_null",
}
_WAVE_SIZES = {"wavefrontsize32": 32, "wavefrontsize64": 64}
_KNOWN = [*_HARDWARE, *_PREFERENCES, *_WAVE_SIZES, "enable-flat-scratch", *TUNING_FEATURES]
# clang lists all that a processor has. We count on these from the generation that has them.
_SINCE = {"ci-insts": 7, "16-bit-insts": 8, "gfx8-insts": 8, "gfx9-insts": 9, "dl-insts": 9}
_SINCE |= {"gfx90a-insts": 9, "gfx940-insts": 9, "gfx950-insts": 9, "gfx10-insts": 10}
_SINCE |= {"gfx10-3-insts": 10, "gfx11-insts": 11, "gfx12-insts": 12}
# And these name instructions that we never select.
_UNUSED = re.compile(
    r"(dot\d+|cube|sad|qsad|mai|xf32|bitop3|ashr-pk|cvt-pknorm-vop2|fp8(-conversion)?)-insts"
    r"|(lerp|prng|s-memtime)-inst|dpp|gws|s-memrealtime|permlane(16|32)-swap"
    r"|vmem-to-lds-load-insts|atomic-[-\w]+|[-\w]+-cvt-(scale|sr)-insts"
)


@cache
def subtarget(cpu: str, features: tuple[str, ...], *, hsa: bool = False) -> Subtarget:
    """The row for a processor, adjusted by `+feature` and `-feature`."""
    cpu = cpu or "generic"
    if cpu == "generic" and hsa:
        cpu = "gfx700"  # HSA needs flat addressing
    if cpu not in PROCESSORS:
        raise unknown_name("processor", cpu, list(PROCESSORS))
    own_name, row = PROCESSORS[cpu]
    changes: dict[str, Any] = {"name": own_name, "flat_for_global": hsa or row.flat_for_global}
    switches = {feature.lstrip("+-"): not feature.startswith("-") for feature in features}
    for name, is_on in switches.items():
        if name in _SINCE and is_on != (row.generation >= _SINCE[name]):
            verb = "does not have" if is_on else "cannot do without"
            raise Error(f"processor '{cpu}' {verb} the feature '{name}'")
        if not (name in _KNOWN or name in _SINCE or _UNUSED.fullmatch(name)):
            raise unknown_name("feature", name, [*_KNOWN, *_SINCE])
        field = "can_run_32_lanes" if name == "wavefrontsize32" else _HARDWARE.get(name)
        if is_on and field and not getattr(row, field):
            raise Error(f"processor '{cpu}' does not have the feature '{name}'")
        if field := _HARDWARE.get(name) or _PREFERENCES.get(name):
            changes[field] = is_on
    if switches.get("enable-flat-scratch") and row.global_offset_bits:
        changes["flat_stack"] = True
    sizes = [size for name, size in _WAVE_SIZES.items() if switches.get(name)]
    if len(sizes) > 1:
        raise Error("wavefrontsize32 and wavefrontsize64 are both on")
    return replace(row, **changes, wave_size=sizes[0] if sizes else row.wave_size)


def is_known_feature(feature: str) -> bool:
    return feature.lstrip("+-") in _KNOWN
