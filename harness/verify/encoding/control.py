"""Follows every path through a function, and each loop for some turns."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from typing import NamedTuple

from harness.ir import cfg
from harness.ir.values import Block, Const, Inst, Value
from harness.verify.encoding.rounding import under_flags
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import SMALL, Scalars, pick
from harness.verify.model import scalars
from harness.verify.model.paths import decided_by, edge_case
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    Unsupported,
    any_of,
    either,
    equal,
    spend,
    unknown,
)

_MOST_FREE_TURNS = 300


class _Arrival(NamedTuple):
    """The state of the paths that have come to one place."""

    reach: Term
    events: Term
    values: dict[Value, Scalars]

    def joined_by(self, new: _Arrival) -> _Arrival:
        """A value that only one of them has cannot be used there."""
        spend(len(new.values))
        values = {
            key: own if own is old else [pick(new.reach, *pair) for pair in zip(own, old)]
            for key, own in new.values.items()
            if (old := self.values.get(key)) is not None
        }
        return _Arrival(self.reach | new.reach, either(new.reach, new.events, self.events), values)


class Walk:
    """One call of the function in the run's environment."""

    def __init__(self, run: Run, execute: Callable[[Run, Inst], Scalars]) -> None:
        self._run, self._execute = run, execute
        self._function = run.environment.function
        self._order = cfg.reverse_postorder(self._function)
        self._numbers = {block: number for number, block in enumerate(self._order)}
        self._nests = cfg.loop_nests(self._order)
        self._waiting: dict[tuple[int, ...], tuple[Block, _Arrival]] = {}
        self._queue: list[tuple[int, ...]] = []
        self._turns: dict[Block, list[Term]] = {}  # of each loop: who began them
        self._returned: _Arrival | None = None
        if cfg.is_irreducible(self._nests) and not run.is_lenient:  # its turns cannot be counted
            raise Unsupported("a loop with several entries")

    def results(self) -> Scalars | None:
        """Afterwards the run is on the paths that have returned. None if there are none."""
        run = self._run
        self._wait(self._order[0], _Arrival(run.reach, run.events, run.values), is_again=False)
        while self._queue:
            key = heappop(self._queue)
            block, (run.reach, run.events, run.values) = self._waiting.pop(key)
            if block in self._nests[block] and self._is_beyond(block, key[-1] == len(self._order)):
                run.beyond |= run.is_here
                run.end_path()
                continue
            run.outcomes[block].append(run.is_here)
            for run.inst in block:
                self._step(run.inst)
        if not self._returned:
            run.reach = FALSE
            return None
        run.reach, run.events, values = self._returned
        return values[self._order[0]]

    def _is_beyond(self, header: Block, is_again: bool) -> bool:
        """A turn that all paths take is free, so a loop with a constant count runs to its end."""
        turns = self._turns[header] = self._turns.get(header, []) if is_again else []
        turns.append(self._run.reach)
        spend(10)
        return len(set(map(id, turns))) > self._run.turns or len(turns) > _MOST_FREE_TURNS

    def _wait(self, block: Block, arrival: _Arrival, is_again: bool) -> None:
        """Paths meet before they go on: all finish a turn of a loop, and all leave it, together."""
        turn = tuple(self._numbers[header] for header in self._nests[block])
        key = (*turn, len(self._order) if is_again else self._numbers[block])
        if key in self._waiting:
            arrival = self._waiting[key][1].joined_by(arrival)
        else:
            heappush(self._queue, key)
        self._waiting[key] = block, arrival

    def _step(self, inst: Inst) -> None:
        run = self._run
        if inst.op in ("br", "switch"):
            self._branch(inst)
        elif inst.op == "ret":
            results = [scalar for each in inst.operands for scalar in run[each]]
            arrival = _Arrival(run.reach, run.events, {self._order[0]: results})
            self._returned = self._returned.joined_by(arrival) if self._returned else arrival
        elif inst.next.op == "end" and inst.op != "unreachable":
            self._leave_somehow(inst)
        elif inst.op == "unreachable":
            run.undefined_if(TRUE)
            run.end_path()
        elif inst.op != "phi":  # the branch has seen to that
            run.values[inst] = self._execute(run, inst)
            run.inst = inst
            self._note_outcomes(inst)

    def _note_outcomes(self, inst: Inst) -> None:
        run = self._run
        if truth := decided_by(inst):
            decisions = [(value, value.bits) for value in run[truth]]
        elif run.is_lenient and (pair := edge_case(inst)):
            decisions = [(a, equal(a.bits, b.bits)) for a, b in zip(run[pair[0]], run[pair[1]])]
        else:
            return
        for element, (value, holds) in enumerate(decisions):
            run.note_outcome(element, 0, ~value.poison & ~holds)
            run.note_outcome(element, 1, ~value.poison & holds)

    def _leave_somehow(self, inst: Inst) -> None:
        """An invoke or the like, for which only a lenient run has a result."""
        run = self._run
        run.values[inst] = self._execute(run, inst)
        assert inst.block
        way = unknown(f"way {run.is_output} {len(run.readings)}", SMALL)
        for number, target in enumerate(cfg.successors(inst.block)):
            self._enter(inst, target, equal(way, number))

    def _branch(self, inst: Inst) -> None:
        run = self._run
        if len(inst.operands) == 1:
            self._enter(inst, inst.operands[0], TRUE)
            return
        condition, first, *rest = inst.operands
        bits = run.settle(run[condition][0]).bits
        cases = [Const(condition.type, 0), *rest] if inst.op == "br" else rest
        taken = [equal(bits, run[case][0].bits) for case in cases[::2]]
        for way, pair in enumerate([*zip(cases[1::2], taken), (first, ~any_of(taken))]):
            run.note_outcome(0, way, pair[1])
            self._enter(inst, *pair)

    def _enter(self, branch: Inst, target: Value, condition: Term) -> None:
        assert isinstance(target, Block) and branch.block
        run = self._run
        if (reach := run.reach & condition) is FALSE:
            return
        values = dict(run.values)
        for phi in (inst for inst in target if inst.op == "phi"):
            incoming = run[phi.operands[phi.operands.index(branch.block) - 1]]
            pairs = zip(scalars.scalar_types(phi.type), incoming)
            values[phi] = [under_flags(run, phi, *pair) for pair in pairs]
        is_again = self._numbers[target] <= self._numbers[branch.block]
        self._wait(target, _Arrival(reach, run.events, values), is_again)
