"""Proves that one function of IR refines another, or finds an input on which it does not."""

from __future__ import annotations

import os
from typing import NamedTuple

from harness.verify.encoding.entry import givens_for
from harness.verify.encoding.givens import Taint
from harness.verify.encoding.quantifiers import Quantifiers
from harness.verify.encoding.refinement import Refinement
from harness.verify.encoding.run import Machine
from harness.verify.encoding.sameness import is_unchanged
from harness.verify.engines.solver import budget, witnesses
from harness.verify.model.witness import Witness
from harness.verify.runs import Pair, Proof, Runs
from harness.verify.smt.solver import Solver
from harness.verify.smt.terms import FALSE, OutOfWork, any_of
from harness.verify.verdicts import Basis

# With this in the environment, a counterexample that must replay and does not is an error.
CHECKING = "HARNESS_CHECK_SOLVER"


class Suspicion(NamedTuple):
    witness: Witness
    doubt: str  # why the interpreter may not confirm it
    has_loops: bool


def prove(runs: Runs, pair: Pair, machine: Machine) -> None:
    if is_unchanged(runs.case.source, pair.output):
        runs.proof = Proof(Basis.PROVED)
        return
    solver = budget.solver_for(runs.trials)
    for turns in budget.TURNS:
        found = attempt(runs, pair, machine, solver, turns)
        if isinstance(found, Suspicion):
            runs.proof = Proof(obstacle=found.doubt or "a counterexample does not replay")
            witnesses.replay(runs, found.witness)  # which ends the search if the output is wrong
            if not (found.doubt or runs.doubts) and os.environ.get(CHECKING):
                raise AssertionError(f"@{runs.case.source.function.name} agrees on {found.witness}")
            if not found.has_loops:
                return
        else:
            runs.proof = found
            if found.basis is Basis.PROVED:
                return


def attempt(
    runs: Runs, pair: Pair, machine: Machine, solver: Solver, turns: int
) -> Proof | Suspicion:
    """Undef comes second, since it makes formulas harder and counterexamples stranger."""
    for taint in (Taint.POISON, Taint.UNDEF)[: 1 + runs.trials.has_undef]:
        with budget.formulas(runs.trials):
            givens = givens_for([runs.case.source, pair.output], pair.keys, taint)
            refinement = Refinement(givens, machine, turns)
            if suspicion := _suspicion(runs, refinement, solver):
                return suspicion
            if taint is Taint.POISON:
                proof = _extent(refinement, solver)
            elif proof.basis is Basis.PROVED and refinement.source.beyond is not FALSE:
                proof = _extent(refinement, solver)  # undef may keep a loop going
    return proof


def _suspicion(runs: Runs, refinement: Refinement, solver: Solver) -> Suspicion | None:
    """None if there is no counterexample."""
    givens, sides = refinement.givens, (refinement.source, refinement.output)
    quantifiers, doubts = Quantifiers(refinement), list[str]()
    formula = FALSE
    try:
        for harder in quantifiers.formulas():
            if not solver.can_hold(harder):
                return None
            formula = harder
    except OutOfWork as obstacle:
        if formula is FALSE:
            raise
        doubts.append(str(obstacle))
    found = witnesses.find(runs, sides, formula, solver)
    if givens.taint is Taint.UNDEF:
        doubts.append("it may be wrong for an input with undef bits")
    doubts += [f"the formulas leave out {what}" for what in givens.left_out]
    if givens.has_choices or quantifiers.ours or quantifiers.theirs or not found.is_plain:
        doubts.append("it may be wrong for choices that the interpreter only samples")
    has_loops = any(side.beyond is not FALSE for side in sides)
    return Suspicion(found.witness, next(iter(doubts), ""), has_loops)


def _extent(refinement: Refinement, solver: Solver) -> Proof:
    """Whether there is no counterexample among all inputs, among some, or among none at all."""
    source, bound = refinement.source, refinement.source.turns - 1
    is_defined = refinement.assumed & ~any_of(source.undefined)
    if not solver.can_hold(is_defined & ~source.beyond):
        return Proof(obstacle=f"it is not defined within {bound} iterations of each loop")
    if solver.can_hold(is_defined & source.beyond):
        return Proof(Basis.BOUNDED, bound)
    return Proof(Basis.PROVED)
