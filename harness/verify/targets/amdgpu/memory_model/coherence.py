"""What each generation needs so that a scope sees one memory, from AMDGPUUsage's tables."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import Instruction
from harness.verify.verdicts import NotChecked


class Scope(IntEnum):
    """gfx942 and gfx12 have these numbers in their instructions."""

    WAVE = 0
    GROUP = 1
    AGENT = 2
    SYSTEM = 3


_SCOPES = {"singlethread": Scope.WAVE, "wavefront": Scope.WAVE, "workgroup": Scope.GROUP}
_SCOPES |= {"cluster": Scope.AGENT, "agent": Scope.AGENT, "": Scope.SYSTEM}
_GFX12_SCOPES = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"]
_CDNA3_SCOPES = ["", "sc0", "sc1", "sc0 sc1"]


class CacheOperation(NamedTuple):
    name: str
    bits: str = ""  # the least that will do

    def __str__(self) -> str:
        return f"{self.name} {self.bits}".strip()

    def is_done_by(self, inst: Instruction) -> bool:
        name = inst.name.removesuffix("_vol")
        does_both = name == "global_wbinv" and self.name.startswith("global_")
        return (name == self.name or does_both) and has_bits(inst, self.bits)


def has_bits(inst: Instruction, bits: str) -> bool:
    """Those that name a scope may name a wider one."""
    if bits.startswith("scope:"):
        own = inst.modifiers.get("scope", "SCOPE_CU")
        return own in _GFX12_SCOPES[_GFX12_SCOPES.index(bits.removeprefix("scope:")) :]
    if inst.name.startswith("s_"):  # a scalar load keeps the older name of that bit
        bits = bits.replace("sc0", "glc")
    return set(bits.split()) <= inst.modifiers.keys() or (bits == "sc0" and "sc1" in inst.modifiers)


class Coherence:
    def __init__(
        self, processor: Processor, fields: Mapping[str, int], has_several_waves: bool
    ) -> None:
        self._processor, self._generation = processor, processor.generation
        self._has_several_waves = has_several_waves
        # Whether the waves of a group may run on several compute units, each with its own cache.
        if processor.generation >= 10:
            usual = not processor.features.get("cumode")
            self._is_spread = bool(fields.get("workgroup_processor_mode", usual))
        else:
            asked = fields.get("tg_split", processor.features.get("tgsplit", False))
            self._is_spread = processor.aligns_vgprs and bool(asked)
        self.has_lds = processor.generation >= 10 or not self._is_spread

    def scope(self, name: str, is_lds: bool = False) -> Scope:
        """No other group sees the LDS, and a group of one wave is that wave."""
        if (found := _SCOPES.get(re.sub("-?one-as$", "", name))) is None:
            raise NotChecked(f"cannot model the scope {name}")
        found = min(found, Scope.GROUP if self.has_lds else Scope.WAVE) if is_lds else found
        return Scope.WAVE if found is Scope.GROUP and not self._has_several_waves else found

    def spans_caches(self, scope: Scope) -> bool:
        """If not, accesses to global memory are seen in the order in which they were issued."""
        return scope > Scope.GROUP or (scope is Scope.GROUP and self._is_spread)

    def release_waits(self, scope: Scope) -> bool:
        """For global memory. From gfx10 on, a wider release by another wave must not miss any."""
        return self.spans_caches(scope) or (scope is Scope.GROUP and self._generation >= 10)

    def atomic_bits(self, kind: Kind, scope: Scope) -> str:
        if self._processor.is_cdna3:
            return "sc1" * (scope is Scope.SYSTEM) if kind is Kind.UPDATE else _CDNA3_SCOPES[scope]
        if not self.spans_caches(scope):
            return ""
        if self._generation >= 12:
            return f"scope:{_GFX12_SCOPES[scope]}"
        if kind is not Kind.LOAD:
            return ""
        return "glc dlc" if self._generation == 10 and scope > Scope.GROUP else "glc"

    def volatile_bits(self, is_load: bool) -> str:
        if self._generation == 11:
            return "glc dlc" if is_load else "dlc"
        return self.atomic_bits(Kind.LOAD if is_load else Kind.STORE, Scope.SYSTEM)

    def policy_bits(self, policy: int, is_atomic: bool) -> str:
        """Those that a buffer's or an image's operand asks for. The others are hints."""
        if self._generation >= 12:
            return f"scope:{_GFX12_SCOPES[policy >> 3 & 3]}"
        names = {1: "sc0", 16: "sc1"} if self._processor.is_cdna3 else {1: "glc"}
        if self._generation >= 10 and not is_atomic:
            names[4] = "dlc"
        # An atomic's lowest bit says only whether it returns a value.
        return " ".join(name for bit, name in names.items() if policy & bit & ~int(is_atomic))

    def invalidations(self, scope: Scope) -> list[CacheOperation]:
        """In their order, the outer cache first."""
        if not self.spans_caches(scope):
            return []
        if self._generation >= 12:
            return [CacheOperation("global_inv", f"scope:{_GFX12_SCOPES[scope]}")]
        if self._generation >= 10:
            names = ["buffer_gl1_inv"] * (scope > Scope.GROUP) + ["buffer_gl0_inv"]
        elif self._processor.is_cdna3:
            return [CacheOperation("buffer_inv", _CDNA3_SCOPES[scope])]
        else:
            has_stale_l2 = self._processor.family == "gfx90a" and scope is Scope.SYSTEM
            names = ["buffer_invl2"] * has_stale_l2 + ["buffer_wbinvl1"]
        return list(map(CacheOperation, names))

    def write_back(self, scope: Scope) -> CacheOperation | None:
        if self._processor.is_cdna3 and scope >= Scope.AGENT:
            return CacheOperation("buffer_wbl2", _CDNA3_SCOPES[scope])
        if scope is Scope.SYSTEM and self._generation >= 12:
            return CacheOperation("global_wb", "scope:SCOPE_SYS")
        is_needed = scope is Scope.SYSTEM and self._processor.family == "gfx90a"
        return CacheOperation("buffer_wbl2") if is_needed else None
