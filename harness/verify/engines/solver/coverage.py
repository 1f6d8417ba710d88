"""Finds inputs for the branches, cases and outcomes of comparisons that sampling never took."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.ir.values import Block, Function
from harness.verify.encoding.entry import encode, givens_for
from harness.verify.encoding.givens import Taint
from harness.verify.encoding.run import Machine, Run
from harness.verify.engines.solver import budget, witnesses
from harness.verify.model.paths import Coverage, Outcome
from harness.verify.model.witness import Witness
from harness.verify.runs import Runs
from harness.verify.smt.terms import all_of, any_of

_MOST_WITNESSES = 32
_REPLAYED_STEPS = 10_000  # of the interpreter, over all witnesses
_SHARE = 5  # of the work that a proof may take


class Search:
    """In the source or, if that is IR, in the output."""

    def __init__(self, runs: Runs, machine: Machine, is_output: bool) -> None:
        self._runs, self._machine = runs, machine
        self._solver = budget.solver_for(runs.trials, _SHARE)
        self._sought: set[Outcome | Block] = set()
        self._last_step = runs.steps + _REPLAYED_STEPS * runs.trials.proof_budget
        self._is_over = False
        self._sides, self._keys = [runs.case.source], {}
        self._coverage: Coverage = runs.coverage
        self._functions: Sequence[Function] = runs.reached
        if pair := runs.case.pair:
            self._keys = dict(pair.keys)
        if pair and is_output:
            self._sides.append(pair.output)
            self._coverage, self._functions = pair.coverage, pair.reached

    def run(self) -> None:
        for turns in budget.TURNS:
            missed = self._coverage.missed(self._functions)
            if self._is_over or not (
                goals := [each for each in missed if each not in self._sought]
            ):
                return
            with budget.formulas(self._runs.trials):
                for witness in self._witnesses(goals, turns):
                    witnesses.replay(self._runs, witness)
                    if self._runs.steps > self._last_step:
                        return

    def _witnesses(self, wanted: list[Outcome | Block], turns: int) -> Iterator[Witness]:
        givens, solver = givens_for(self._sides, self._keys, Taint.NONE), self._solver
        sides = [Run(givens, bool(n), self._machine, turns) for n in range(len(self._sides))]
        for side in sides:
            side.is_lenient = True
            encode(side)
        source = sides[0]
        is_defined = all_of(givens.assumptions) & ~any_of(source.undefined)
        # Inputs that soon leave their loops come first. The interpreter may finish the others.
        is_wanted = is_defined if turns == budget.TURNS[-1] else is_defined & ~source.beyond
        goals = {goal: any_of(sides[-1].outcomes[goal]) for goal in wanted}
        for _ in range(_MOST_WITNESSES * self._runs.trials.proof_budget):
            formula = is_wanted & any_of(goals.values())
            if not solver.can_hold(formula):
                self._is_over = not solver.can_hold(
                    is_defined & any_of(each.beyond for each in sides)
                )
                self._coverage.dead.update(goals if self._is_over else ())
                return
            found = witnesses.find(self._runs, sides, formula, solver, list(goals.values()))
            self._sought.update(goal for goal, holds in goals.items() if found.model[holds])
            goals = {goal: holds for goal, holds in goals.items() if goal not in self._sought}
            yield found.witness
