"""What a RUN line and a function's attributes say about how a GPU runs it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from harness.verify.langref.environment import Environment

_SHADERS = re.compile(r"amdgpu_(ps|vs|cs|gs|hs|es|ls)")


@dataclass(frozen=True)
class GpuEnvironment(Environment):
    # Without 16-bit instructions a half travels as a float, except in LLVM's GlobalISel.
    passes_half_bits: bool = False

    @staticmethod
    def of(plain: Environment) -> GpuEnvironment:
        return GpuEnvironment(plain.function, plain.command, plain.module)

    @property
    def is_kernel(self) -> bool:
        return "amdgpu_kernel" in self.function.keywords

    @property
    def is_shader(self) -> bool:
        return any(map(_SHADERS.fullmatch, self.function.keywords))

    @property
    def is_callable(self) -> bool:
        return not (self.is_kernel or self.is_shader)

    def mode_bit(self, name: str, default: bool) -> bool:
        value = self.function.attributes.get(f"amdgpu-{name}")
        return default if value is None else value == "true"

    @property
    def is_hsa(self) -> bool:
        return "-amdhsa" in self.module.triple

    @property
    def processor_name(self) -> str:
        named = self.function.attributes.get("target-cpu") or self.command.option("mcpu")
        return named or ("generic-hsa" if self.is_hsa else "generic")

    @property
    def permute_span(self) -> int:
        """How many lanes `ds_permute` can reach."""
        return 32 if re.match(r"gfx1[012]", self.processor_name) else 64

    @property
    def required_size(self) -> tuple[int, ...] | None:
        node = re.search(r"!reqd_work_group_size (!\d+)", self.function.header)
        return tuple(int(each.split()[1]) for each in self.module.node(node[1])) if node else None

    @property
    def workitem_limit(self) -> int:
        if self.required_size:
            return math.prod(self.required_size)
        sizes = self.function.attributes.get("amdgpu-flat-work-group-size", "")
        return int(match[1]) if (match := re.fullmatch(r"\d+, *([1-9]\d*)", sizes)) else 1024
