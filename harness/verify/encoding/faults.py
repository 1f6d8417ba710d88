"""One way in which the output can go wrong, as a formula over the inputs and all choices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from harness.verify.encoding.formats import SolverFormat
from harness.verify.encoding.values import Scalar, passing
from harness.verify.smt.terms import FALSE, Term


class Aim(NamedTuple):
    """Two values that must be the same."""

    expected: Term
    actual: Term
    format: SolverFormat | None

    @property
    def without_undef(self) -> Aim:
        return self._replace(actual=Scalar(self.actual).without_undef.bits)


class Fault(NamedTuple):
    """It is one if it holds whatever the source chooses."""

    holds: Term
    aims: tuple[Aim, ...] = ()

    @property
    def uses(self) -> set[Term]:
        return {each for each in passing(self.holds.choices) if not each.detail.is_output}


def jointly(faults: Iterable[Fault]) -> list[Fault]:
    """For the parts of one value. The source must avoid with one choice all that depend on it."""
    found: list[Fault] = []
    for fault in (each for each in dict.fromkeys(faults) if each.holds is not FALSE):
        uses = fault.uses
        for other in [each for each in found if uses and not uses.isdisjoint(each.uses)]:
            found.remove(other)
            fault = Fault(other.holds | fault.holds, other.aims + fault.aims)
        found.append(fault)
    return found
