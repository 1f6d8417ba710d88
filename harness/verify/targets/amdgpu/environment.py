"""What a RUN line and a function's attributes say about how a GPU runs it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import reachable

_SMALL_GROUPS = [(128, 1, 1), (8, 4, 4), (72, 1, 1), (16, 16, 1), (64, 1, 1), (32, 1, 1), (1, 1, 1)]
_SHADERS = re.compile(r"amdgpu_(ps|vs|cs|gs|hs|es|ls)")


class Grid(NamedTuple):
    """The launches that a function allows."""

    group_sizes: tuple[tuple[int, ...], ...]  # some of them
    largest_group: int
    most_groups: tuple[int, ...]  # in each dimension
    has_partial_groups: bool  # the last of a row may be smaller than the others


@dataclass(frozen=True)
class GpuEnvironment(Environment):
    # Without 16-bit instructions a half travels as a float, except in LLVM's GlobalISel.
    passes_half_bits: bool = False
    output_target: str = ""  # what the output says it is for, as in `gfx90a:xnack-`

    @staticmethod
    def of(plain: Environment) -> GpuEnvironment:
        if isinstance(plain, GpuEnvironment):
            return plain
        return GpuEnvironment(plain.function, plain.command, plain.module)

    @property
    def is_kernel(self) -> bool:
        return "amdgpu_kernel" in self.function.keywords

    @property
    def is_shader(self) -> bool:
        return any(map(_SHADERS.fullmatch, self.function.keywords))

    @property
    def is_compute(self) -> bool:
        return self.is_kernel or "amdgpu_cs" in self.function.keywords

    @property
    def is_callable(self) -> bool:
        return not (self.is_kernel or self.is_shader)

    @property
    def has_calling_kernel(self) -> bool:
        kernels = (n for n, f in self.module.functions.items() if "amdgpu_kernel" in f.keywords)
        return self.function.name in reachable(self.module, kernels)

    def mode_bit(self, name: str, default: bool) -> bool:
        value = self.function.attributes.get(f"amdgpu-{name}")
        return default if value is None else value == "true"

    @property
    def is_hsa(self) -> bool:
        return "-amdhsa" in self.module.triple

    @property
    def processor_name(self) -> str:
        own = self.function.attributes.get("target-cpu")
        named = own or self.output_target.partition(":")[0] or self.command.option("mcpu")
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
    def group_limits(self) -> tuple[int, int]:
        """The fewest and the most work-items of a group."""
        if self.required_size:
            return math.prod(self.required_size), math.prod(self.required_size)
        return self.stated_limits

    @property
    def stated_limits(self) -> tuple[int, int]:
        sizes = self.function.attributes.get("amdgpu-flat-work-group-size", "")
        found = re.fullmatch(r"(\d+), *([1-9]\d*)", sizes)
        return (min(map(int, found.groups())), int(found[2])) if found else (1, 1024)

    def group_sizes(self, are_whole: bool = False) -> list[tuple[int, ...]]:
        """Some that it may be launched with. If all their lanes are run, most are small."""
        if self.required_size:
            return [self.required_size]
        fewest, most = self.group_limits
        flat = [(most // y // z, y, z) for y, z in ((2, 2), (8, 4), (most, 1), (1, most))]
        full = [(most, 1, 1), *(size for size in flat if math.prod(size) == most)]
        small = [size for size in _SMALL_GROUPS if fewest <= math.prod(size) < most]
        if are_whole:
            return [full[0], *small] if small else [*full[:3]]
        return [*full, *full[:1] * 2, *small[:3]]

    @property
    def grid(self) -> Grid:
        """gfx12 has 16 bits for the number of a group in y and in z."""
        attributes = self.function.attributes
        stated = re.findall(r"\d+", attributes.get("amdgpu-max-num-workgroups", ""))
        limits = [int(each) or 1 << 32 for each in stated] + [1 << 32] * 3
        most = tuple(min(pair) for pair in zip(limits, (1 << 32, 1 << 16, 1 << 16)))
        is_uniform = attributes.get("uniform-work-group-size") in ("true", "") or self.required_size
        return Grid(tuple(self.group_sizes()), self.group_limits[1], most, not is_uniform)
