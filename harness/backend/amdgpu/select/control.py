"""Branches, phis and EXEC: the code that takes a wave along the way that `Divergence` found.

On each edge, EXEC has the lanes that come straight to the next stop, and every mask that lanes may
be waiting in has a value. A stop first adds its own mask to EXEC, and is skipped if that is empty.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from harness.backend.amdgpu.analysis.divergence import Stop, earliest
from harness.backend.amdgpu.machine.mir import MBlock, MInst, copies, copy, on_masks
from harness.backend.amdgpu.machine.opcodes import OPCODES
from harness.backend.amdgpu.machine.registers import Imm, Ref, Register
from harness.backend.amdgpu.select.integers import condition_name
from harness.backend.amdgpu.select.selector import Selector, Words, split
from harness.backend.rules import RuleSet
from harness.ir import cfg
from harness.ir.types import I1, I32, IntType
from harness.ir.values import Block, Inst, Value


class Control:
    def __init__(self, s: Selector) -> None:
        self.s, self.divergence, self.exec = s, s.divergence, s.exec
        stops = self.divergence.stops
        self.blocks: list[MBlock] = []
        self._bodies = {stop: MBlock("" if stop.ends_loop else stop.block.name) for stop in stops}
        self._gates = {stop: MBlock() for stop in stops[1:]}
        self._masks: dict[Stop, Ref] = {}
        self._phis: dict[Inst, Ref] = {}
        flow = self.divergence.flow
        on_every_way = set() if cfg.successors(flow.order[-1]) else flow.dominators(flow.order[-1])
        for stop in map(self.divergence.stop_of.__getitem__, on_every_way):
            self._bodies[stop].is_reached_once = not (stop.waiting or flow.loops[stop.block])

    def enter(self, stop: Stop) -> None:
        if stop in self._gates:
            self._start(self._gates[stop])
            others = stop.on_arrival - {stop}
            if stop in stop.on_arrival and stop.is_entered_with_lanes:
                self.on_masks("or", self.exec, self.exec, self.mask(stop))
            elif stop in stop.on_arrival:
                self.on_masks("mov", self.exec, self.mask(stop))
            skip = stop.skips_to
            self._clear({*stop.waiting, *(skip.on_arrival if skip else ())} - others)
            if skip:
                self._branch("s_cbranch_execz", self._gates[skip])
            self._branch("s_branch", self._bodies[stop])
        self._start(self._bodies[stop])
        if stop.ends_loop:
            header = self.divergence.stop_of[stop.block]
            self._clear(header.waiting - stop.waiting)
            self._branch("s_branch", self._bodies[header])

    def phi(self, node: Inst) -> Words:
        """Each predecessor writes the phi's own register, so no edge needs a block for that."""
        shared = self._register(node)
        result = Register(shared.register.bank, shared.size).whole
        self.s.code += copies(result, shared)
        return split(result)

    def leave(self, stop: Stop, branch: Inst) -> None:
        s, successors = self.s, cfg.successors(stop.block)
        targets = self.divergence.targets(stop.block)
        for successor in successors:
            self._feed_phis(stop.block, successor)
            self._bodies[stop].lane_successors.append(
                self._bodies[self.divergence.stop_of[successor]]
            )
        if len(targets) == 1:
            self._go(stop, *targets)
        elif self.divergence.is_divergent(branch):
            self._split(stop, branch.operands[0], *targets)
        else:
            if not branching.apply("uniform", branch, self, s.board):
                self.on_masks("and", self._fresh(), self.exec, self.condition(branch.operands[0]))
            edges = [MBlock(), MBlock()]
            self._branch("s_cbranch_scc1", edges[0])
            self._branch("s_branch", edges[1])
            for edge, target in sorted(zip(edges, targets), key=lambda pair: -pair[1].index):
                self._start(edge)
                self._go(stop, target)

    def mask(self, stop: Stop) -> Ref:
        """The lanes that wait for it."""
        return self._masks.setdefault(stop, Register("s", self.exec.size, is_variable=True).whole)

    def condition(self, value: Value) -> Ref | Imm:
        return self.s.gather(self.s.words(value))

    def on_masks(self, op: str, result: Ref, *sources: Ref | Imm) -> Ref:
        self.s.code.append(on_masks(op, result, *sources))
        return result

    def _go(self, stop: Stop, target: Stop) -> None:
        following = earliest({*stop.waiting, target})
        if following is not target:
            self._defer(stop, target, "mov", self.exec)
        self._jump(stop, following, [target])

    def _split(self, stop: Stop, condition: Value, if_true: Stop, if_false: Stop) -> None:
        following, mask = earliest({*stop.waiting, if_true, if_false}), self.condition(condition)
        ops = {if_true: "and", if_false: "andn2"}
        if not branching.apply("divergent", stop.block.end.previous, self, self.s.board):
            for target, op in ops.items():
                if target is not following:
                    self._defer(stop, target, op, self.exec, mask)
            if following in ops:
                self.on_masks(ops[following], self.exec, self.exec, mask)
        self._jump(stop, following, ops)

    def _defer(self, stop: Stop, target: Stop, op: str, *sources: Ref | Imm) -> None:
        mask = self.mask(target)
        if target not in stop.waiting:
            self.on_masks(op, mask, *sources)
        else:
            lanes = sources[0] if op == "mov" else self.on_masks(op, self._fresh(), *sources)
            self.on_masks("or", mask, mask, lanes)

    def _jump(self, stop: Stop, following: Stop, targets: Collection[Stop]) -> None:
        self._clear(following.on_arrival - stop.waiting - (set(targets) - {following}))
        if following.is_entered_with_lanes and following not in targets:
            self.on_masks("mov", self.exec, Imm(0))
        self._branch("s_branch", self._gates[following])

    def _clear(self, stops: set[Stop]) -> None:
        for stop in sorted(stops, key=lambda stop: stop.index):
            self.on_masks("mov", self.mask(stop), Imm(0))

    def _fresh(self) -> Ref:
        return Register("s", self.exec.size).whole

    def _start(self, block: MBlock) -> None:
        self.blocks.append(block)
        self.s.begin(block)

    def _branch(self, name: str, target: MBlock) -> None:
        self.s.code.append(MInst(OPCODES[name], detail=target))
        self.blocks[-1].successors.append(target)

    def _register(self, phi: Inst) -> Ref:
        # The scalar unit can do little with a float.
        is_scalar = isinstance(phi.type, IntType) and not self.divergence.is_divergent(phi)
        register = Register("s" if is_scalar else "v", self.s.size_of(phi.type), is_variable=True)
        return self._phis.setdefault(phi, register.whole)

    def _feed_phis(self, block: Block, successor: Block) -> None:
        for phi in _phis(successor):
            value = phi.operands[phi.operands.index(block) - 1]
            for place, word in zip(split(self._register(phi)), self.s.words(value)):
                assert isinstance(place, Ref)
                self.s.code += copies(place, word)


def _phis(block: Block) -> Iterator[Inst]:
    return (node for node in block if node.op == "phi")


def per_lane(node: Inst, s: Selector) -> Words:
    (x,) = node.operands
    if node.type is not I1:
        kept = Register("v", s.size_of(node.type)).whole
        s.code += (copy(kept.word(n), word) for n, word in enumerate(s.words(x)))
        return split(kept)
    # A mask is written for all lanes at once, so those that have left must be put back.
    kept = Register("s", s.exec.size, is_variable=True).whole
    others, own = (Register("s", kept.size).whole for _ in range(2))
    s.code.append(on_masks("andn2", others, kept, s.exec))
    s.code.append(on_masks("and", own, s.gather(s.words(x)), s.exec))
    s.code.append(on_masks("or", kept, others, own))
    return split(kept)


branching = RuleSet[Inst, Control, bool]("select")


@branching.on("uniform")
def scalar_branch(branch: Inst, control: Control) -> bool:
    """br (a < b) -> s_cmp and s_cbranch_scc, when both are in scalar registers."""
    match branch.operands[0]:
        case Inst("icmp", [a, b]) as comparison if a.type is I32 and control.s.is_scalar(a, b):
            control.s.emit(f"s_cmp_{condition_name(comparison)}", a, b)
            return True
    return False


@branching.on("divergent")
def branch_saves_exec(branch: Inst, control: Control) -> bool:
    """if (c) {...} -> s_and_saveexec, which has the lanes that take it wait at the join as well.

    That does no harm if they all go straight there.
    """
    assert branch.block
    divergence = control.divergence
    stop, (then, join) = divergence.stop_of[branch.block], divergence.targets(branch.block)
    is_next = then is earliest({*stop.waiting, then, join}) and not then.ends_loop
    if not is_next or join in stop.waiting or divergence.targets(then.block) != [join]:
        return False
    inst = on_masks("and_saveexec", control.mask(join), control.condition(branch.operands[0]))
    control.s.code.append(inst)
    return True
