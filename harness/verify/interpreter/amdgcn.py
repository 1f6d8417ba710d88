"""The arithmetic intrinsics of AMDGPU, and the numbers of a work-item."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from harness.ir.types import F16, F32
from harness.ir.values import Inst
from harness.verify.interpreter.rounding import Arithmetic
from harness.verify.interpreter.state import Scalars, State, elementwise, means, operation
from harness.verify.model import gcn, ieee
from harness.verify.model.arrays import ones, signed, unsigned
from harness.verify.model.behaviour import Seen
from harness.verify.model.choices import Choices, exact_combinations, union
from harness.verify.model.ieee import SINGLE

# How each reads its operands: unsigned or signed, and if not all their bits, how many.
_INTEGER: dict[str, tuple[str, Callable[..., Any]]] = {
    "ubfe": ("u", lambda n, a, at, length: gcn.bit_field(a, at & n - 1, length & n - 1)),
    "sbfe": ("s", lambda n, a, at, length: gcn.bit_field(a, at & n - 1, length & n - 1)),
    "sffbh": ("s", lambda n, a: gcn.first_unlike_sign(a, n)),
    "perm": ("u", lambda n, *operands: gcn.permute(*operands)),
    "alignbyte": ("u", lambda n, high, low, by: (high << 32 | low) >> 8 * (by & 3)),
    "mul.u24": ("u24", lambda n, a, b: a * b),
    "mul.i24": ("s24", lambda n, a, b: a * b),
    "mulhi.u24": ("u24", lambda n, a, b: a * b >> 32),
    "mulhi.i24": ("s24", lambda n, a, b: a * b >> 32),
}


def _name(inst: Inst) -> str:
    return operation(inst).removeprefix("llvm.amdgcn.")


@means(*(f"llvm.amdgcn.work{unit}.id.{axis}" for unit in ("item", "group") for axis in "xyz"))
def _identifier(state: State, inst: Inst) -> Scalars:
    inputs, axis, limit = state.inputs, inst.callee[-1], state.environment.workitem_limit
    bits = inputs.workitem_id(axis, limit) if "item" in inst.callee else inputs.workgroup_id(axis)
    state.world.drawn.append(Seen(inst.callee, inst.type, Choices.exactly(bits)))
    return [Choices.exactly(bits)]


@elementwise(*(f"llvm.amdgcn.{name}" for name in _INTEGER))
def _integer(state: State, inst: Inst, *operands: Choices) -> Choices:
    (kind, compute), rows = _INTEGER[_name(inst)], exact_combinations(*operands)
    widths = [int(kind[1:] or operand.type.bits) for operand in inst.operands]
    numbers = [
        signed(r.bits, n) if kind[0] == "s" else r.bits & ones(n) for r, n in zip(rows, widths)
    ]
    return rows[0].with_bits(unsigned(compute(inst.type.bits, *numbers), inst.type.bits)).distinct()


@elementwise("llvm.amdgcn.fmed3")
def _median(state: State, inst: Inst, *operands: Choices) -> Choices:
    """With a NaN it is the minimum of the three, in which a signalling one may swallow another."""
    arithmetic, type_ = Arithmetic.of(state, inst), inst.type
    a, b, c = ((type_, operand.pinned()) for operand in operands)
    lower = state.compute("llvm.minnum", type_, a, b, flags=inst.flags)
    lowest = state.compute("llvm.minnum", type_, (type_, lower), c, flags=inst.flags)
    signals = state.nobody
    for operand in operands:
        signals = signals | operand.inputs_with(arithmetic.format.is_signalling(operand.bits))
    return union(
        arithmetic.apply(gcn.median, *operands), lowest.rows(signals[lowest.owner])
    ).distinct()


@elementwise("llvm.amdgcn.fma.legacy")
def _legacy_fma(state: State, inst: Inst, *operands: Choices) -> Choices:
    def compute(a: Any, b: Any, c: Any) -> Any:
        return np.where((a == 0) | (b == 0), 0.0 + c, ieee.fma(a, b, c, SINGLE))

    return Arithmetic.of(state, inst).apply(compute, *operands)


@elementwise("llvm.amdgcn.frexp.mant")
def _mantissa(state: State, inst: Inst, a: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(gcn.mantissa, a.pinned())


@elementwise("llvm.amdgcn.frexp.exp")
def _exponent(state: State, inst: Inst, a: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst, inst.operands[0].type)
    (a,) = arithmetic.read(a.pinned())
    return a.with_bits(
        unsigned(gcn.exponent(arithmetic.format.decode(a.bits)), inst.type.bits)
    ).distinct()


@means("llvm.amdgcn.cvt.pkrtz")
def _pack_halves(state: State, inst: Inst) -> Scalars:
    floats, halves = (Arithmetic.of(state, inst, type_) for type_ in (F32, F16))
    return [halves.convert(floats, gcn.half_toward_zero, state[each][0]) for each in inst.operands]


@means("llvm.amdgcn.cvt.pknorm.i16", "llvm.amdgcn.cvt.pknorm.u16")
def _pack_normalized(state: State, inst: Inst) -> Scalars:
    convert = partial(gcn.normalized, is_signed=inst.callee.endswith("i16"))
    rows = (
        Arithmetic.of(state, inst, F32).read(state[each][0].pinned())[0] for each in inst.operands
    )
    return [each.with_bits(convert(SINGLE.decode(each.bits))).distinct() for each in rows]


@means("llvm.amdgcn.cvt.pk.i16", "llvm.amdgcn.cvt.pk.u16")
def _pack_integers(state: State, inst: Inst) -> Scalars:
    is_signed, found = inst.callee.endswith("i16"), []
    for (each,) in (exact_combinations(state[operand][0]) for operand in inst.operands):
        numbers = signed(each.bits, 32) if is_signed else each.bits
        found.append(each.with_bits(unsigned(gcn.clamped(numbers, 16, is_signed), 16)).distinct())
    return found
