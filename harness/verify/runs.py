"""Runs both sides on the inputs that the engines propose, and concludes from all the runs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from harness.ir.values import Block, Function
from harness.verify.compare.differences import CHOICE
from harness.verify.compare.explain import counterexample
from harness.verify.compare.refinement import PLACEMENT, Comparison, Evidence
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among, reachable
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import ATTEMPTS, BYTE, NARROW, Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.paths import Coverage
from harness.verify.model.world import World
from harness.verify.verdicts import (
    Agreement,
    Basis,
    Counterexample,
    NotChecked,
    Reason,
    Trials,
    Why,
)

_ENUMERATED_STEPS = 200  # of a source that we run for each value of a byte


class Pair(NamedTuple):
    output: Environment
    keys: Mapping[tuple[int, str], str]  # by side and name, of the globals that have another name
    reached: Sequence[Function]  # the output, and the functions that it may call
    coverage: Coverage  # of those


class Case(Protocol):
    """A function and its compiled code, on that code's machine."""

    source: Environment
    functions: Sequence[Function]  # the source, and any other IR that lends its constants
    draws: Sequence[Draw]  # the first for all inputs, the others for a few more or a branch
    pair: Pair | None  # if the output is IR, and means the same whatever has run before it

    def check_interface(self) -> None:
        """Raises `Differs` or `NotChecked` for what needs no run to be seen."""

    def world(self, sample: Sample) -> World:
        """With the inputs, and all else that both sides start from."""

    def live(self, world: World) -> Mask:
        """The inputs that run at all."""

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State: ...

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        """Raises `Differs` at the first certain fault."""

    def explain(self, fault: Differs) -> Sequence[str]:
        """Where the last run went wrong."""

    def gaps(self) -> Iterable[str]:
        """The instructions of the output that only abandoned inputs would have come to."""

    def conclude(self, has_left_inputs: bool) -> None:
        """After runs without a fault. Raises `NotChecked` for what they cannot have shown."""


@dataclass
class Proof:
    """What an engine has shown of the inputs that were not run."""

    basis: Basis = Basis.SAMPLED
    turns: int = 0  # of each loop, if it is bounded
    obstacle: str = ""  # to a proof


class Refuted(Exception):
    def __init__(self, found: Counterexample) -> None:
        self.counterexample = found


class Runs:
    def __init__(self, case: Case, trials: Trials) -> None:
        self.case, self.trials = case, trials
        self.evidence, self.coverage, self.proof = Evidence(), Coverage(), Proof()
        self.is_over_budget = self.has_returned = self.is_undefined_later = False
        self.outside_uses, self.has_solver_failed = 0, False
        self.tried = self.judged = self.unexplained = self.steps = 0
        self.doubts: dict[Why, None] = {}  # for which the verdict cannot be "agrees"
        self.obstacle = ""  # for which we abandoned inputs in the source

    @cached_property
    def reached(self) -> list[Function]:
        """The source, and the functions that it may call."""
        module = self.case.source.module
        return functions_among(module, reachable(module, [self.case.source.function.name]))

    def run(self, sample: Sample) -> World:
        """Raises `Refuted` if the output is wrong on one of the inputs."""
        world = self.case.world(sample)
        try:
            self._try(world)
        except Differs as fault:
            raise Refuted(counterexample(fault, world.drawn, self.case.explain(fault))) from None
        return world

    def conclusion(self) -> Agreement:
        """Raises `NotChecked` for what the runs cannot have shown."""
        proof = self.proof
        if proof.basis is Basis.PROVED and CHOICE in self.doubts:
            del self.doubts[CHOICE]  # the source has the choice which we could not find
            self.judged += self.unexplained
        for doubt in self.doubts:
            raise NotChecked(doubt.text, doubt.instruction, doubt.reason)
        if not self.judged and self.obstacle:
            cause = f"cannot follow the IR to its end on any input: {self.obstacle}"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)
        if not self.judged:
            cause = "there is no input on which the IR is defined"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)
        self.evidence.conclude()
        if gap := self.gap():
            cause = "cannot follow to its end any input that comes to '{}': " + self.obstacle
            raise NotChecked(cause, gap, Reason.NO_EVIDENCE)
        if self.is_undefined_later and self.coverage.has_come_to_a_return and not self.has_returned:
            cause = "there is no input on which the IR is defined until it returns"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)
        self.case.conclude(has_left_inputs=bool(self.obstacle))
        missed = () if proof.basis is Basis.PROVED else self.coverage.missed(self.reached[:1])
        blocks = tuple(_label(each) for each in missed if isinstance(each, Block))
        return Agreement(
            proof.basis,
            self.judged,
            self.tried,
            proof.turns,
            proof.obstacle,
            blocks,
            self.has_solver_failed,
        )

    def gap(self) -> str:
        if not self.obstacle:
            return ""
        own = (inst.text for inst in self.coverage.gaps())
        return next(own, "") or next(iter(self.case.gaps()), "")

    def _try(self, world: World) -> None:
        is_undef, live = world.inputs.kind is Draw.UNDEF, self.case.live(world)
        self.tried += int(live.sum())
        judged, left, unsure = self._explain(world, live, NARROW)
        if not is_undef and (left & unsure.get(CHOICE, np.False_)).any():
            _, left, _ = self._explain(world, left, BYTE)
        self.judged += int((judged & ~left).sum())
        self.unexplained += int((judged & left).sum())
        # Of what undef allows we list only a part, so there a mismatch is to be expected.
        reasons = (why for why, inputs in unsure.items() if (inputs & left).any())
        reasons = (why for why in reasons if not (is_undef and why in (CHOICE, PLACEMENT)))
        self.doubts |= dict.fromkeys(reasons)

    def _explain(self, world: World, left: Mask, narrow: int) -> tuple[Mask, Mask, dict[Why, Mask]]:
        """Looks for choices of the source's that explain the output, until each input has some.

        Gives the inputs that are judged, those of them that have none, and why that may be.
        """
        most_spent, unsure, judged = np.zeros(world.count, np.uint64), dict[Why, Mask](), left
        is_undecided = left & False  # an earlier choice may have been the one, for all we know
        for attempt in range(max(ATTEMPTS, 1 << narrow) + 1):
            chooser = Chooser(world.inputs, attempt, most_spent, narrow)
            state = self.case.run_source(world, chooser, left)
            source, chooser = state.observer.behaviour, state.chooser
            self.steps += source.steps
            most_spent = np.maximum(most_spent, chooser.spent)
            if not attempt and narrow == NARROW:
                judged = source.judged
                self._note(source)
            source.is_open = source.is_open | is_undecided
            comparison = self.case.run_output(world, source, left)
            for why, inputs in comparison.unsure.items():
                is_undecided = is_undecided | inputs & (why != CHOICE)
            is_undecided = is_undecided | source.abandoned
            left = left & judged & ~(comparison.judged | source.undefined)
            unsure = unsure or comparison.unsure
            is_worth_more = left & chooser.has_more & (most_spent > 0)
            if narrow == BYTE:
                is_worth_more &= (most_spent <= BYTE) & (source.steps < _ENUMERATED_STEPS)
            if world.inputs.kind is Draw.UNDEF or not is_worth_more.any():
                break
        return judged, left, unsure

    def _note(self, source: Behaviour) -> None:
        self.evidence.add(source)
        self.coverage.add(source.paths, source.judged, source.abandoned)
        self.has_returned |= bool(source.returned.any())
        self.is_undefined_later |= source.paths.is_undefined_later
        self.outside_uses |= source.paths.outside_uses
        self.is_over_budget |= source.paths.is_over_budget
        if (source.abandoned | source.paths.cut_short).any():
            self.obstacle = self.obstacle or source.obstacle


def _label(block: Block) -> str:
    return f"%{block.name}" if block.name else f"the block that starts with '{block.end.next.text}'"
