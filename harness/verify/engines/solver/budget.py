"""How much the solver may do for one cell. Nothing here depends on a clock."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from harness.verify.smt.rules import SIMPLIFICATIONS
from harness.verify.smt.solver import Solver
from harness.verify.smt.terms import OutOfWork, Unsupported, workspace
from harness.verify.verdicts import NotChecked, Trials

TURNS = (2, 9)  # visits of a loop's header, of which the last may only leave; one after the other
_STEPS, _WORK = 150_000, 100_000  # in making the formulas, and in solving them


def solver_for(trials: Trials, share: int = 1) -> Solver:
    return Solver(_WORK * trials.proof_budget // share)


@contextmanager
def formulas(trials: Trials) -> Iterator[None]:
    with workspace(_STEPS * trials.proof_budget, SIMPLIFICATIONS):
        try:
            yield
        except NotChecked as obstacle:  # about a type
            raise Unsupported(obstacle.why.text.removeprefix("cannot model ")) from None
        except RecursionError:
            raise OutOfWork from None
