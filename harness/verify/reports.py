"""Judgements in words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from harness.ir.tokens import NAME
from harness.verify.verdicts import Agreement, Basis, Counterexample, Judgement, Why

_SHOWN_REASONS = 3


def headline(judgement: Judgement) -> str:
    match judgement.evidence:
        case Agreement(Basis.PROVED):
            return "proved"
        case Agreement(Basis.BOUNDED, turns=turns):
            return f"bounded: on all inputs, with loop iterations up to {turns}"
        case Agreement(_, judged, tried):
            return f"on {judged:,} of {tried:,} inputs"
        case Counterexample(fault):
            return fault.partition("\n")[0]
        case Why(_, text, instruction):
            return text.replace("{}", instruction.partition("\n")[0]) if instruction else text


def details(judgement: Judgement) -> list[str]:
    """The lines that follow the headline, indented."""
    if isinstance(found := judgement.evidence, Agreement):
        lines = [f"  no proof: {found.obstacle}"] if found.obstacle and not found.turns else []
        return lines + [f"  neither run nor shown to be dead: {b}" for b in found.missed_blocks]
    if not isinstance(found, Counterexample):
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


def budget_option(proof_budget: int) -> list[str]:
    """For a command that is to repeat a verdict."""
    return [f"--proof-budget={proof_budget}"] if proof_budget != 1 else []


def by_basis(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counts.get(basis.value, 0)} {basis.value}" for basis in Basis)


def commonest(counts: Counter[str]) -> list[str]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    lines = [f"{count} not checked: {reason}" for reason, count in ranked[:_SHOWN_REASONS]]
    if rest := sum(count for _, count in ranked[_SHOWN_REASONS:]):
        lines.append(f"{rest} not checked for other reasons")
    return lines
