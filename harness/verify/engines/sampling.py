"""Draws inputs, and runs both sides on all of them at once."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from harness.ir import cfg
from harness.verify.compare.differences import CHOICE
from harness.verify.compare.explain import counterexample
from harness.verify.compare.refinement import PLACEMENT, Evidence
from harness.verify.judge import Case
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import ATTEMPTS, BYTE, NARROW, Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.paths import Coverage
from harness.verify.model.world import World
from harness.verify.verdicts import (
    DEFAULT_COUNT,
    Agreement,
    Basis,
    Judgement,
    NotChecked,
    Reason,
    Trials,
    Why,
)

MAX_INSTRUCTIONS = 20_000
_REDRAW_STEPS = 6000  # of the source, after which we make do with the inputs that we have
_ENUMERATED_STEPS = 200  # of a source that we run for each value of a byte
_MAX_VALUES = 4_000_000  # instructions times inputs
_FEWEST_INPUTS, _EXTRA_SHARE, _REDRAWS = 64, 16, 3
_PATIENT_INPUTS, _PATIENCE = 48, 10  # for loops that the usual budget cuts short


class Sampling:
    def search(self, case: Case, trials: Trials) -> Judgement:
        return _Search(case, trials).run()


class _Search:
    def __init__(self, case: Case, trials: Trials) -> None:
        self.case, self.trials = case, trials
        self.evidence, self.coverage = Evidence(), Coverage()
        self.is_over_budget = self.has_returned = self.is_undefined_later = False
        self.tried = self.judged = self.steps = 0
        self.doubt: Why | None = None  # for which the verdict cannot be "agrees"
        self.obstacle = ""  # for which we abandoned inputs in the source

    def run(self) -> Judgement:
        for world in self._worlds():
            try:
                self._try(world)
            except Differs as fault:
                return Judgement(counterexample(fault, world.drawn, self.case.explain(fault)))
        if self.doubt:
            raise NotChecked(self.doubt.text, self.doubt.instruction, self.doubt.reason)
        if not self.judged and self.obstacle:
            cause = f"cannot follow the IR to its end on any input: {self.obstacle}"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)
        if not self.judged:
            cause = "there is no input on which the IR is defined"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)
        self.evidence.conclude()
        if gap := self._gap():
            cause = "cannot follow to its end any input that comes to '{}': " + self.obstacle
            raise NotChecked(cause, gap, Reason.NO_EVIDENCE)
        if self.is_undefined_later and self.coverage.has_come_to_a_return and not self.has_returned:
            cause = "there is no input on which the IR is defined until it returns"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)
        self.case.conclude(has_left_inputs=bool(self.obstacle))
        return Judgement(Agreement(Basis.SAMPLED, self.judged, self.tried))

    def _gap(self) -> str:
        if not self.obstacle:
            return ""
        own = (inst.text for inst in self.coverage.gaps())
        return next(own, "") or next(iter(self.case.gaps()), "")

    def _worlds(self) -> Iterator[World]:
        functions, trials = self.case.functions, self.trials
        size = max(sum(inst.type.scalars for inst in function) for function in functions)
        if max(sum(1 for _ in function) for function in functions) > MAX_INSTRUCTIONS:
            cause = f"it has more than our budget of {MAX_INSTRUCTIONS:,} instructions"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        most = max(_MAX_VALUES * max(trials.count // DEFAULT_COUNT, 1) // size, _FEWEST_INPUTS)
        count, (usual, *extras) = min(trials.count, most), self.case.draws
        if trials.is_capped or any(cfg.loop_nests(cfg.reverse_postorder(functions[0])).values()):
            most = count  # so few inputs are not all tried, if each may take long

        def world(number: int, count: int, draw: Draw, patience: int = 1) -> World:
            limit = most if patience == 1 else count
            return self.case.world(Sample(count, (trials.seed, number), draw, limit, patience))

        yield (first := world(0, count, usual))
        for number in range(_REDRAWS if first.drawn else 0):
            if self.judged < count / 2 and self.steps < _REDRAW_STEPS:
                yield world(1 + number, count, Draw.TAME)
        for number, draw in enumerate(extras if first.drawn and self.judged else (), 1 + _REDRAWS):
            if draw is not Draw.TAME:
                yield world(number, max(count // _EXTRA_SHARE, min(count, 48)), draw)
            elif not self.coverage.has_followed_all(functions[0].blocks):
                yield world(number, count, draw)
        for number, draw in enumerate((Draw.TAME, usual), 1 + _REDRAWS + len(extras)):
            if trials.is_patient and self.is_over_budget and (not self.judged or self._gap()):
                yield world(number, min(count, _PATIENT_INPUTS), draw, _PATIENCE)

    def _try(self, world: World) -> None:
        is_undef, live = world.inputs.kind is Draw.UNDEF, self.case.live(world)
        self.tried += int(live.sum())
        judged, left, unsure = self._explain(world, live, NARROW)
        if not is_undef and (left & unsure.get(CHOICE, np.False_)).any():
            _, left, _ = self._explain(world, left, BYTE)
        self.judged += int((judged & ~left).sum())
        # Of what undef allows we list only a part, so there a mismatch is to be expected.
        reasons = (why for why, inputs in unsure.items() if (inputs & left).any())
        reasons = (why for why in reasons if not (is_undef and why in (CHOICE, PLACEMENT)))
        self.doubt = self.doubt or next(reasons, None)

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
        self.is_over_budget |= source.paths.is_over_budget
        if (source.abandoned | source.paths.cut_short).any():
            self.obstacle = self.obstacle or source.obstacle
