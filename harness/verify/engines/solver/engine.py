"""The solver as an engine. Whatever it proposes, the interpreter runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.verify.encoding.run import Machine
from harness.verify.engines.solver import coverage, proofs
from harness.verify.langref.environment import Environment
from harness.verify.runs import Runs
from harness.verify.smt.solver import Failed
from harness.verify.smt.terms import Obstacle
from harness.verify.verdicts import Basis


class SolverEngine:
    def __init__(self, machine: Callable[[Environment], Machine]) -> None:
        self._machine = machine

    def search(self, runs: Runs) -> None:
        if not runs.trials.proof_budget:
            return
        machine = self._machine(runs.case.source)
        if pair := runs.case.pair:
            with _as_far_as_possible(runs):
                proofs.prove(runs, pair, machine)
        if runs.proof.basis is not Basis.PROVED or not runs.judged:
            obstacle = runs.proof.obstacle
            with _as_far_as_possible(runs):
                coverage.extend(runs, machine)
            runs.proof.obstacle = obstacle


@contextmanager
def _as_far_as_possible(runs: Runs) -> Iterator[None]:
    try:
        yield
    except Obstacle as obstacle:
        runs.proof.obstacle = str(obstacle)
        runs.proof.has_failed |= isinstance(obstacle, Failed)
