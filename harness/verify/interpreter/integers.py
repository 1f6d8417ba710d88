"""Integer arithmetic, comparisons and casts, with the flags that make poison."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from harness.ir.types import PointerType
from harness.ir.values import Constant, Inst
from harness.verify.interpreter.addresses import compare_addresses, depends_on_placement
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.names import operation
from harness.verify.model import arrays
from harness.verify.model.arrays import (
    RELATIONS,
    Bits,
    Mask,
    Numbers,
    ones,
    overflows,
    signed,
    unsigned,
)
from harness.verify.model.choices import (
    PARTIAL,
    POISON,
    RISKY,
    UNDEF,
    UNKNOWN,
    Choices,
    combinations,
    either,
    exact_combinations,
    union,
)
from harness.verify.model.scalars import resized, width

TABLE = Table()
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_COUNTS: dict[str, Callable[[Bits, int], Bits]] = {
    "llvm.ctpop": lambda bits, _: arrays.bit_count(bits),
    "llvm.ctlz": arrays.leading_zeros,
    "llvm.cttz": arrays.trailing_zeros,
    "llvm.bitreverse": arrays.reversed_bits,
    "llvm.bswap": arrays.reversed_bytes,
    "llvm.abs": lambda bits, n: unsigned(np.abs(signed(bits, n)), n),
}


def _numbers(value: Choices, n: int, is_signed: bool) -> Numbers:
    """As integers that cannot overflow."""
    return (signed(value.bits, n) if is_signed else value.bits).astype(object if n > 31 else int)


@TABLE.elementwise(*_ARITHMETIC)
def _arithmetic(state: State, inst: Inst, *operands: Choices) -> Choices:
    n, (a, b) = width(inst.type.scalar), exact_combinations(*operands)
    result = a.with_bits(_ARITHMETIC[inst.op](a.bits, b.bits) & ones(n))
    for flag in inst.flags & {"nuw", "nsw"}:
        result = result.poisoned(overflows(inst.op, flag == "nsw", n, a.bits, b.bits))
    if inst.op == "sub" and _is_one_value(inst, a):
        return _zero(state, inst, operands[0])
    for operand in operands if inst.op != "mul" and not a.is_single else ():
        anything = replace(Choices.anything(state.count, n), marks=result.marks)
        is_anything = operand.inputs_with(operand.loose == ones(n))
        result = either(is_anything, anything.unmarked(PARTIAL), result)
    return result.distinct()


def _is_one_value(inst: Inst, value: Choices) -> bool:
    return inst.operands[0] is inst.operands[1] and value.is_single and not value.loose.any()


def _zero(state: State, inst: Inst, operand: Choices) -> Choices:
    """Whatever was chosen for the operand."""
    marks = operand.unmarked(PARTIAL, ~operand.has(UNDEF | RISKY)).marks
    return replace(state.constant(0, inst.type.scalar.bits), marks=marks)


@TABLE.elementwise(*(f"llvm.{sign}{op}.sat" for sign in "us" for op in ("add", "sub", "shl")))
def _saturating(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b), name = width(inst.type.scalar), exact_combinations(a, b), inst.callee.split(".")[1]
    is_signed = name[0] == "s"
    if name[1:] == "shl":
        a = a.poisoned(b.bits >= n)
        exact = _numbers(a, n, is_signed) << np.minimum(_numbers(b, n, False), n)
    else:
        exact = _ARITHMETIC[name[1:]](_numbers(a, n, is_signed), _numbers(b, n, is_signed))
    return a.with_bits(unsigned(arrays.clamped(exact, n, is_signed), n)).distinct()


@TABLE.elementwise(*(f"llvm.{sign}mul.fix{end}" for sign in "us" for end in ("", ".sat")))
def _fixed_point(state: State, inst: Inst, a: Choices, b: Choices, scale: Choices) -> Choices:
    """A product in fixed point, which may round either way."""
    n, (a, b), is_signed = width(inst.type.scalar), exact_combinations(a, b), "smul" in inst.callee
    product, ways = _numbers(a, n, is_signed) * _numbers(b, n, is_signed), []
    for exact in (product >> int(scale.bits[0]), -(-product >> int(scale.bits[0]))):
        nearest = arrays.clamped(exact, n, is_signed)
        if not operation(inst).endswith("sat"):
            state.undefined_for(a.inputs_with(nearest != exact) & ~a.has(POISON), "overflows")
        ways.append(a.with_bits(unsigned(nearest, n)))
    return union(*ways).distinct()


@TABLE.means(*(f"llvm.{sign}{op}.with.overflow" for sign in "us" for op in _ARITHMETIC))
def _with_overflow(state: State, inst: Inst) -> Scalars:
    n, name = width(inst.operands[0].type.scalar), inst.callee.split(".")[1]
    pairs = list(map(exact_combinations, *(state[operand] for operand in inst.operands)))
    results = [a.with_bits(_ARITHMETIC[name[1:]](a.bits, b.bits) & ones(n)) for a, b in pairs]
    results += [
        a.with_bits(unsigned(overflows(name[1:], name[0] == "s", n, a.bits, b.bits), 1))
        for a, b in pairs
    ]
    return [result.distinct() for result in results]


@TABLE.elementwise("udiv", "urem", "sdiv", "srem")
def _division(state: State, inst: Inst, dividend: Choices, divisor: Choices) -> Choices:
    n, is_signed = width(inst.type.scalar), inst.op[0] == "s"
    state.undefined_for(divisor.has(POISON), "divides by poison", inst.operands[1])
    state.undefined_for(divisor.inputs_with(divisor.bits == 0), "divides by zero")
    state.abandon(divisor.has(UNKNOWN), "it divides by an approximation")
    a, b = exact_combinations(dividend, divisor)
    state.depends_on(divisor.sampled().has(PARTIAL))
    x, y = (signed(each.bits, n) if is_signed else each.bits for each in (a, b))
    if is_signed:
        state.depends_on(a.has(PARTIAL) & a.inputs_with(y == -1))
        may_be_lowest = (a.bits == 1 << n - 1) | a.has(POISON)[a.owner]
        state.undefined_for(a.inputs_with(may_be_lowest & (y == -1)), "overflows")
    y = np.where(y == 0, 1, y)
    remainder = np.fmod(x, y) if n <= 64 else np.abs(x) % np.abs(y) * np.where(x < 0, -1, 1)
    result = a.with_bits(unsigned(remainder if "rem" in inst.op else (x - remainder) // y, n))
    return (result.poisoned(remainder != 0) if "exact" in inst.flags else result).distinct()


@TABLE.elementwise("and", "or", "xor")
def _logic(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    if inst.op == "xor" and _is_one_value(inst, a):
        return _zero(state, inst, a)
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
        result = result.poisoned((a.bits | a.loose) & (b.bits | b.loose) != 0)
    return result.distinct()


def _shifted(op: str, bits: Bits, amount: Bits, n: int) -> Bits:
    """An amount that is too large makes poison, so any result will do for it."""
    amount = np.minimum(amount, n - 1)
    if op == "shl":
        return bits << amount & ones(n)
    if op == "lshr":
        return bits >> amount
    return unsigned(signed(bits, n) >> (amount.astype(np.int64) if n <= 64 else amount), n)


def _is_poison_shift(inst: Inst, bits: Bits, amount: Bits, n: int) -> Mask:
    is_poison = amount >= n
    # Each flag says that a shift back restores the value.
    for flag, back in (("nuw", "lshr"), ("nsw", "ashr"), ("exact", "shl")):
        if flag in inst.flags:
            result = _shifted(inst.op, bits, amount, n)
            is_poison |= _shifted(back, result, amount, n) != bits
    return is_poison


def _sampled_for_shift(inst: Inst, value: Choices, amount: Choices) -> list[Choices]:
    """Loose bits can move along with a shift, unless a flag or the sign depends on them."""
    needs_bits = bool(inst.flags) or inst.op == "ashr"
    is_unshifted = amount.is_settled & (amount.first == 0)
    value = value.sampled(needs_bits & ~is_unshifted[value.owner])
    return list(combinations(value, amount.sampled()))


@TABLE.elementwise("shl", "lshr", "ashr")
def _shift(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n = width(inst.type.scalar)
    a, b = _sampled_for_shift(inst, a, b)
    result = a.moved(lambda bits: _shifted(inst.op, bits, b.bits, n))
    is_poison = _is_poison_shift(inst, a.bits, b.bits, n)
    if not inst.flags and isinstance(inst.operands[1], Constant):  # no choice could make it poison
        return result.marked_for(POISON, is_poison).distinct()
    return result.poisoned(is_poison).distinct()


@TABLE.elementwise("llvm.fshl", "llvm.fshr")
def _funnel_shift(state: State, inst: Inst, *operands: Choices) -> Choices:
    n, (high, low, amount) = width(inst.type.scalar), exact_combinations(*operands)
    left = amount.bits % n if operation(inst) == "llvm.fshl" else n - amount.bits % n
    return high.with_bits((high.bits << left | low.bits >> n - left) & ones(n)).distinct()


@TABLE.elementwise("icmp")
def _compare(state: State, inst: Inst, *operands: Choices) -> Choices:
    scalar, relation = inst.operands[0].type.scalar, inst.predicate[-2:]
    n, (a, b) = width(scalar), combinations(*operands)
    if isinstance(scalar, PointerType) and state.layout.index_bits(scalar.address_space) < n:
        n = state.layout.index_bits(scalar.address_space)  # the other bits are no address
        a, b = resized(a, n), resized(b, n)
    if relation in ("eq", "ne"):
        loose = a.loose | b.loose
        may_be_equal = (a.bits ^ b.bits) & ~loose == 0
        ways = [
            may_be_equal == (relation == "eq"),
            (may_be_equal & (loose == 0)) == (relation == "eq"),
        ]
    else:  # the extremes decide
        flip = 1 << n - 1 if inst.predicate[0] == "s" else 0
        (x, y), relates = ((each.bits ^ flip) & ~each.loose for each in (a, b)), RELATIONS[relation]
        ways = [relates(x, y | b.loose), relates(x | a.loose, y)]
    result = a.with_bits(unsigned(ways[0], 1), unsigned(ways[0] != ways[1], 1)).pinned()
    if "samesign" in inst.flags:
        result = result.poisoned((a.bits ^ b.bits | a.loose | b.loose) >> n - 1 != 0)
    if isinstance(scalar, PointerType):
        if scalar.bits <= 64:
            compare_addresses(state, *operands)
        result = result.marked(PARTIAL, depends_on_placement(state, inst, *operands))
    return result.as_truth()


@TABLE.elementwise("llvm.scmp", "llvm.ucmp")
def _order(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b) = width(inst.operands[0].type.scalar), exact_combinations(a, b)
    x, y = (signed(each.bits, n) if "scmp" in inst.callee else each.bits for each in (a, b))
    return a.with_bits(unsigned((x > y) * 1 - (x < y), width(inst.type.scalar))).distinct()


@TABLE.elementwise("llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax")
def _extreme(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    n, (a, b), name = width(inst.type.scalar), exact_combinations(a, b), inst.callee.split(".")[1]
    x, y = (signed(each.bits, n) if name[0] == "s" else each.bits for each in (a, b))
    return a.with_bits(np.where((x < y) == (name[1:] == "min"), a.bits, b.bits)).distinct()


@TABLE.elementwise(*_COUNTS)
def _unary(state: State, inst: Inst, a: Choices, edge_is_poison: Choices | None = None) -> Choices:
    n, name, (a,) = width(inst.type.scalar), operation(inst), exact_combinations(a)
    result = a.with_bits(_COUNTS[name](a.bits, n))
    if edge_is_poison and edge_is_poison.bits[0]:
        result = result.poisoned(a.bits == (1 << n - 1 if name == "llvm.abs" else 0))
    return result.distinct()


@TABLE.elementwise("trunc", "zext", "sext")
def _resize(state: State, inst: Inst, a: Choices) -> Choices:
    old, new = width(inst.operands[0].type.scalar), width(inst.type.scalar)
    a = a.sampled(bool(inst.flags) | (inst.op == "sext") & a.has(UNDEF)[a.owner])
    result = a.moved(lambda bits: unsigned(signed(bits, old) if inst.op == "sext" else bits, new))
    if "nuw" in inst.flags:
        result = result.poisoned(a.bits >> new != 0)
    if "nsw" in inst.flags:
        result = result.poisoned(signed(result.bits, new) != signed(a.bits, old))
    if "nneg" in inst.flags:
        result = result.poisoned(a.bits >> old - 1 != 0)
    return result.distinct()
