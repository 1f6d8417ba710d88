"""Takes every input through the blocks of a function, each along its own path."""

from __future__ import annotations

import numpy as np

from harness.ir.values import Block, Const, Inst, Value
from harness.verify.environment import Environment
from harness.verify.interpreter import access, calls, floats, integers, sums, vectors
from harness.verify.interpreter.state import MEANINGS, Scalars, State, operation
from harness.verify.model import scalars
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, NotChecked, Seen
from harness.verify.model.choices import either
from harness.verify.model.inputs import Inputs
from harness.verify.model.memory import InitialMemory

_REGISTERED = (access, floats, integers, sums, vectors)
MAX_VISITS = 100  # of one block; inputs that loop for longer are abandoned


def interpret(environment: Environment, inputs: Inputs, initial: InitialMemory) -> Behaviour:
    return _Run(State(environment, inputs, initial)).finish()


class _Run:
    def __init__(self, state: State) -> None:
        self.state = state
        self.blocks = state.environment.function.blocks
        self.waiting: dict[Block, Mask] = {self.blocks[0]: state.active}

    def finish(self) -> Behaviour:
        state, visits = self.state, dict.fromkeys(self.blocks, 0)
        order = {block: number for number, block in enumerate(self.blocks)}
        while self.waiting:
            # Taking the earliest block first lets most paths meet again before they go on.
            block = min(self.waiting, key=order.__getitem__)
            state.active = self.waiting.pop(block)
            visits[block] += 1
            if visits[block] > MAX_VISITS:
                state.abandon(state.active)
            else:
                for inst in block:
                    self._execute(inst)
        return state.behaviour

    def _execute(self, inst: Inst) -> None:
        state = self.state
        if inst.op in ("br", "switch"):
            self._branch(inst)
        elif inst.op == "ret":
            self._return([seen for each in inst.operands for seen in state.seen("result", each)])
        elif inst.op == "unreachable":
            state.undefined_for(state.active)
        elif inst.op != "phi":  # the branch has seen to that
            meaning = MEANINGS.get(operation(inst)) or calls.meaning_of(inst)
            if not meaning:
                raise NotChecked(f"cannot model '{inst.text.splitlines()[0]}'")
            self._assign(inst, meaning(state, inst), state.active)

    def _assign(self, inst: Inst, new: Scalars, inputs: Mask) -> None:
        old = self.state.values.get(inst, new)
        self.state.values[inst] = [a if a is b else either(inputs, a, b) for a, b in zip(new, old)]

    def _return(self, results: list[Seen]) -> None:
        behaviour, active = self.state.behaviour, self.state.active
        behaviour.results = [
            Seen(new.name, new.type, either(active, new.value, old.value))
            for new, old in zip(results, behaviour.results or results)
        ]

    def _branch(self, inst: Inst) -> None:
        state, edges = self.state, list[tuple[Value, Mask]]()
        if len(inst.operands) == 1:
            edges.append((inst.operands[0], state.active))
        else:
            condition, first, *rest = inst.operands
            bits = state.settle(state[condition][0])
            cases = [Const(condition.type, 0), *rest] if inst.op == "br" else rest
            remaining = state.active
            for case, target in zip(cases[::2], cases[1::2]):
                is_taken = remaining & (bits == state[case][0].bits)
                edges.append((target, is_taken))
                remaining = remaining & ~is_taken
            edges.append((first, remaining))
        for target, inputs in edges:
            assert isinstance(target, Block) and inst.block
            if inputs.any():
                self._enter(inst.block, target, inputs)

    def _enter(self, source: Block, target: Block, inputs: Mask) -> None:
        state, phis = self.state, [inst for inst in target if inst.op == "phi"]
        # All phis read before any of them writes.
        incoming = [state[phi.operands[phi.operands.index(source) - 1]] for phi in phis]
        for phi, value in zip(phis, incoming):
            types = scalars.scalar_types(phi.type)
            flagged = [floats.under_flags(state, phi, *pair) for pair in zip(types, value)]
            self._assign(phi, flagged, inputs)
        self.waiting[target] = inputs | self.waiting.get(target, np.False_)
