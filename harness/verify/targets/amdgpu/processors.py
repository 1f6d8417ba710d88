"""The processors that we can emulate, and what the RUN line and the function ask of one."""

from __future__ import annotations

from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.verdicts import NotChecked

# Oldest first. Those that share a line have the same instructions, and the first names them.
_FAMILIES = """
    gfx600 tahiti generic
    gfx601 gfx602 pitcairn verde oland hainan
    gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 kaveri hawaii kabini mullins bonaire generic-hsa
    gfx801 gfx802 gfx803 gfx805 carrizo iceland tonga tongapro fiji polaris10 polaris11
    gfx810 stoney
    gfx900 gfx902 gfx909 gfx90c
    gfx904
    gfx906
    gfx908
    gfx90a
    gfx942 gfx9-4-generic
    gfx950
    gfx9-generic
    gfx1010 gfx1013 gfx10-1-generic
    gfx1011 gfx1012
    gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic
    gfx1100 gfx1101 gfx1102 gfx1103 gfx11-generic
    gfx1150 gfx1151 gfx1152 gfx1153
    gfx1200 gfx1201 gfx12-generic
"""
_GFX8_WITH_XNACK = ("gfx801", "carrizo", "gfx810", "stoney")
FAMILIES = [line.split() for line in _FAMILIES.strip().splitlines()]
FAMILY_OF = {name: names[0] for names in FAMILIES for name in names}


class Processor:
    def __init__(self, environment: GpuEnvironment) -> None:
        attributes, command = environment.function.attributes, environment.command
        _, _, self.os, *_ = f"{environment.module.triple}--".split("-")
        self.name = environment.processor_name
        if self.name not in FAMILY_OF:
            raise NotChecked(f"cannot emulate the processor {self.name}")
        self.family = FAMILY_OF[self.name]
        self.generation = int(self.family[3:5] if self.family[3] == "1" else self.family[3])
        asked = ",".join([attributes.get("target-features", ""), *command.values("mattr")])
        self.features = {
            word[:-1]: word[-1] == "+" for word in environment.output_target.split(":")[1:]
        }
        self.features |= {word[1:]: word[0] == "+" for word in asked.split(",") if word}
        is_narrow = self.generation >= 10 and not self.features.get("wavefrontsize64")
        self.lanes = 32 if is_narrow else 64
        self.has_half = self.generation >= 8
        self.halves_are_floats = not (
            self.has_half or environment.passes_half_bits or environment.is_kernel
        )
        self.has_unpacked_d16 = self.family == "gfx801"
        self.is_cdna3 = is_cdna3 = self.family in ("gfx942", "gfx950")
        self.aligns_vgprs = is_cdna3 or self.family == "gfx90a"
        self.packs_workitem_ids = self.aligns_vgprs or self.generation >= 11
        self.sets_up_scratch = is_cdna3 or self.generation >= 11  # so the code need not
        self.has_flat_stack = self.sets_up_scratch or self.features.get(
            "enable-flat-scratch", False
        )
        self.has_ids_in_ttmp = self.generation >= 12 or self.features.get(
            "architected-sgprs", False
        )
        # With error correction, a load of half a register clears the other half.
        has_sram_ecc = self.aligns_vgprs or self.family in ("gfx906", "gfx908")
        self.d16_clears = has_sram_ecc and self.features.get("sramecc", True)
        can_replay = self.name in _GFX8_WITH_XNACK or self.family.startswith(("gfx9", "gfx101"))
        self.may_replay = can_replay and self.features.get("xnack", True)  # an access that faults
        self._facts = self.name, self.os, self.halves_are_floats, tuple(self.features.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Processor) and self._facts == other._facts

    def __hash__(self) -> int:
        return hash(self._facts)
