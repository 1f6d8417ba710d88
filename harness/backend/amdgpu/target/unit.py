"""What every pass needs to know about the function that it is compiling."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.backend.target import Target
from harness.ir.symbols import Symbols
from harness.ir.types import F32, Type
from harness.ir.values import Function, Inst


class Unsupported(Exception):
    """Valid IR that we cannot compile. The message names the thing, as in `a branch`."""

    def __init__(self, what: str, inst: Inst | None = None) -> None:
        super().__init__(what)
        self.inst = inst


class Convention(Enum):
    CALLABLE = "callable"
    KERNEL = "kernel"
    SHADER = "shader"


STAGES = ("ps", "vs", "gs", "es", "hs", "ls", "cs")
_CONVENTIONS = {
    "fastcc": Convention.CALLABLE,
    "coldcc": Convention.CALLABLE,
    "amdgpu_kernel": Convention.KERNEL,
    **{f"amdgpu_{stage}": Convention.SHADER for stage in STAGES},
}
_LARGEST_GROUP = 1024
_DENORMAL_MODES = {"ieee": False, "preserve-sign": True}


@dataclass(frozen=True)
class FloatMode:
    """The state of the MODE register that the function runs under."""

    ieee: bool  # min and max turn a signalling NaN into a result, not a missing operand
    dx10_clamp: bool  # the clamp modifier turns NaN into 0
    flush_f32: bool
    flush_f16_f64: bool

    def flushes(self, type_: Type) -> bool:
        return self.flush_f32 if type_ is F32 else self.flush_f16_f64


class Unit:
    """One function, with the subtarget, convention and modes that it is compiled for."""

    def __init__(
        self, function: Function, module: Symbols, target: Target, is_frugal: bool = False
    ) -> None:
        self.function = function
        self.module = module
        self.lds_size = 0  # of the variables that it uses
        self.uses_implicit_arguments = False
        self.argument_registers: list[tuple[str, int]] = []
        self.os = target.os
        self.is_frugal = is_frugal  # it keeps no value in a register for longer than it must
        self.simplifies_ir = target.simplifies_ir
        self.invalidates_caches = target.invalidates_caches
        self.attributes = target.attributes | function.attributes
        self.subtarget: Subtarget = target.subtarget(
            target.cpu_of(function), target.features_of(function)
        )
        self.convention = _convention(function)
        # A kernel runs where a compute shader does.
        self.stage = next((s for s in STAGES if f"amdgpu_{s}" in function.keywords), "cs")
        if self.convention is Convention.SHADER and self.os == "amdhsa":
            raise Unsupported("a graphics shader under HSA")
        if self.convention is Convention.KERNEL and self.os == "mesa3d":
            raise Unsupported("a kernel under Mesa")
        if "strictfp" in self.attributes:
            raise Unsupported("strictfp")
        flush = self._flushes("denormal-fp-math", default=False)
        self.mode = FloatMode(
            ieee=self._is_set("amdgpu-ieee", default=self.convention is not Convention.SHADER),
            dx10_clamp=self._is_set("amdgpu-dx10-clamp", default=True)
            or not self.subtarget.mode_bits,
            flush_f32=self._flushes("denormal-fp-math-f32", default=flush),
            flush_f16_f64=flush,
        )
        # Fast-math flags that the function gives to all its arithmetic.
        self.implied_flags = frozenset(
            {"nsz"} if self._is_set("no-signed-zeros-fp-math", default=False) else ()
        )

    @property
    def group_size(self) -> int:
        """The most work-items that its workgroup may have."""
        stated = self.attributes.get("amdgpu-flat-work-group-size", "").rpartition(",")[2].strip()
        if stated.isdecimal() and 0 < int(stated) <= _LARGEST_GROUP:
            return int(stated)
        return _LARGEST_GROUP if self.stage == "cs" else self.subtarget.wave_size

    @property
    def required_size(self) -> list[int]:
        """That of its workgroup in each dimension, if it has just one."""
        node = re.search(r"!reqd_work_group_size (!\d+)", self.function.header)
        return [int(each.split()[1]) for each in self.module.node(node[1])] if node else []

    @property
    def reuse_distance(self) -> int:
        """For how many instructions a copy of an operand serves others, and so hogs a register."""
        return 1 if self.is_frugal else 48

    def _is_set(self, attribute: str, default: bool) -> bool:
        return self.attributes[attribute] == "true" if attribute in self.attributes else default

    def _flushes(self, attribute: str, default: bool) -> bool:
        if attribute not in self.attributes:
            return default
        outputs, _, inputs = self.attributes[attribute].partition(",")
        if outputs not in _DENORMAL_MODES or inputs not in ("", outputs):
            raise Unsupported(f"the denormal mode '{self.attributes[attribute]}'")
        return _DENORMAL_MODES[outputs]


def _convention(function: Function) -> Convention:
    for word in function.keywords:
        if word in _CONVENTIONS:
            return _CONVENTIONS[word]
        is_convention = "cc" in word or word.startswith(("amdgpu_", "spir_", "ptx_"))
        if is_convention and not word.startswith('"'):  # that is an attribute of the result
            raise Unsupported(f"the calling convention '{word}'")
    return Convention.CALLABLE
