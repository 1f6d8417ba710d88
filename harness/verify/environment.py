"""What a RUN line and a function's attributes say about the machine and its arithmetic."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from harness.ir.symbols import Signature, Symbols
from harness.ir.values import Function
from harness.runner.command import Command
from harness.verify.model.ieee import SINGLE, Format

_UNSAFE = ("reassoc", "nsz", "arcp", "contract", "afn")
# Each is a function attribute and, after `-enable-`, an option.
_FAST_MATH = {
    "no-signed-zeros-fp-math": ("nsz",),
    "no-nans-fp-math": ("nnan",),
    "no-infs-fp-math": ("ninf",),
    "approx-func-fp-math": ("afn",),
    "unsafe-fp-math": _UNSAFE,
}
_SHADERS = re.compile(r"amdgpu_(ps|vs|cs|gs|hs|es|ls)")


@dataclass(frozen=True)
class Environment:
    function: Function
    command: Command
    module: Symbols
    # Without 16-bit instructions a half travels as a float, except in LLVM's GlobalISel.
    passes_half_bits: bool = False

    @property
    def is_amdgcn(self) -> bool:
        return (self.command.option("march") or self.module.triple or "amdgcn").startswith("amdgcn")

    @property
    def signature(self) -> Signature:
        found = self.module.signature(self.function.name)
        assert found
        return found

    @property
    def is_kernel(self) -> bool:
        return "amdgpu_kernel" in self.function.keywords

    @property
    def is_shader(self) -> bool:
        return any(map(_SHADERS.fullmatch, self.function.keywords))

    @property
    def is_callable(self) -> bool:
        return not (self.is_kernel or self.is_shader)

    @property
    def fast_math(self) -> frozenset[str]:
        """The flags that every floating-point operation has."""
        flags = {"contract"} if self.command.option("fp-contract") == "fast" else set()
        for name, implied in _FAST_MATH.items():
            by_option = "true" if self.command.switch(f"enable-{name}") else ""
            if self.function.attributes.get(name, by_option) == "true":
                flags.update(implied)
        return frozenset(flags)

    def denormals(self, format_: Format) -> tuple[str, str]:
        """The mode for results, and that for operands."""
        names = ["denormal-fp-math-f32"] * (format_ is SINGLE) + ["denormal-fp-math"]
        modes = (self.function.attributes.get(name) or self.command.option(name) for name in names)
        results, _, operands = next(filter(None, modes), "ieee").partition(",")
        return results, operands or results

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
