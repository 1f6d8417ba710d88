"""Sums and products, in every form that `contract`, `reassoc` and `llvm.fmuladd` allow."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations as subsets

import numpy as np

from harness.ir.values import Inst
from harness.verify.interpreter.floats import as_quotient
from harness.verify.interpreter.rounding import Arithmetic
from harness.verify.interpreter.state import State, Summand, Table
from harness.verify.langref.names import operation
from harness.verify.model import ieee
from harness.verify.model.choices import Choices, union

TABLE = Table()
_MAX_TERMS = 4  # that we try in every order


@TABLE.elementwise("fneg")
def negate(state: State, inst: Inst, a: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    return _negated(state, arithmetic, a, then=arithmetic.under_flags)


@TABLE.elementwise("fpext")
def _extend(state: State, inst: Inst, a: Choices) -> Choices:
    source = Arithmetic.of(state, inst, inst.operands[0].type)
    extend = partial(Arithmetic.of(state, inst).without("reassoc").convert, source, operator.pos)
    return _with_terms(state, extend(a), a, extend, extend)


@TABLE.elementwise("fptrunc")
def _truncate(state: State, inst: Inst, a: Choices) -> Choices:
    (wide,) = inst.operands
    source = Arithmetic.of(state, inst, wide.type)
    narrow = partial(Arithmetic.of(state, inst).convert, source, operator.pos)
    match wide:
        case Inst("fpext", [original]) if original.type is inst.type:  # it rounds nothing
            return _with_terms(state, narrow(a), a, narrow, narrow)
    return narrow(a)


@TABLE.elementwise("fmul")
def _multiply(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    product = arithmetic.apply(operator.mul, a, b)
    if "arcp" in arithmetic.flags and (others := list(as_quotient(state, inst, a, b))):
        product = arithmetic.finish(union(product, *others))
    if "contract" in arithmetic.flags:
        # The copy keeps the entry from holding on to its own key.
        state.frame.terms[product] = (Summand(replace(product), (a, b)),)
    return product


@TABLE.elementwise("fadd", "fsub")
def _add(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    if inst.op == "fsub":
        b = _negated(state, arithmetic, b)
        if a.is_settled.all() and (a.bits == arithmetic.format.sign).all():  # an fneg of old
            return _with_terms(state, arithmetic.apply(operator.add, a, b), b, replace, replace)
    operands = [_as_term(state, arithmetic, operand) for operand in (a, b)]
    total = _reassociated(state, arithmetic, _any_order(arithmetic, operands), [], [a, b])
    if (
        a is b and "contract" in arithmetic.flags and total not in state.frame.terms
    ):  # twice as much
        two = Choices.exactly(arithmetic.format.encode(np.full(state.count, 2.0)))
        state.frame.terms[total] = (Summand(replace(total), (a, two)),)
    return total


@TABLE.elementwise("llvm.fma", "llvm.fmuladd")
def _multiply_add(state: State, inst: Inst, a: Choices, b: Choices, c: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    result = arithmetic.apply(partial(ieee.fma, format_=arithmetic.format), a, b, c)
    may_split = operation(inst) == "llvm.fmuladd"
    if not may_split and "reassoc" not in arithmetic.flags:
        return result
    product = Summand(arithmetic.apply(operator.mul, a, b), (a, b))
    if may_split:
        unfused = _any_order(arithmetic, [Summand(product.value), _as_term(state, arithmetic, c)])
        result = arithmetic.finish(union(result, unfused))
    return _reassociated(state, arithmetic, result, [product], [c])


def _negated(
    state: State, arithmetic: Arithmetic, a: Choices, then: Callable[[Choices], Choices] = replace
) -> Choices:
    def flipped(value: Choices) -> Choices:
        return then(value.with_bits(value.bits ^ arithmetic.format.sign, value.loose))

    return _with_terms(state, flipped(a), a, flipped, replace)


def _with_terms(
    state: State,
    result: Choices,
    operand: Choices,
    on_value: Callable[[Choices], Choices],
    on_second_factor: Callable[[Choices], Choices],
) -> Choices:
    """A negation or an extension distributes over the terms of its operand."""
    if operand in state.frame.terms:
        state.frame.terms[result] = tuple(
            Summand(
                on_value(term.value),
                term.factors and (on_value(term.factors[0]), on_second_factor(term.factors[1])),
            )
            for term in state.frame.terms[operand]
        )
    return result


def _as_term(state: State, arithmetic: Arithmetic, operand: Choices) -> Summand:
    terms = state.frame.terms.get(operand, ())
    is_product = len(terms) == 1 and "contract" in arithmetic.flags
    return Summand(operand, terms[0].factors if is_product else None)


def _reassociated(
    state: State,
    arithmetic: Arithmetic,
    result: Choices,
    own: list[Summand],
    addends: list[Choices],
) -> Choices:
    if "reassoc" not in arithmetic.flags:
        return result
    terms = list(own)
    for addend in addends:
        inner = state.frame.terms.get(addend, ())
        terms += inner if len(inner) > 1 else [_as_term(state, arithmetic, addend)]
    if len(terms) <= _MAX_TERMS:
        if len(terms) > 2:
            result = arithmetic.finish(union(result, _any_order(arithmetic, terms)))
        state.frame.terms[result] = tuple(terms)
    return result


def _any_order(arithmetic: Arithmetic, terms: Sequence[Summand]) -> Choices:
    """The sum with its parentheses anywhere, and each product that may be fused either way."""

    @cache
    def total(group: frozenset[int]) -> Choices:
        """Of the terms at these places: in `s + s`, each comes twice."""
        first, *others = places = sorted(group)
        if not others:
            return terms[first].value
        ways = [
            arithmetic.apply(operator.add, total(group - set(right)), total(frozenset(right)))
            for size in range(1, len(group))
            for right in subsets(others, size)
        ]
        fma = partial(ieee.fma, format_=arithmetic.format)
        ways += [
            arithmetic.apply(fma, *factors, total(group - {place}))
            for place in places
            if (factors := terms[place].factors)
        ]
        return ways[0] if len(ways) == 1 else arithmetic.finish(union(*ways))

    return total(frozenset(range(len(terms))))
