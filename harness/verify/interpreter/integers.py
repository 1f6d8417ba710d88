"""Integer arithmetic, comparisons and casts, with the flags that make poison."""

from __future__ import annotations

import operator
from collections.abc import Callable

import numpy as np

from harness.ir.values import Inst
from harness.verify.interpreter.state import Scalars, State, lanewise, means, operation
from harness.verify.model import arrays
from harness.verify.model.arrays import RELATIONS, Bits, Mask, Numbers, ones, signed, unsigned
from harness.verify.model.behaviour import NotChecked
from harness.verify.model.choices import (
    POISON,
    UNKNOWN,
    Choices,
    combinations,
    exact_combinations,
)
from harness.verify.model.scalars import width

_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_COUNTS: dict[str, Callable[[Bits, int], Bits]] = {
    "llvm.ctpop": lambda bits, _: unsigned(np.bitwise_count(bits), 8),
    "llvm.ctlz": arrays.leading_zeros,
    "llvm.cttz": arrays.trailing_zeros,
    "llvm.bitreverse": arrays.reversed_bits,
    "llvm.bswap": lambda bits, n: bits.byteswap() >> 64 - n,
    "llvm.abs": lambda bits, n: unsigned(np.abs(signed(bits, n)), n),
}


def _unbounded(op: str, is_signed: bool, n: int, a: Choices, b: Choices) -> tuple[Numbers, Numbers]:
    """The mathematical result, and the nearest one that the type can hold."""
    x, y = (signed(each.bits, n) if is_signed else each.bits for each in (a, b))
    wide = object if n > 31 else np.int64
    exact = _ARITHMETIC[op](x.astype(wide), y.astype(wide))
    low = -(1 << n - 1) if is_signed else 0
    return exact, np.clip(exact, low, low + ones(n))


def _overflows(op: str, is_signed: bool, n: int, a: Choices, b: Choices) -> Mask:
    return np.not_equal(*_unbounded(op, is_signed, n, a, b))


@lanewise(*_ARITHMETIC)
def _arithmetic(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b) = width(inst.type.scalar), exact_combinations(a, b)
    result = a.with_bits(_ARITHMETIC[inst.op](a.bits, b.bits) & ones(n))
    for flag in inst.flags & {"nuw", "nsw"}:
        result = result.marked_for(POISON, _overflows(inst.op, flag == "nsw", n, a, b))
    return result.distinct()


@lanewise(*(f"llvm.{sign}{op}.sat" for sign in "us" for op in ("add", "sub")))
def _saturating(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b), name = width(inst.type.scalar), exact_combinations(a, b), inst.callee.split(".")[1]
    nearest = _unbounded(name[1:], name[0] == "s", n, a, b)[1]
    return a.with_bits(unsigned(nearest & ones(n), n))


@means(*(f"llvm.{sign}{op}.with.overflow" for sign in "us" for op in _ARITHMETIC))
def _with_overflow(state: State, inst: Inst) -> Scalars:
    n, name = width(inst.operands[0].type.scalar), inst.callee.split(".")[1]
    pairs = list(map(exact_combinations, *(state[operand] for operand in inst.operands)))
    results = [a.with_bits(_ARITHMETIC[name[1:]](a.bits, b.bits) & ones(n)) for a, b in pairs]
    return results + [
        a.with_bits(unsigned(_overflows(name[1:], name[0] == "s", n, a, b), 1)) for a, b in pairs
    ]


@lanewise("udiv", "urem", "sdiv", "srem")
def _division(state: State, inst: Inst, dividend: Choices, divisor: Choices) -> Choices:
    n, is_signed = width(inst.type.scalar), inst.op[0] == "s"
    state.undefined_for(divisor.has(POISON) | divisor.inputs_with(divisor.bits == 0))
    state.abandon(divisor.has(UNKNOWN))
    a, b = exact_combinations(dividend, divisor)
    x, y = (signed(each.bits, n) if is_signed else each.bits for each in (a, b))
    if is_signed:
        may_be_lowest = (a.bits == 1 << n - 1) | a.has(POISON)[a.owner]
        state.undefined_for(a.inputs_with(may_be_lowest & (y == -1)))
    remainder = np.fmod(x, y)
    result = a.with_bits(unsigned(remainder if "rem" in inst.op else (x - remainder) // y, n))
    return result.marked_for(POISON, remainder != 0) if "exact" in inst.flags else result


@lanewise("and", "or", "xor")
def _logic(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    a, b = combinations(a, b)
    if inst.op == "and":
        bits = a.bits & b.bits
        loose = (a.bits | a.loose) & (b.bits | b.loose) & ~bits
    elif inst.op == "or":
        bits = a.bits | b.bits
        loose = (a.loose | b.loose) & ~bits
    else:
        bits, loose = a.bits ^ b.bits, a.loose | b.loose
    result = a.with_bits(bits, loose).pinned()
    if "disjoint" in inst.flags:
        result = result.marked_for(POISON, (a.bits | a.loose) & (b.bits | b.loose) != 0)
    return result.distinct()


@lanewise("shl", "lshr", "ashr")
def _shift(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b) = width(inst.type.scalar), combinations(a, b)
    amount = np.minimum(b.bits, n - 1)
    shifts: dict[str, Callable[[Bits], Bits]] = {
        "shl": lambda bits: bits << amount & ones(n),
        "lshr": lambda bits: bits >> amount,
        "ashr": lambda bits: unsigned(signed(bits, n) >> amount.astype(np.int64), n),
    }
    result = a.moved(shifts[inst.op]).marked_for(UNKNOWN, b.loose != 0)
    is_poison = b.bits | b.loose >= n
    # Each flag says that a shift back restores the value.
    for flag, back in (("nuw", "lshr"), ("nsw", "ashr"), ("exact", "shl")):
        if flag in inst.flags:
            is_poison |= shifts[back](result.bits | result.loose) != a.bits | a.loose
    return result.marked_for(POISON, is_poison).distinct()


@lanewise("llvm.fshl", "llvm.fshr")
def _funnel_shift(state: State, inst: Inst, *operands: Choices) -> Choices:
    n, (high, low, amount) = width(inst.type.scalar), exact_combinations(*operands)
    left = amount.bits % n if operation(inst) == "llvm.fshl" else n - amount.bits % n
    return high.with_bits((high.bits << left | low.bits >> n - left) & ones(n))


@lanewise("icmp")
def _compare(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b) = width(inst.operands[0].type.scalar), exact_combinations(a, b)
    x, y = (signed(each.bits, n) if inst.predicate[0] == "s" else each.bits for each in (a, b))
    result = a.with_bits(unsigned(RELATIONS[inst.predicate[-2:]](x, y), 1))
    if "samesign" in inst.flags:
        result = result.marked_for(POISON, (a.bits ^ b.bits) >> n - 1 != 0)
    return result.distinct()


@lanewise("llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax")
def _extreme(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b), name = width(inst.type.scalar), exact_combinations(a, b), inst.callee.split(".")[1]
    x, y = (signed(each.bits, n) if name[0] == "s" else each.bits for each in (a, b))
    return a.with_bits(np.where((x < y) == (name[1:] == "min"), a.bits, b.bits)).distinct()


@lanewise(*_COUNTS)
def _unary(state: State, inst: Inst, a: Choices, edge_is_poison: Choices | None = None) -> Choices:
    n, name, (a,) = width(inst.type.scalar), operation(inst), exact_combinations(a)
    result = a.with_bits(_COUNTS[name](a.bits, n))
    if edge_is_poison and edge_is_poison.bits[0]:
        return result.marked_for(POISON, a.bits == (1 << n - 1 if name == "llvm.abs" else 0))
    return result


@lanewise("trunc", "zext", "sext", "ptrtoint", "inttoptr")
def _resize(state: State, inst: Inst, a: Choices) -> Choices:
    source, target = inst.operands[0].type.scalar, inst.type.scalar
    if max(source.bits, target.bits) > 64:
        raise NotChecked(f"cannot model '{inst.text}'")
    old, new, highest = width(source), width(target), a.bits | a.loose
    result = a.moved(lambda bits: unsigned(signed(bits, old) if inst.op == "sext" else bits, new))
    if "nuw" in inst.flags:
        result = result.marked_for(POISON, highest >> new != 0)
    if "nsw" in inst.flags:
        result = result.marked_for(POISON, signed(highest, new) != signed(highest, old))
    if "nneg" in inst.flags:
        result = result.marked_for(POISON, highest >> old - 1 != 0)
    return result.distinct()
