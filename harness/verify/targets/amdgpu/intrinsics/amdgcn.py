"""The arithmetic intrinsics of AMDGPU, and the numbers of a work-item."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from harness.ir.types import F16, F32, I32
from harness.ir.values import Inst
from harness.verify.interpreter import floats
from harness.verify.interpreter.rounding import Arithmetic
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.model import arrays, ieee, scalars
from harness.verify.model.arrays import WORD, Numbers, ones, scramble, signed, unsigned
from harness.verify.model.choices import Choices, Seen, combinations, exact_combinations, union
from harness.verify.model.ieee import DOUBLE, SINGLE
from harness.verify.model.inputs import Draw
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.dispatch import interpolants
from harness.verify.targets.amdgpu.intrinsics.context import gpu
from harness.verify.targets.amdgpu.intrinsics.lanes import must_be_given
from harness.verify.targets.amdgpu.processors import Processor

TABLE = Table()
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
    **{
        name: ("u", lambda n, *operands, f=compute: f(*operands))
        for name, compute in gcn.SUMS.items()
    },
}


APPROXIMATION_ULPS = 1


def _name(inst: Inst) -> str:
    return TABLE.name_of(inst.callee).removeprefix("llvm.amdgcn.")


@TABLE.means(*(f"llvm.amdgcn.work{unit}.id.{axis}" for unit in ("item", "group") for axis in "xyz"))
def _identifier(state: State, inst: Inst) -> Scalars:
    dispatch = gpu(state).dispatch
    bits = (dispatch.workitem if "item" in inst.callee else dispatch.workgroup)[inst.callee[-1]]
    must_be_given(state, _name(inst).replace(".", "-"))
    state.world.drawn.append(Seen(inst.callee, inst.type, Choices.exactly(bits)))
    return [Choices.exactly(bits)]


@TABLE.elementwise(*(f"llvm.amdgcn.{name}" for name in _INTEGER))
def _integer(state: State, inst: Inst, *operands: Choices) -> Choices:
    (kind, compute), rows = _INTEGER[_name(inst)], exact_combinations(*operands)
    widths = [int(kind[1:] or operand.type.bits) for operand in inst.operands]
    numbers = [
        signed(r.bits, n) if kind[0] == "s" else r.bits & ones(n) for r, n in zip(rows, widths)
    ]
    return rows[0].with_bits(unsigned(compute(inst.type.bits, *numbers), inst.type.bits)).distinct()


@TABLE.elementwise("llvm.amdgcn.fmed3")
def _median(state: State, inst: Inst, *operands: Choices) -> Choices:
    """With a NaN it is the minimum of the three, in which a signalling one may swallow another."""
    arithmetic, type_ = Arithmetic.of(state, inst), inst.type
    a, b, c = ((type_, operand.pinned()) for operand in operands)
    lower = state.compute("llvm.minnum", type_, a, b, flags=inst.flags)
    lowest = state.compute("llvm.minnum", type_, (type_, lower), c, flags=inst.flags)
    signals = state.nobody
    for operand in operands:
        signals = signals | operand.inputs_with(arithmetic.format.is_signalling(operand.bits))
    ways = [arithmetic.apply(gcn.median, *operands), lowest.rows(signals[lowest.owner])]
    if state.world.inputs.is_for_code and Processor(gpu(state).environment).generation < 9:
        ways.append(_median_without_flushing(arithmetic, *operands))
    return union(*ways).distinct()


def _median_without_flushing(arithmetic: Arithmetic, *operands: Choices) -> Choices:
    """Before gfx9 the instruction ignores the mode, which can change the sign of a zero."""
    rows = combinations(*(arithmetic.under_flags(each.pinned()) for each in operands))
    median = gcn.median(*(arithmetic.format.decode(row.bits) for row in rows))
    return rows[0].with_bits(arithmetic.format.encode(median)).rows(median == 0)


@TABLE.elementwise(*(f"llvm.amdgcn.{sign}dot{count}" for sign in "us" for count in (2, 4, 8)))
def _dot_product(state: State, inst: Inst, *operands: Choices) -> Choices:
    (a, b, c, clamp), name = exact_combinations(*operands), _name(inst)
    total = gcn.dot_product(a.bits, b.bits, c.bits, int(name[-1]), name[0] == "s")
    return a.with_bits(
        unsigned(arrays.clamped(total, 32, name[0] == "s") if clamp.bits[0] else total, 32)
    )


@TABLE.means("llvm.amdgcn.udot2", "llvm.amdgcn.sdot2")
def _dot_product_of_pairs(state: State, inst: Inst) -> Scalars:
    words = (
        scalars.recast(state[each], each.type, I32, state.layout) for each in inst.operands[:2]
    )
    return [
        _dot_product(
            state, inst, *(each[0] for each in (*words, *map(state.__getitem__, inst.operands[2:])))
        )
    ]


@TABLE.elementwise(*(f"llvm.amdgcn.{name}" for name in gcn.CUBE))
def _cube(state: State, inst: Inst, *operands: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(
        gcn.CUBE[_name(inst)], *(each.pinned() for each in operands)
    )


@TABLE.elementwise(*(f"llvm.amdgcn.{name}" for name in gcn.APPROXIMATIONS))
def _approximate(state: State, inst: Inst, a: Choices) -> Choices:
    """The instructions for float flush denormals in every mode."""
    arithmetic = Arithmetic.of(state, inst)
    may_flush = arithmetic.may_flush if arithmetic.format is SINGLE else replace
    compute, format_ = gcn.APPROXIMATIONS[_name(inst)], arithmetic.format
    if not state.observer.comparison:
        result = arithmetic.apply(compute, may_flush(a))
        if format_ is DOUBLE and state.world.inputs.is_for_code:
            result = union(result, arithmetic.apply(lambda x: gcn.rough(compute(x)), a))
        return may_flush(arithmetic.within(APPROXIMATION_ULPS, result))

    if state.world.inputs.kind is Draw.UNDEF:
        state.doubt("it is wrong only for undef, and was lowered for a machine, which has none")

    def either_neighbour(x: Numbers) -> Numbers:
        """The output gets one of the two numbers around the exact one, the same for all uses."""
        nearest = format_.encode(exact := compute(x))
        error = np.abs(exact) - np.abs(format_.decode(nearest))
        other = nearest + (error > 0) - ((error < 0) & np.isfinite(error))
        return format_.decode(np.where(scramble(x.view(WORD), "side") & 1, other, nearest))

    return may_flush(arithmetic.apply(either_neighbour, may_flush(a)))


@TABLE.elementwise("llvm.amdgcn.fma.legacy")
def _legacy_fma(state: State, inst: Inst, *operands: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(gcn.legacy_fma, *operands)


@TABLE.elementwise("llvm.amdgcn.frexp.mant")
def _mantissa(state: State, inst: Inst, a: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(ieee.mantissa, a.pinned())


@TABLE.elementwise("llvm.amdgcn.frexp.exp")
def _exponent(state: State, inst: Inst, a: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst, inst.operands[0].type)
    (a,) = arithmetic.read(a.pinned())
    return a.with_bits(
        unsigned(ieee.exponent(arithmetic.format.decode(a.bits)), inst.type.bits)
    ).distinct()


@TABLE.means("llvm.amdgcn.cvt.pkrtz")
def _pack_halves(state: State, inst: Inst) -> Scalars:
    singles, halves = (Arithmetic.of(state, inst, type_) for type_ in (F32, F16))
    return [halves.convert(singles, gcn.half_toward_zero, state[each][0]) for each in inst.operands]


@TABLE.means("llvm.amdgcn.cvt.pknorm.i16", "llvm.amdgcn.cvt.pknorm.u16")
def _pack_normalized(state: State, inst: Inst) -> Scalars:
    convert = partial(gcn.normalized, is_signed=inst.callee.endswith("i16"))
    rows = (
        Arithmetic.of(state, inst, F32).read(state[each][0].pinned())[0] for each in inst.operands
    )
    return [each.with_bits(convert(SINGLE.decode(each.bits))).distinct() for each in rows]


@TABLE.means("llvm.amdgcn.cvt.pk.i16", "llvm.amdgcn.cvt.pk.u16")
def _pack_integers(state: State, inst: Inst) -> Scalars:
    is_signed, found = inst.callee.endswith("i16"), []
    for (each,) in (exact_combinations(state[operand][0]) for operand in inst.operands):
        numbers = signed(each.bits, 32) if is_signed else each.bits
        found.append(
            each.with_bits(unsigned(arrays.clamped(numbers, 16, is_signed), 16)).distinct()
        )
    return found


@TABLE.elementwise("llvm.amdgcn.fract")
def _fract(state: State, inst: Inst, a: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    return arithmetic.apply(partial(ieee.fract, format_=arithmetic.format), a.pinned())


@TABLE.elementwise("llvm.amdgcn.interp.p1", "llvm.amdgcn.interp.p2")
def _interpolate(state: State, inst: Inst, *operands: Choices) -> Choices:
    """p1 is P10 * i + P0, and p2 adds P20 * j to that."""
    *earlier, weight, channel, attribute, _ = operands
    place = int(attribute.bits[0]), int(channel.bits[0]), state.settle(inst.operands[-1]).bits
    state.platform.must_be_uniform(state, place[2], "the primitive to interpolate")
    p0, p10, p20 = map(Choices.exactly, interpolants(state.world.inputs, *place))
    slope, addend = (p20, earlier[0]) if earlier else (p10, p0)
    return Arithmetic.of(state, inst).apply(
        partial(ieee.fma, format_=SINGLE), slope, weight, addend
    )


@TABLE.elementwise("llvm.amdgcn.fmul.legacy")
def _legacy_product(state: State, inst: Inst, *operands: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(gcn.legacy_product, *operands)


TABLE.elementwise("llvm.amdgcn.sin", "llvm.amdgcn.cos")(partial(floats.sine, in_turns=True))
TABLE.elementwise("llvm.amdgcn.class")(floats.classify)
