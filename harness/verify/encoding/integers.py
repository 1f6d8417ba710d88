"""Integer arithmetic, comparisons and casts, with the flags that make poison."""

from __future__ import annotations

from functools import partial, reduce
from operator import add

from harness.ir.types import PointerType
from harness.ir.values import Inst
from harness.verify.encoding.memory import split
from harness.verify.encoding.objects import plain_pointer
from harness.verify.encoding.pointers import inspect
from harness.verify.encoding.run import Run, Table
from harness.verify.encoding.values import Scalar, Scalars
from harness.verify.smt.terms import (
    FALSE,
    Term,
    any_of,
    binary,
    either,
    equal,
    holds,
    joined,
    less,
    number,
    resized,
    truth,
)

TABLE = Table()
_ARITHMETIC = ("add", "sub", "mul")
_SHIFTS = {"shl": "bv_shl", "lshr": "bv_shr", "ashr": "bv_ashr"}


def _overflows(op: str, sign: str, a: Term, b: Term) -> Term:
    return holds(f"bv_{sign}{op}_overflow", a, b)


def _name(inst: Inst) -> str:
    return inst.callee.split(".")[1]


@TABLE.elementwise(*_ARITHMETIC, "and", "or", "xor")
def _arithmetic(run: Run, inst: Inst, a: Scalar, b: Scalar) -> Scalar:
    signs = sorted(flag[1] for flag in inst.flags & {"nuw", "nsw"})
    poison = any_of(_overflows(inst.op, sign, a.bits, b.bits) for sign in signs)
    if "disjoint" in inst.flags:
        poison = ~equal(a.bits & b.bits, 0)
    return Scalar(binary(f"bv_{inst.op}", a.bits, b.bits), poison)


@TABLE.means(*(f"llvm.{sign}{op}.with.overflow" for sign in "us" for op in _ARITHMETIC))
def _with_overflow(run: Run, inst: Inst) -> Scalars:
    sign, op = _name(inst)[0], _name(inst)[1:]
    pairs = list(zip(*run.apart(*(run[each] for each in inst.operands))))
    return [
        Scalar(compute(a.bits, b.bits), a.poison | b.poison)
        for compute in (partial(binary, f"bv_{op}"), partial(_overflows, op, sign))
        for a, b in pairs
    ]


@TABLE.elementwise(*(f"llvm.{sign}{op}.sat" for sign in "us" for op in ("add", "sub", "shl")))
def _saturating(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    (a, b), sign, op = (each.bits for each in operands), _name(inst)[0], _name(inst)[1:]
    result, lowest = binary(f"bv_{op}", a, b), a.like(1 << a.width - 1)
    limit = either(a.sign, lowest, ~lowest) if sign == "s" else a.like(0 if op == "sub" else -1)
    if op != "shl":
        return Scalar(either(_overflows(op, sign, a, b), limit, result))
    back = binary("bv_ashr" if sign == "s" else "bv_shr", result, b)
    return Scalar(either(equal(back, a), result, limit), _is_too_far(b))


@TABLE.elementwise("udiv", "urem", "sdiv", "srem")
def _division(run: Run, inst: Inst, a: Scalar, b: Scalar) -> Scalar:
    run.undefined_if(b.poison | equal(b.bits, 0))
    if inst.op[0] == "s":
        run.undefined_if((a.poison | equal(a.bits, 1 << a.bits.width - 1)) & equal(b.bits, -1))
    result = Scalar(binary(f"bv_{inst.op}", a.bits, b.bits))
    if "exact" in inst.flags:
        return result.poisoned(~equal(binary(f"bv_{inst.op[0]}rem", a.bits, b.bits), 0))
    return result


def _is_too_far(amount: Term) -> Term:
    return ~less(amount, amount.width)


@TABLE.elementwise(*_SHIFTS)
def _shift(run: Run, inst: Inst, a: Scalar, b: Scalar) -> Scalar:
    result, poison = binary(_SHIFTS[inst.op], a.bits, b.bits), _is_too_far(b.bits)
    # Each flag says that a shift back restores the value.
    for flag, back in (("nuw", "lshr"), ("nsw", "ashr"), ("exact", "shl")):
        if flag in inst.flags:
            poison |= ~equal(binary(_SHIFTS[back], result, b.bits), a.bits)
    return Scalar(result, poison)


@TABLE.elementwise("llvm.fshl", "llvm.fshr")
def _funnel_shift(run: Run, inst: Inst, high: Scalar, low: Scalar, by: Scalar) -> Scalar:
    width = by.bits.width
    if by.bits.value is not None:
        amount = by.bits.like(by.bits.value % width)
    else:
        amount = binary("bv_urem", by.bits, width) if width & width - 1 else by.bits & width - 1
    left = amount if _name(inst) == "fshl" else amount.like(width) - amount
    return Scalar(high.bits << left | low.bits >> left.like(width) - left)


@TABLE.elementwise("icmp")
def _compare(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    (a, b), relation = (each.bits for each in operands), inst.predicate[-2:]
    if isinstance(inst.operands[0].type.scalar, PointerType):
        plain_pointer(run, inst.operands[0].type)
        for pointer in operands if operands[0].origin is not operands[1].origin else ():
            inspect(run, pointer)
    if relation in ("eq", "ne"):
        result = equal(a, b)
    else:
        result = less(*((a, b) if relation in ("lt", "ge") else (b, a)), inst.predicate[0] == "s")
    poison = a.sign ^ b.sign if "samesign" in inst.flags else FALSE
    return Scalar(~result if relation in ("ne", "ge", "le") else result, poison)


@TABLE.elementwise("llvm.scmp", "llvm.ucmp")
def _order(run: Run, inst: Inst, a: Scalar, b: Scalar) -> Scalar:
    is_below, width = less(a.bits, b.bits, _name(inst) == "scmp"), inst.type.scalar.bits
    return Scalar(either(is_below, number(-1, width), resized(~equal(a.bits, b.bits), width)))


@TABLE.elementwise("llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax")
def _extreme(run: Run, inst: Inst, a: Scalar, b: Scalar) -> Scalar:
    is_below = less(a.bits, b.bits, _name(inst)[0] == "s")
    return Scalar(either(is_below if _name(inst)[1:] == "min" else ~is_below, a.bits, b.bits))


def _each_bit(bits: Term) -> list[Term]:
    return [bits.bits(place, 1) for place in range(bits.width)]


def zeros_before(bits: list[Term]) -> Term:
    """How many of them come before the first one."""
    found = number(len(bits), len(bits).bit_length())
    for place, bit in reversed(list(enumerate(bits))):
        found = either(bit, found.like(place), found)
    return resized(found, len(bits))


@TABLE.elementwise("llvm.ctlz", "llvm.cttz")
def _count_zeros(run: Run, inst: Inst, a: Scalar, zero_is_poison: Scalar) -> Scalar:
    count = zeros_before(_each_bit(a.bits)[:: -1 if _name(inst) == "ctlz" else 1])
    return Scalar(count, zero_is_poison.bits & equal(a.bits, 0))


@TABLE.elementwise("llvm.ctpop")
def _count_ones(run: Run, inst: Inst, a: Scalar) -> Scalar:
    width = a.bits.width
    count = reduce(add, (resized(bit, width.bit_length()) for bit in _each_bit(a.bits)))
    return Scalar(resized(count, width))


@TABLE.elementwise("llvm.bswap", "llvm.bitreverse")
def _reverse(run: Run, inst: Inst, a: Scalar) -> Scalar:
    return Scalar(joined(reversed(split(a.bits) if _name(inst) == "bswap" else _each_bit(a.bits))))


@TABLE.elementwise("llvm.abs")
def _absolute(run: Run, inst: Inst, a: Scalar, lowest_is_poison: Scalar) -> Scalar:
    result = either(a.bits.sign, a.bits.like(0) - a.bits, a.bits)
    return Scalar(result, lowest_is_poison.bits & equal(a.bits, 1 << a.bits.width - 1))


@TABLE.elementwise("trunc", "zext", "sext")
def _resize(run: Run, inst: Inst, a: Scalar) -> Scalar:
    result = resized(a.bits, inst.type.scalar.bits, inst.op == "sext")
    poison = a.bits.sign & truth("nneg" in inst.flags)
    for flag in sorted(inst.flags & {"nuw", "nsw"}):
        poison |= ~equal(resized(result, a.bits.width, flag == "nsw"), a.bits)
    return Scalar(result, poison)
