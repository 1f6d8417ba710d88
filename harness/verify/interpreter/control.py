"""Takes every input through the blocks of a function, each along its own path."""

from __future__ import annotations

from heapq import heappop, heappush

import numpy as np

from harness.ir import cfg, ops
from harness.ir.values import Block, Const, Inst, Value
from harness.verify.interpreter.floats import under_flags
from harness.verify.interpreter.state import Scalars, State
from harness.verify.model import scalars
from harness.verify.model.arrays import Mask, Numbers
from harness.verify.model.choices import Seen, either
from harness.verify.verdicts import NotChecked

MAX_VISITS = 320  # of one block, by one input
MAX_STEPS = 30_000  # scalar operations, over all the paths that the inputs take
OUTPUT_ALLOWANCE = 4  # times as many of each
_ACCESS_COST = 3
_STRAGGLER = 16  # visits; once the steps run short, we wait for nobody who has made more


def _cost(inst: Inst) -> int:
    """Roughly its time, for the budget."""
    elements = max(each.type.scalars for each in (inst, *inst.operands[:1]))
    return elements * (_ACCESS_COST if inst.op in ("load", "store", *ops.ATOMICS) else 1)


class Walk:
    """One call of the function in the state's environment."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.returned, self.results = state.nobody, list[Seen]()
        self._order = cfg.reverse_postorder(state.frame.environment.function)
        self._numbers = {block: number for number, block in enumerate(self._order)}
        self._nests = cfg.loop_nests(self._order)
        self._visits: dict[Block, Numbers] = {}
        self._waiting: dict[tuple[int, ...], tuple[Block, Mask]] = {}
        self._queue: list[tuple[int, ...]] = []

    def run(self) -> None:
        state = self.state
        self._wait(self._order[0], state.active, is_again=False)
        while self._queue:
            block, state.active = self._waiting.pop(heappop(self._queue))
            if self._nests[block]:
                self._count_visit(block)
            for inst in block:
                if not state.active.any():
                    break
                state.frame.inst, state.observer.behaviour.steps = (
                    inst,
                    state.observer.behaviour.steps + _cost(inst),
                )
                self._execute(inst)
        state.active = self.returned

    def _wait(self, block: Block, inputs: Mask, is_again: bool) -> None:
        """Paths meet before they go on: all finish a turn of a loop, and all leave it, together."""
        turn = tuple(self._numbers[header] for header in self._nests[block])
        key = (*turn, len(self._order) if is_again else self._numbers[block])
        if key in self._waiting:
            inputs = inputs | self._waiting[key][1]
        else:
            heappush(self._queue, key)
        self._waiting[key] = block, inputs

    def _count_visit(self, block: Block) -> None:
        state = self.state
        visits = self._visits[block] = self._visits.get(block, 0) + state.active
        allowance = OUTPUT_ALLOWANCE if state.observer.comparison else 1
        limit = MAX_VISITS * allowance
        if (
            state.observer.behaviour.steps > MAX_STEPS * allowance // 2
            and not state.observer.comparison
        ):
            limit = _STRAGGLER
        state.abandon(visits > limit, f"it runs a loop more than {limit} times")
        if state.observer.behaviour.steps > MAX_STEPS * allowance:
            state.abandon(state.active, f"it runs more than {MAX_STEPS * allowance:,} steps")

    def _execute(self, inst: Inst) -> None:
        state = self.state
        if inst.op in ("br", "switch"):
            self._branch(inst)
        elif inst.op == "ret":
            self._return([seen for each in inst.operands for seen in state.seen("result", each)])
        elif inst.op == "unreachable":
            state.undefined_for(state.active, "is reached")
        elif inst.op == "resume":
            state.unwinding = state.active
        elif inst.op != "phi":  # the branch has seen to that
            if inst.op not in state.platform.meanings:
                raise NotChecked("cannot model '{}'", inst.text)
            self._assign(inst, state.platform.meanings[inst.op](state, inst), state.active)
        if inst.op == "invoke":
            for target, inputs in zip(inst.operands[-2:], (state.active, state.unwinding)):
                self._enter(inst, target, inputs)
            state.unwinding = state.nobody
        elif state.unwinding is not state.nobody:
            state.observer.behaviour.unwound = state.observer.behaviour.unwound | state.unwinding
            state.unwinding = state.nobody

    def _assign(self, inst: Inst, new: Scalars, inputs: Mask) -> None:
        old = self.state.frame.values.get(inst, new)
        self.state.frame.values[inst] = [
            a if a is b else either(inputs, a, b) for a, b in zip(new, old)
        ]

    def _return(self, results: list[Seen]) -> None:
        active = self.state.active
        self.returned = self.returned | active
        self.results = [
            Seen(new.name, new.type, either(active, new.value, old.value), new.of)
            for new, old in zip(results, self.results or results)
        ]

    def _branch(self, inst: Inst) -> None:
        state = self.state
        if len(inst.operands) == 1:
            self._enter(inst, inst.operands[0], state.active)
            return
        condition, first, *rest = inst.operands
        bits = state.settle(condition).bits
        cases = [Const(condition.type, 0), *rest] if inst.op == "br" else rest
        remaining = state.active
        for case, target in zip(cases[::2], cases[1::2]):
            assert isinstance(case, Const)
            is_taken = remaining & np.equal(bits, case.bits)
            self._enter(inst, target, is_taken)
            remaining = remaining & ~is_taken
        self._enter(inst, first, remaining)

    def _enter(self, branch: Inst, target: Value, inputs: Mask) -> None:
        assert isinstance(target, Block) and branch.block
        if not inputs.any():
            return
        state, phis = self.state, [inst for inst in target if inst.op == "phi"]
        # All phis read before any of them writes.
        incoming = [state[phi.operands[phi.operands.index(branch.block) - 1]] for phi in phis]
        for phi, value in zip(phis, incoming):
            types = scalars.scalar_types(phi.type)
            self._assign(
                phi, [under_flags(state, phi, *pair) for pair in zip(types, value)], inputs
            )
        self._wait(target, inputs, is_again=self._numbers[target] <= self._numbers[branch.block])
