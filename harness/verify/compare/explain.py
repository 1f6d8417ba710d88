"""Picks from a fault the values that make its counterexample."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from harness.ir.types import IntType, Type
from harness.ir.values import Inst, Value
from harness.verify.compare.differences import allowed_rows
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, ones
from harness.verify.model.behaviour import Differs
from harness.verify.model.choices import BETWEEN, PARTIAL, POISON, Choices, Seen
from harness.verify.model.ieee import format_of
from harness.verify.verdicts import Counterexample

_SHOWN_CHOICES, _SHOWN_INPUTS = 4, 100


def counterexample(fault: Differs, inputs: Sequence[Seen], notes: Sequence[str]) -> Counterexample:
    if fault.input is None:
        return Counterexample(fault.what)
    rows = [(seen.name, _describe(seen, fault.input)) for seen in inputs[:_SHOWN_INPUTS]]
    if fault.expected and fault.actual:
        rows.append(("expected", _describe(fault.expected, fault.input)))
        rows.append(("actual", _describe(_culprits(fault.expected, fault.actual), fault.input)))
    return Counterexample(fault.what, tuple(dict.fromkeys(rows)), tuple(notes))


def _culprits(expected: Seen, actual: Seen) -> Seen:
    """Of the output's choices, those that the source does not allow, if it has some."""
    value = actual.value
    is_wrong = ~allowed_rows(expected, value)
    is_pinned = value.inputs_with(is_wrong) & ~value.has(BETWEEN)
    shown = value.rows(is_wrong | ~is_pinned[value.owner]).unmarked(PARTIAL, is_pinned)
    return replace(actual, value=shown)


def first_poison(values: Mapping[Value, Sequence[Choices]], fault: Differs) -> list[str]:
    """Follows poison back from where it shows, to the first instruction that has it."""
    if fault.input is None or not fault.actual:
        return []

    def is_poison(value: Value | None) -> bool:
        return any(each.has(POISON)[fault.input] for each in values.get(value, ()))  # type: ignore[arg-type]

    value, path = fault.actual.of, list[Inst]()
    while isinstance(value, Inst) and value not in path and is_poison(value):
        path.append(value)
        value = next(filter(is_poison, value.operands), None)
    if not path:
        return []
    result = f"%{path[-1].name} = " if path[-1].name else ""
    return [f"the first instruction that is poison is '{result}{path[-1].text}'"]


def _describe(seen: Seen, input_: int) -> str:
    if seen.value.has(POISON)[input_]:
        return "poison"
    rows = seen.value.rows(seen.value.owner == input_)
    texts = [
        _scalar(seen.type, int(bits), int(loose)) for bits, loose in zip(rows.bits, rows.loose)
    ]
    if seen.value.has(BETWEEN)[input_]:
        return f"anything between {' and '.join(texts)}"
    if len(texts) > _SHOWN_CHOICES or seen.value.has(PARTIAL)[input_]:
        texts[_SHOWN_CHOICES:] = ["others"]
    return " or ".join(texts)


def _scalar(type_: Type, bits: int, loose: int) -> str:
    width, format_ = scalars.width(type_), format_of(type_)
    bits, loose, digits = bits & ones(width), loose & ones(width), -(-width // 4) + 2
    if loose == ones(width):
        return "undef"
    text, number = f"{bits:#0{digits}x}", ""
    if format_:
        number = repr(float(format_.decode(np.array([bits], WORD))[0]))
        if number == "nan" and loose & format_.quiet - 1:
            return "any quiet NaN"
    elif isinstance(type_, IntType):
        is_negative = width > 1 and bits >> width - 1
        number = f"{bits}, {bits - (1 << width)}" if is_negative else str(bits)
    if loose:
        return f"{text} with the bits {loose:#0{digits}x} free"
    return f"{text} ({number})" if number else text
