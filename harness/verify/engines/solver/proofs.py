"""Proves that one function of IR refines another, or finds an input on which it does not."""

from __future__ import annotations

import os
from typing import NamedTuple

from harness.verify.encoding.givens import Taint
from harness.verify.encoding.quantifiers import Quantifiers
from harness.verify.encoding.refinement import Refinement, givens_for
from harness.verify.encoding.run import Machine
from harness.verify.encoding.sameness import is_unchanged
from harness.verify.encoding.values import Freedom
from harness.verify.engines.solver import budget, witnesses
from harness.verify.model.witness import Witness
from harness.verify.runs import Pair, Runs
from harness.verify.smt.solver import Failed, Solver
from harness.verify.smt.terms import FALSE, Unsupported, any_of
from harness.verify.verdicts import Basis

_NOT_CONFIRMED = "the interpreter does not confirm a counterexample"


class _Suspicion(NamedTuple):
    witness: Witness
    is_certain: bool
    needs_more_turns: bool


def prove(runs: Runs, pair: Pair, machine: Machine) -> None:
    if is_unchanged(runs.case.source, pair.output):
        runs.proof.basis = Basis.PROVED
        return
    solver = budget.solver_for(runs.trials)
    for turns in budget.TURNS:
        attempt = _Attempt(runs, pair, machine, solver, turns)
        # Undef comes second, since it makes formulas harder and counterexamples stranger.
        if suspicion := attempt.suspicion(Taint.POISON) or attempt.suspicion(Taint.UNDEF):
            _replay(runs, suspicion)
            if not suspicion.needs_more_turns:
                return
        elif attempt.has_inputs:
            runs.proof.basis = Basis.BOUNDED if attempt.is_cut_short else Basis.PROVED
            runs.proof.turns, runs.proof.obstacle = turns * attempt.is_cut_short, ""
            if not attempt.is_cut_short:
                return
        else:
            runs.proof.obstacle = f"no input is defined within {turns} turns of each loop"


def _replay(runs: Runs, suspicion: _Suspicion) -> None:
    """It ends the search if the output is wrong."""
    runs.proof.basis, runs.proof.turns, runs.proof.obstacle = Basis.SAMPLED, 0, _NOT_CONFIRMED
    witnesses.replay(runs, suspicion.witness)
    if suspicion.is_certain and not runs.doubts and os.environ.get("HARNESS_CHECK_SOLVER"):
        raise AssertionError(
            f"{_NOT_CONFIRMED}: @{runs.case.source.function.name}, {suspicion.witness}"
        )


class _Attempt:
    def __init__(
        self, runs: Runs, pair: Pair, machine: Machine, solver: Solver, turns: int
    ) -> None:
        self._runs, self._pair, self._machine, self._solver, self._turns = (
            runs,
            pair,
            machine,
            solver,
            turns,
        )
        self.has_inputs = self.is_cut_short = False

    def suspicion(self, taint: Taint) -> _Suspicion | None:
        """None if there is no counterexample."""
        with budget.formulas(self._runs.trials):
            givens = givens_for([self._runs.case.source, self._pair.output], self._pair.keys, taint)
            refinement = Refinement(givens, self._machine, self._turns)
            found = self._counterexample(refinement)
            if not found and taint is Taint.POISON:
                self._measure(refinement)
            return found

    def _counterexample(self, refinement: Refinement) -> _Suspicion | None:
        sides, quantifiers = (refinement.source, refinement.output), Quantifiers(refinement)
        guessed = found = witnesses.find(self._runs, sides, quantifiers.guessed, self._solver)
        choices = [each.detail for each in (*quantifiers.ours, *quantifiers.theirs)]
        is_certain = refinement.givens.is_exact and all(
            c.freedom is Freedom.NAN and not c.is_lasting for c in choices
        )
        if guessed and quantifiers.ours:
            try:
                found = witnesses.find(self._runs, sides, quantifiers.exact, self._solver)
            except Failed:
                raise
            except Unsupported:
                is_certain = False
        has_loops = any(side.beyond is not FALSE for side in sides)
        return found and _Suspicion(
            found.witness, is_certain and found.is_plain and not choices, has_loops
        )

    def _measure(self, refinement: Refinement) -> None:
        """Whether the proof is about any input at all, and whether it is about all."""
        source, solver = refinement.source, self._solver
        is_defined = refinement.assumed & ~any_of(source.undefined)
        self.has_inputs = solver.can_hold(is_defined & ~source.beyond)
        self.is_cut_short = solver.can_hold(is_defined & source.beyond)
