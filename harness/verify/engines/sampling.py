"""Draws inputs: boundary values, the function's own constants, and random ones."""

from __future__ import annotations

from harness.ir import cfg
from harness.ir.values import Inst
from harness.verify.langref.rights import ACCESS
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import World
from harness.verify.runs import Runs
from harness.verify.verdicts import DEFAULT_COUNT, NotChecked, Reason

MAX_INSTRUCTIONS = 20_000
_REDRAW_STEPS = 6000  # of the source, after which we make do with the inputs that we have
_OVERLAP_STEPS = 100_000  # the same, for a round in which pointers overlap
_MAX_VALUES = 4_000_000  # instructions times inputs
_FEWEST_INPUTS, _EXTRA_SHARE, _REDRAWS = 64, 16, 3
_PATIENT_INPUTS, _PATIENCE = 48, 10  # for loops that the usual budget cuts short
_LARGE_ACCESS, _MEMORY_WEIGHT = 64, 16  # scalars; and what each costs, beside one in a register


class Sampling:
    def search(self, runs: Runs) -> None:
        case, functions, trials = runs.case, runs.case.functions, runs.trials
        size = max(sum(map(_weight, function)) for function in functions)
        if max(sum(1 for _ in function) for function in functions) > MAX_INSTRUCTIONS:
            cause = f"it has more than our budget of {MAX_INSTRUCTIONS:,} instructions"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        most = max(_MAX_VALUES * max(trials.count // DEFAULT_COUNT, 1) // size, _FEWEST_INPUTS)
        count, (usual, *extras) = min(trials.count, most), case.draws
        extras = [each for each in extras if trials.has_undef or each is not Draw.UNDEF]
        if trials.is_capped or cfg.has_loops(functions[0]):
            most = count  # so few inputs are not all tried, if each may take long

        def run(number: int, count: int, draw: Draw, patience: int = 1) -> World:
            limit = most if patience == 1 else count
            return runs.run(Sample(count, (trials.seed, number), draw, limit, patience))

        first = run(0, count, usual)
        for number in range(_REDRAWS if first.drawn else 0):
            if runs.judged < count / 2 and runs.steps < _REDRAW_STEPS:
                run(1 + number, count, Draw.TAME)
        for number, draw in enumerate(extras if first.drawn and runs.judged else (), 1 + _REDRAWS):
            if draw is not Draw.TAME:
                run(number, max(count // _EXTRA_SHARE, min(count, 48)), draw)
            elif not runs.coverage.has_followed_all(functions[0].blocks):
                run(number, count, draw)
        for number, draw in enumerate((Draw.TAME, usual), 1 + _REDRAWS + len(extras)):
            if trials.is_patient and runs.is_over_budget and (not runs.judged or runs.gap()):
                run(number, min(count, _PATIENT_INPUTS), draw, _PATIENCE)
        may_overlap = len(first.places.aliased) > 1 and runs.outside_uses & ACCESS == ACCESS
        if may_overlap and not trials.is_capped and runs.steps < _OVERLAP_STEPS:
            run(3 + _REDRAWS + len(extras), count, Draw.OVERLAPPING)


def _weight(inst: Inst) -> int:
    """How many values it takes, for one input. Small accesses leave room to try all inputs."""
    moved = (inst.operands[0] if inst.op == "store" else inst).type.scalars
    is_large = inst.op in ("load", "store") and moved > _LARGE_ACCESS
    return inst.type.scalars + _MEMORY_WEIGHT * moved * is_large
