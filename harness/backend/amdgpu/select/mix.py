"""Mixed-precision multiply-add: one family of patterns, instantiated for mad and for fma.

Each source is a float, or either half of a register, extended on the way in.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from harness.backend.amdgpu.machine.registers import Imm, Modified
from harness.backend.amdgpu.select.selector import Selector, Words, fusion, split
from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.ir.types import F16, F32
from harness.ir.values import Const, Inst, Value


class MixFamily(NamedTuple):
    stem: str
    is_available: Callable[[Subtarget], bool]


# An fmad node exists only where f32 denormals are flushed, which is what v_mad_mix needs.
_FAMILIES = {
    "fmad": MixFamily("v_mad", lambda subtarget: subtarget.mad_mix),
    "fma": MixFamily("v_fma", lambda subtarget: subtarget.fma_mix),
}


class Mix(NamedTuple):
    stem: str
    sources: list[Modified]


def _multiply_add(value: Value, s: Selector) -> Mix | None:
    match value:
        case Inst(op, operands) if op in _FAMILIES and value.type is F32:
            stem, is_available = _FAMILIES[op]
            if is_available(s.subtarget):
                return Mix(stem, [_source(operand, s) for operand in operands])
    return None


def _rounded_multiply_add(value: Value, s: Selector) -> Mix | None:
    match value:
        case Inst("fptrunc", [x]) if value.type is F16:
            return _multiply_add(x, s)
    return None


def _source(value: Value, s: Selector) -> Modified:
    signed, select = s.signed(value), ""
    match signed.value:
        case Inst("fpext", [half]):
            signed, select = s.signed(half, signed.neg, signed.abs), "WORD_0"
    match signed.value:
        case Inst("lane", [pair, Const(index)]):
            signed, select = signed._replace(value=pair), f"WORD_{index}"
    return Modified(s.gather(s.words(signed.value)), signed.neg, signed.abs, select)


@fusion.on(*_FAMILIES)
def mix_f32(node: Inst, s: Selector) -> Words | None:
    """fma (fpext x), y, z -> v_fma_mix_f32, or v_mad_mix_f32, when any source is a half."""
    mix = _multiply_add(node, s)
    if mix and any(source.select for source in mix.sources):
        return s.result(f"{mix.stem}_mix_f32", *mix.sources)
    return None


@fusion.on("fptrunc")
def mix_low_half(node: Inst, s: Selector) -> Words | None:
    """fptrunc (fma x, y, z) -> v_fma_mixlo_f16, or v_mad_mixlo_f16."""
    mix = _rounded_multiply_add(node, s)
    return s.result(f"{mix.stem}_mixlo_f16", *mix.sources) if mix else None


@fusion.on("fptrunc")
def mix_low_product(node: Inst, s: Selector) -> Words | None:
    """fptrunc (x * y) -> mixlo x, y, -0.0. Adding +0.0 would lose the sign of a zero product."""
    op = "fmad" if s.subtarget.mad_mix and s.unit.mode.flush_f32 else "fma"
    stem, is_available = _FAMILIES[op]
    match node.operands:
        case [Inst("fmul", factors) as product] if (
            product.type is F32 and product.has_one_use and is_available(s.subtarget)
        ):
            sources = [_source(factor, s) for factor in factors]
            return s.result(f"{stem}_mixlo_f16", *sources, Modified(Imm(0), neg=True))
    return None


@fusion.on("pack")
def mix_high_half(node: Inst, s: Selector) -> Words | None:
    """pack low, (fptrunc (fma x, y, z)) -> v_fma_mixhi_f16, or v_mad_mixhi_f16, clamped or not."""
    low, high = node.operands
    clamp = isinstance(high, Inst) and high.op == "clamp"
    mix = _rounded_multiply_add(high.operands[0] if isinstance(high, Inst) and clamp else high, s)
    if not mix:
        return None
    inst = s.emit(f"{mix.stem}_mixhi_f16", *mix.sources, low)
    inst.clamp = clamp
    return split(inst.results[0])
