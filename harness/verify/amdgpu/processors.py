"""The processors that we can emulate. All that we model follows from the generation."""

from __future__ import annotations

from harness.verify.environment import Environment
from harness.verify.model.behaviour import NotChecked

_NAMES = {
    6: "generic tahiti pitcairn verde oland hainan gfx600 gfx601 gfx602",
    7: "kaveri hawaii kabini mullins bonaire gfx700 gfx701 gfx702 gfx703 gfx704 gfx705",
    8: "carrizo iceland tonga fiji polaris10 polaris11 stoney gfx801 gfx802 gfx803 gfx805 gfx810",
    9: "gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c",
    10: "gfx1010 gfx1011 gfx1012 gfx1030 gfx1031 gfx1032",
    11: "gfx1100 gfx1101 gfx1102 gfx1103",
}
_GENERATIONS = {name: number for number, names in _NAMES.items() for name in names.split()}


class Processor:
    def __init__(self, environment: Environment) -> None:
        attributes, command = environment.function.attributes, environment.command
        architecture, _, self.os, *_ = f"{environment.module.triple}--".split("-")
        architecture = command.option("march") or architecture or "amdgcn"
        if architecture != "amdgcn":
            raise NotChecked(f"cannot emulate the architecture {architecture}")
        default = "gfx700" if self.os == "amdhsa" else "generic"
        self.name = attributes.get("target-cpu") or command.option("mcpu") or default
        if self.name not in _GENERATIONS:
            raise NotChecked(f"cannot emulate the processor {self.name}")
        self.generation = _GENERATIONS[self.name]
        features = attributes.get("target-features") or command.option("mattr") or ""
        is_narrow = self.generation >= 10 and "+wavefrontsize64" not in features.split(",")
        self.lanes = 32 if is_narrow else 64
        self.has_half = self.generation >= 8
        self.halves_are_floats = not (
            self.has_half or environment.passes_half_bits or environment.is_kernel
        )
