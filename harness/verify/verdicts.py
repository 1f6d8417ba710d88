"""What the judge is asked and what it answers. This loads without numpy.

A judgement is data. `reports` turns it into words, and nothing reads those words again.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from enum import Enum
from typing import Any, NamedTuple

DEFAULT_COUNT = 1000
MAX_COUNT = 1_000_000  # all the inputs are in memory at once


class Verdict(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    NOT_CHECKED = "not checked"


class Reason(Enum):
    """Why a cell is not checked."""

    UNSEEN = "unseen"  # there is no input and output to compare
    FOREIGN = "foreign"  # we run no code at all of that language or architecture
    UNREADABLE = "unreadable"  # the compiler's input is no valid IR
    UNMODELLED = "unmodelled"  # either side has something that we cannot model
    TOO_LARGE = "too large"  # for a budget of ours
    NO_EVIDENCE = "no evidence"  # the runs showed nothing of some part of it
    UNPROVEN = "unproven"  # the output promises something that no run can bear out
    UNEXPLAINED = "unexplained"  # there is a mismatch, and we cannot tell whose fault it is


class Why(NamedTuple):
    reason: Reason
    text: str  # with `{}` where it quotes an instruction
    instruction: str = ""


def unexplained(text: str, instruction: str = "") -> Why:
    return Why(Reason.UNEXPLAINED, text, instruction)


def unproven(promise: str) -> Why:
    return Why(Reason.UNPROVEN, f"cannot judge the output's new {promise}")


class Basis(Enum):
    """On what an agreement rests, the firmest first."""

    PROVED = "proved"
    BOUNDED = "bounded"  # proved for the inputs on which no loop takes many turns
    SAMPLED = "sampled"


@dataclass(frozen=True)
class Agreement:
    basis: Basis
    judged: int  # inputs
    tried: int
    turns: int = 0  # of each loop, if it is bounded
    obstacle: str = ""  # to a proof
    missed_blocks: tuple[str, ...] = ()  # they were neither run nor shown to be dead
    has_solver_failed: bool = False  # which it may not another time


@dataclass(frozen=True)
class Counterexample:
    fault: str
    values: tuple[tuple[str, str], ...] = ()  # each input, then the expected and the actual value
    notes: tuple[str, ...] = ()  # on where it went wrong


@dataclass(frozen=True)
class Judgement:
    evidence: Agreement | Counterexample | Why
    is_cached: bool = field(default=False, compare=False)

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.evidence, Why):
            return Verdict.NOT_CHECKED
        return Verdict.AGREES if isinstance(self.evidence, Agreement) else Verdict.DIFFERS

    @property
    def reason(self) -> Reason | None:
        return self.evidence.reason if isinstance(self.evidence, Why) else None

    @property
    def basis(self) -> Basis | None:
        return self.evidence.basis if isinstance(self.evidence, Agreement) else None

    @property
    def is_repeatable(self) -> bool:
        return not (isinstance(self.evidence, Agreement) and self.evidence.has_solver_failed)

    @property
    def is_mismatch(self) -> bool:
        """Whether or not we can tell whose fault it is."""
        return self.verdict is Verdict.DIFFERS or self.reason is Reason.UNEXPLAINED

    def to_json(self) -> list[Any]:
        fields = self.evidence if isinstance(self.evidence, Why) else astuple(self.evidence)
        return [self.verdict.value, *(f.value if isinstance(f, Enum) else f for f in fields)]

    @staticmethod
    def from_cache(data: list[Any]) -> Judgement:
        verdict, first, second, third, *more = data
        evidence: Agreement | Counterexample | Why
        if verdict == Verdict.AGREES.value:
            turns, obstacle, blocks, _ = more
            evidence = Agreement(Basis(first), second, third, turns, obstacle, tuple(blocks))
        elif verdict == Verdict.DIFFERS.value:
            evidence = Counterexample(first, tuple(map(tuple, second)), tuple(third))
        else:
            evidence = Why(Reason(first), second, third)
        return Judgement(evidence, is_cached=True)


def differs(fault: str, *notes: str) -> Judgement:
    """For an output that is wrong whatever the input."""
    return Judgement(Counterexample(fault, notes=notes))


def not_checked(reason: Reason, text: str) -> Judgement:
    return Judgement(Why(reason, text))


def worst(judgements: Iterable[Judgement]) -> Judgement:
    """Of equals, the first."""
    order = Verdict.AGREES, Verdict.NOT_CHECKED, Verdict.DIFFERS
    bases = [*Basis, None]
    return max(
        judgements, key=lambda e: (order.index(e.verdict), e.is_mismatch, bases.index(e.basis))
    )


class NotChecked(Exception):
    """Ends the work on a cell, about which we cannot tell."""

    def __init__(
        self, text: str, instruction: str = "", reason: Reason = Reason.UNMODELLED
    ) -> None:
        self.why = Why(reason, text, instruction)


class InvalidOutput(Exception):
    """The input is valid, and what became of it is no code at all."""

    def __init__(self, judgement: Judgement) -> None:
        super().__init__(judgement)
        self.judgement = judgement


@dataclass(frozen=True)
class Trials:
    count: int = DEFAULT_COUNT
    seed: int = 0
    is_traced: bool = False  # a counterexample in assembly comes with its whole run
    is_capped: bool = False  # no more than `count`, even where all could be tried
    is_patient: bool = True  # loops that the usual budget cuts short get a larger one
    has_undef: bool = True  # an input may be; otherwise it can only be poison
    proof_budget: int = 1  # how many times its usual work the solver may do
