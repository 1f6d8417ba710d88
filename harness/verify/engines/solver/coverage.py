"""Finds inputs for the branches, cases and outcomes of comparisons that sampling never took."""

from __future__ import annotations

from harness.ir.values import Block
from harness.verify.encoding.calls import encode
from harness.verify.encoding.givens import Taint
from harness.verify.encoding.refinement import givens_for
from harness.verify.encoding.run import Machine, Run
from harness.verify.engines.solver import budget, witnesses
from harness.verify.model.paths import Outcome
from harness.verify.model.witness import Witness
from harness.verify.runs import Runs
from harness.verify.smt.solver import Solver
from harness.verify.smt.terms import all_of, any_of

_MOST_WITNESSES = 32
_SHARE = 5  # of the work that a proof may take


def extend(runs: Runs, machine: Machine) -> None:
    solver, sought = budget.solver_for(runs.trials, _SHARE), set[Outcome | Block]()
    for turns in budget.TURNS:
        if not runs.judged or runs.coverage.missed(runs.reached):
            found = list[Witness]()
            try:
                with budget.formulas(runs.trials):
                    if _search(runs, machine, solver, turns, sought, found):
                        return
            finally:
                for witness in found:
                    witnesses.replay(runs, witness)


def _search(
    runs: Runs,
    machine: Machine,
    solver: Solver,
    turns: int,
    sought: set[Outcome | Block],
    found: list[Witness],
) -> bool:
    """Gives whether it has followed all paths to their ends."""
    source, pair = runs.case.source, runs.case.pair
    run = Run(givens_for([source], pair.keys if pair else {}, Taint.NONE), False, machine, turns)
    run.is_lenient = True
    encode(run)
    is_defined = all_of(run.givens.assumptions) & ~any_of(run.undefined)
    missed = runs.coverage.missed(runs.reached)
    goals = {goal: any_of(run.outcomes[goal]) for goal in missed if goal not in sought}
    while goals and len(found) < _MOST_WITNESSES * runs.trials.proof_budget:
        formula = is_defined & ~run.beyond & any_of(goals.values())
        if not solver.can_hold(formula):
            is_whole = not solver.can_hold(is_defined & run.beyond)
            runs.coverage.dead.update(goals if is_whole else ())
            return is_whole
        own = witnesses.find(runs, [run], formula, solver, list(goals.values()))
        found.append(own.witness)
        sought.update(goal for goal, holds in goals.items() if own.model[holds])
        goals = {goal: holds for goal, holds in goals.items() if goal not in sought}
    return True
