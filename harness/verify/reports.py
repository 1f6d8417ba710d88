"""Judgements in words."""

from __future__ import annotations

import re
from collections import Counter

from harness.ir.reader import NAME
from harness.verify.verdicts import Agreement, Counterexample, Judgement, Why

_SHOWN_REASONS = 3


def headline(judgement: Judgement) -> str:
    match judgement.evidence:
        case Agreement(_, judged, tried):
            return f"on {judged:,} of {tried:,} inputs"
        case Counterexample(fault):
            return fault.partition("\n")[0]
        case Why(_, text, instruction):
            return text.replace("{}", instruction.partition("\n")[0]) if instruction else text


def details(judgement: Judgement) -> list[str]:
    """The lines that follow the headline, indented."""
    if not isinstance(found := judgement.evidence, Counterexample):
        return []
    column = max((len(name) for name, _ in found.values), default=0)
    rows = (f"{name:{column}} = {text}" for name, text in found.values)
    return [f"  {line}" for line in (*rows, *found.notes)]


def described(judgement: Judgement) -> str:
    return "\n".join([headline(judgement), *details(judgement)])


def kind_of(why: Why) -> str:
    """With the instruction cut down to its name, so that cells can be counted by it."""
    callee = re.search(rf"@({NAME})\(", why.instruction)
    name = callee[1] if callee else re.sub(r"^%\S+ = ", "", why.instruction).partition(" ")[0]
    return why.text.replace("{}", name) if why.instruction else why.text


def commonest(counts: Counter[str]) -> list[str]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    lines = [f"{count} not checked: {reason}" for reason, count in ranked[:_SHOWN_REASONS]]
    if rest := sum(count for _, count in ranked[_SHOWN_REASONS:]):
        lines.append(f"{rest} not checked for other reasons")
    return lines
