"""AMDGPU's arithmetic intrinsics as formulas. An approximation stays an unknown function."""

from __future__ import annotations

from collections.abc import Set
from functools import partial

from harness.ir.types import F16, F32
from harness.ir.values import Inst
from harness.verify.encoding.floats import extreme, maximum, minimum
from harness.verify.encoding.formats import SolverFormat
from harness.verify.encoding.integers import zeros_before
from harness.verify.encoding.intrinsics import LANGREF
from harness.verify.encoding.rounding import Arithmetic
from harness.verify.encoding.run import Machine, Meaning, Run, Table
from harness.verify.encoding.values import Scalar, Scalars, pick
from harness.verify.smt.floats import converted, is_nan, negated, rounded
from harness.verify.smt.terms import (
    Term,
    any_of,
    binary,
    either,
    equal,
    holds,
    joined,
    resized,
)
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.intrinsics import resource_formulas

TABLE = Table(LANGREF)


class GpuMachine(Machine):
    meanings = TABLE

    def meaning_of(self, inst: Inst) -> Meaning | None:
        return resource_formulas.meaning_of(inst)

    def have_same_addresses(self, spaces: Set[int]) -> bool:
        is_global = self.source.module.triple.startswith("amdgcn") and spaces <= set(
            gcn.GLOBAL_SPACES
        )
        return is_global or super().have_same_addresses(spaces)


@TABLE.elementwise("llvm.amdgcn.ubfe", "llvm.amdgcn.sbfe")
def _bit_field(run: Run, inst: Inst, value: Scalar, *place: Scalar) -> Scalar:
    width, shift = value.bits.width, "bv_ashr" if ".sbfe" in inst.callee else "bv_shr"
    start, length = (resized(each.bits, width) & width - 1 for each in place)
    unused = length.like(width) - length
    return Scalar(binary(shift, binary(shift, value.bits, start) << unused, unused))


@TABLE.elementwise(*(f"llvm.amdgcn.{op}.{sign}24" for op in ("mul", "mulhi") for sign in "ui"))
def _short_product(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    a, b = (resized(each.bits.bits(0, 24), 64, ".i24" in inst.callee) for each in operands)
    return Scalar((a * b).bits(32 if ".mulhi" in inst.callee else 0, inst.type.bits))


@TABLE.elementwise("llvm.amdgcn.alignbyte")
def _align_byte(run: Run, inst: Inst, high: Scalar, low: Scalar, by: Scalar) -> Scalar:
    return Scalar((joined([low.bits, high.bits]) >> (resized(by.bits & 3, 64) << 3)).bits(0, 32))


@TABLE.elementwise("llvm.amdgcn.sffbh")
def _first_unlike_sign(run: Run, inst: Inst, a: Scalar) -> Scalar:
    unlike = [a.bits.bits(place, 1) ^ a.bits.sign for place in reversed(range(a.bits.width))]
    return Scalar(either(any_of(unlike), zeros_before(unlike), a.bits.like(0xFFFF_FFFF)))


@TABLE.elementwise("llvm.amdgcn.perm")
def _permute(run: Run, inst: Inst, high: Scalar, low: Scalar, selectors: Scalar) -> Scalar:
    source = joined([low.bits, high.bits])
    options = [source.bits(8 * n, 8) for n in range(8)]
    options += [resized(source.bits(16 * n + 15, 1), 8, is_signed=True) for n in range(4)]

    def byte(selector: Term) -> Term:
        found = either(equal(selector, 12), selector.like(0), selector.like(0xFF))
        for number, option in enumerate(options):
            found = either(equal(selector, number), option, found)
        return found

    return Scalar(joined(byte(selectors.bits.bits(8 * n, 8)) for n in range(4)))


@TABLE.elementwise("llvm.amdgcn.class")
def _classify(run: Run, inst: Inst, a: Scalar, classes: Scalar) -> Scalar:
    format_ = SolverFormat.of(inst.operands[0].type)
    kinds = (classes.bits.bits(n, 1) & format_.is_in_class(a.bits, 1 << n) for n in range(10))
    return Scalar(any_of(kinds))


@TABLE.elementwise("llvm.amdgcn.fmul.legacy", "llvm.amdgcn.fma.legacy")
def _legacy(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    """Zero times anything is +0.0."""
    arithmetic = Arithmetic(run, inst)
    zero = arithmetic.format.number(0)

    def compute(a: Term, b: Term, *addend: Term) -> Term:
        has_zero = holds("fp_is_zero", a) | holds("fp_is_zero", b)
        factors = (either(has_zero, zero, each) for each in (a, b))
        return rounded("fp_fma" if addend else "fp_mul", *factors, *addend)

    return arithmetic.apply(compute, *operands)


@TABLE.elementwise("llvm.amdgcn.fract")
def _fract(run: Run, inst: Inst, a: Scalar) -> Scalar:
    arithmetic = Arithmetic(run, inst)
    format_ = arithmetic.format

    def compute(x: Term) -> Term:
        rest = rounded("fp_add", x, negated(rounded("fp_rti", x, mode="RTN")))
        below_one = format_.number((format_.bias << format_.fraction_bits) - 1)
        return either(holds("fp_lt", below_one, rest), below_one, rest)

    return arithmetic.apply(compute, a)


@TABLE.elementwise("llvm.amdgcn.fmed3")
def _median(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    """With a NaN it is the minimum of the three, in which a signalling one may swallow another."""
    arithmetic = Arithmetic(run, inst)

    def compute(a: Term, b: Term, c: Term) -> Term:
        highest = maximum(maximum(a, b), c)
        found = either(holds("fp_equal", highest, b), maximum(a, c), maximum(a, b))
        found = either(holds("fp_equal", highest, a), maximum(b, c), found)
        return either(is_nan(a) | is_nan(b) | is_nan(c), minimum(minimum(a, b), c), found)

    median, (a, b, c) = arithmetic.apply(compute, *operands), operands
    lowest = extreme(arithmetic, minimum, extreme(arithmetic, minimum, a, b), c)
    signals = any_of(arithmetic.format.is_signalling(each.bits) for each in operands)
    return pick(signals & run.choose_once(), lowest, median)


@TABLE.means("llvm.amdgcn.cvt.pkrtz")
def _pack_halves(run: Run, inst: Inst) -> Scalars:
    singles, halves = (Arithmetic(run, inst, type_) for type_ in (F32, F16))
    narrow = partial(converted, sort=halves.format.sort, mode="RTZ")
    operands = run.apart(*(run[each] for each in inst.operands))
    return [halves.convert(singles, narrow, *each) for each in operands]
