"""The solver as an engine. Whatever it proposes, the interpreter runs."""

from __future__ import annotations

from collections.abc import Callable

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
        machine, pair = self._machine(runs.case.source), runs.case.pair
        try:
            if pair:
                proofs.prove(runs, pair, machine)
        except Obstacle as obstacle:
            runs.proof.obstacle = str(obstacle)
            runs.has_solver_failed = isinstance(obstacle, Failed)
        if runs.proof.basis is Basis.PROVED and runs.judged:
            return
        for is_output in (False, True) if pair else (False,):
            try:
                if not runs.has_solver_failed:
                    coverage.Search(runs, machine, is_output).run()
            except Obstacle as obstacle:
                runs.has_solver_failed = isinstance(obstacle, Failed)
