"""Takes every input through the blocks of a function, each along its own path."""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import chain, takewhile

import numpy as np

from harness.ir import cfg, ops
from harness.ir.values import Block, Const, Inst, Value
from harness.verify.interpreter import exceptions
from harness.verify.interpreter.floats import under_flags
from harness.verify.interpreter.state import Scalars, State
from harness.verify.model import scalars
from harness.verify.model.arrays import Mask, Numbers
from harness.verify.model.choices import POISON, UNDEF, Seen, either
from harness.verify.model.paths import Outcome, decided_by, edge_case
from harness.verify.verdicts import NotChecked

MAX_VISITS = 320  # of a loop's header, by one input
# The same in a run with more patience: if the loop's count is constant, and if it is not.
MAX_COUNTED_VISITS, MAX_PATIENT_VISITS = 10_000, 1280
MAX_STEPS = 30_000  # scalar operations, over all the paths that the inputs take
_MAX_PATIENT_WORK = 60_000_000  # steps times inputs: whole work-groups are many, and fill memory
OUTPUT_ALLOWANCE = 4  # times as many of each
_DETERMINED = set("phi select icmp add sub mul and or xor shl lshr ashr zext sext trunc".split())
_ACCESS_COST = 3
_STRAGGLER = 16  # visits; once the steps run short, we wait for nobody who has made more


def _cost(inst: Inst) -> int:
    """Roughly its time, for the budget."""
    elements = max(each.type.scalars for each in (inst, *inst.operands[:1]))
    return elements * (_ACCESS_COST if inst.op in ("load", "store", *ops.ATOMICS) else 1)


def most_steps(state: State) -> int:
    allowance = OUTPUT_ALLOWANCE if state.observer.comparison else 1
    inputs = state.world.inputs
    affordable = max(_MAX_PATIENT_WORK // inputs.count, MAX_STEPS)
    return min(MAX_STEPS * inputs.patience, affordable) * allowance


class Walk:
    """One call of the function in the state's environment."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.returned, self.unwound, self.results = state.nobody, state.nobody, list[Seen]()
        self._order = cfg.reverse_postorder(state.frame.environment.function)
        self._numbers = {block: number for number, block in enumerate(self._order)}
        self._nests = cfg.loop_nests(self._order)
        self._visits: dict[Block, Numbers] = {}
        self._turns: dict[Block, list[Scalars]] = {}  # the phis of each header, at its last visit
        self._waiting: dict[tuple[int, ...], tuple[Block, Mask]] = {}
        self._queue: list[tuple[int, ...]] = []
        self._paths = state.observer.behaviour.paths
        self._exits: dict[Block, tuple[Block, Mask]] = {}  # where each leads, and who came by

    def run(self) -> None:
        state = self.state
        behaviour = state.observer.behaviour
        self._paths.take((None, self._order[0]), state.active)
        self._wait(self._order[0], state.active, is_again=False)
        while self._queue:
            block, state.active = self._waiting.pop(heappop(self._queue))
            state.frame.inst = block.end.next
            if block in self._nests[block]:
                self._count_visit(block)
            for inst in block:
                if not state.active.any():
                    break
                state.frame.inst = inst
                behaviour.steps += _cost(inst)
                self._execute(inst)
        for block, (target, inputs) in self._exits.items():
            if self._paths.is_counted[block] and (inputs := inputs & behaviour.abandoned).any():
                self._paths.take((block, target), inputs)  # as they were bound to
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

    def _count_visit(self, header: Block) -> None:
        state = self.state
        visits = self._visits[header] = self._visits.get(header, 0) + state.active
        limit, most = self._most_visits(header), most_steps(state)
        earlier, self._turns[header] = self._turns.get(header), self._phi_values(header)
        if earlier is not None and (is_over := state.active & (visits > limit)).any():
            state.spin(is_over & self._stands_still(header, earlier))
        state.run_out(visits > limit, f"it runs a loop more than {limit:,} times")
        if state.observer.behaviour.steps > most:
            state.run_out(state.active, f"it runs more than {most:,} steps")

    def _phi_values(self, header: Block) -> list[Scalars]:
        return [self.state[inst] for inst in takewhile(lambda inst: inst.op == "phi", header)]

    def _stands_still(self, header: Block, earlier: list[Scalars]) -> Mask:
        """Who will go round for ever, since each turn starts as the last did and learns nothing."""
        body = [block for block in self._order if header in self._nests[block]]
        learns = any(i.users and i.op not in _DETERMINED for block in body for i in block)
        has_other_entry = any(
            target in body and target is not header
            for block in self._order
            if block not in body
            for target in cfg.successors(block)
        )
        found = ~self.state.nobody & (not learns and not has_other_entry)
        for old, new in zip(chain(*earlier), chain(*self._phi_values(header))):
            found &= old.is_settled & new.is_settled & (old.first == new.first)
        return found

    def _most_visits(self, header: Block) -> int:
        state = self.state
        is_patient, steps = state.world.inputs.patience > 1, state.observer.behaviour.steps
        if state.observer.comparison:
            return OUTPUT_ALLOWANCE * (MAX_COUNTED_VISITS if is_patient else MAX_VISITS)
        if not is_patient:
            return _STRAGGLER if steps > most_steps(state) // 2 else MAX_VISITS
        exits = (block for block in self._exits if next(reversed(self._nests[block])) is header)
        if any(map(self._paths.is_counted.get, exits)):
            return MAX_COUNTED_VISITS
        return _STRAGGLER if steps > most_steps(state) // 4 else MAX_PATIENT_VISITS

    def _note_exit(self, branch: Inst) -> None:
        """A loop has a constant count if all inputs are always equally far from its end."""
        state, block, condition = self.state, branch.block, branch.operands[0]
        assert block
        header, is_counted = next(reversed(self._nests[block])), self._paths.is_counted
        exits = [each for each in cfg.successors(block) if header not in self._nests[each]]
        if not (exits and is_counted.get(block, True) and state.active.any()):
            return
        if isinstance(condition, Inst) and condition.op == "icmp":
            a, b = (state[each][0].first[state.active] for each in condition.operands)
            is_counted[block] = bool((a - b == (a - b)[0]).all())
            self._exits[block] = (
                exits[0],
                self._exits.get(block, (block, state.nobody))[1] | state.active,
            )

    def _execute(self, inst: Inst) -> None:
        state = self.state
        if inst.op in ("br", "switch"):
            self._branch(inst)
        elif inst.op == "ret":
            self._return([seen for each in inst.operands for seen in state.seen("result", each)])
        elif inst.op == "unreachable":
            state.undefined_for(state.active, "is reached")
        elif inst.op == "resume":
            exceptions.resume(state, inst)
        elif inst.op != "phi":  # the branch has seen to that
            if inst.op not in state.platform.meanings:
                raise NotChecked("cannot model '{}'", inst.text)
            self._assign(inst, state.platform.meanings[inst.op](state, inst), state.active)
            self._note_outcomes(inst)
        if inst.op == "invoke":
            for target, inputs in zip(inst.operands[-2:], (state.active, state.unwinding)):
                self._enter(inst, target, inputs)
            state.unwinding = state.nobody
        elif state.unwinding is not state.nobody:
            self.unwound = self.unwound | state.unwinding
            state.unwinding = state.nobody

    def _note_outcomes(self, inst: Inst) -> None:
        state = self.state
        if truth := decided_by(inst):
            decisions = [(value, value.first == 1) for value in state[truth]]
        elif pair := edge_case(inst):
            decisions = [(a, a.first == b.first) for a, b in zip(state[pair[0]], state[pair[1]])]
        else:
            return
        for element, (value, holds) in enumerate(decisions):
            inputs = state.active & (value.marks & (POISON | UNDEF) == 0)
            self._paths.decide(Outcome(inst, element, 0), inputs & ~holds)
            self._paths.decide(Outcome(inst, element, 1), inputs & holds)

    def _assign(self, inst: Inst, new: Scalars, inputs: Mask) -> None:
        old = self.state.frame.values.get(inst, new)
        self.state.frame.values[inst] = [
            a if a is b else self.state.frame.merged(inputs, a, b) for a, b in zip(new, old)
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
        if inst.op == "br" and inst.block and self._nests[inst.block]:
            self._note_exit(inst)
        cases = [Const(condition.type, 0), *rest] if inst.op == "br" else rest
        remaining = state.active
        for way, (case, target) in enumerate(zip(cases[::2], cases[1::2])):
            assert isinstance(case, Const)
            is_taken = remaining & np.equal(bits, case.bits)
            self._paths.decide(Outcome(inst, 0, way), is_taken)
            self._enter(inst, target, is_taken)
            remaining = remaining & ~is_taken
        self._paths.decide(Outcome(inst, 0, len(cases) // 2), remaining)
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
        is_again = self._numbers[target] <= self._numbers[branch.block]
        if target in self._visits and not is_again and state.world.inputs.patience > 1:
            self._visits[target] = self._visits[target] * ~inputs  # an inner loop starts anew
        self._paths.take((branch.block, target), inputs)
        self._wait(target, inputs, is_again)
