"""Walks an IR function. In the graph, a branch has two ways at most, and one block returns."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from harness.backend.amdgpu.analysis.flow import Flow
from harness.backend.amdgpu.graph.lower.instructions import Lowering
from harness.backend.amdgpu.graph.lower.scalars import Scalars, extend, held_as, scalar_types
from harness.backend.amdgpu.graph.nodes import Graph, GraphBuilder
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir import cfg
from harness.ir.types import I1, I32, VOID, Type
from harness.ir.values import Block, Inst, Undef, Value


def lower(b: GraphBuilder) -> Graph:
    return _Walk(b).graph


class _Walk:
    def __init__(self, b: GraphBuilder) -> None:
        function, order = b.unit.function, Flow(b.unit.function).order
        self.b, self.blocks = b, {block: Block(block.name) for block in order}
        header = f"define @{function.name} {{"
        self.graph = Graph(replace(function, header=header, arguments=[], blocks=[]))
        self._phis: dict[Inst, list[Inst]] = {}
        self._incoming: defaultdict[Inst | None, list[tuple[Scalars, Block]]] = defaultdict(list)
        has_exits = sum(not cfg.successors(block) for block in order) > 1
        self._exit = Block("exit") if has_exits else None
        b.position = self.blocks[order[0]].end
        self.lowering = Lowering(b, self.graph)
        for block in order:
            self._start(self.blocks[block])
            for inst in block:
                b.origin = inst
                try:
                    self._lower(inst, block)
                except Unsupported as refusal:
                    refusal.inst = inst
                    raise
        if self._exit:
            self._start(self._exit)
            nodes, results = self._make_phis(function.result_type)
            self._fill(nodes, self._incoming[None])
            self.lowering.signature.ret(results)
        for phi, nodes in self._phis.items():
            self._fill(nodes, self._incoming[phi])

    def _start(self, block: Block) -> None:
        self.graph.function.blocks.append(block)
        self.b.position = block.end

    def _lower(self, inst: Inst, block: Block) -> None:
        b, lowering = self.b, self.lowering
        if inst.op == "phi":
            self._phis[inst], lowering.values[inst] = self._make_phis(inst.type)
        elif inst.op in ("ret", "unreachable"):
            undefined: Scalars = [
                Undef(held_as(t)) for t in scalar_types(b.unit.function.result_type)
            ]
            results = lowering.scalars(inst.operands[0]) if inst.operands else undefined
            if self._exit:
                self._arrive(None, results)
                b.make("br", VOID, [self._exit])
            else:
                lowering.signature.ret(results)
        elif inst.op == "br":
            self._branch(
                block,
                lowering.scalars(inst.operands[0])[:1] if inst.operands[1:] else [],
                cfg.successors(block),
            )
        elif inst.op == "switch":
            self._switch(inst, block)
        else:
            lowering.values[inst] = lowering.instruction(inst)

    def _switch(self, inst: Inst, block: Block) -> None:
        """A chain of branches, one for each block that a case goes to."""
        b, (subject, default, *rest) = self.b, inst.operands

        def exact(value: Value) -> Value:
            return extend(b, self.lowering.scalars(value)[0], subject.type.bits, signed=False)

        cases: defaultdict[Value, Scalars] = defaultdict(list)
        for constant, target in zip(rest[::2], rest[1::2]):
            if target is not default:
                cases[target].append(constant)
        for target, constants in cases.items():
            condition, *others = (b.compare("eq", exact(subject), exact(c)) for c in constants)
            for other in others:
                condition = b.op("or", condition, other)
            assert isinstance(target, Block)
            self._feed(block, target)
            b.make("br", VOID, [condition, self.blocks[target], following := Block()])
            self._start(following)
        assert isinstance(default, Block)
        self._branch(block, [], [default])

    def _branch(self, block: Block, condition: Scalars, successors: list[Block]) -> None:
        distinct = list(dict.fromkeys(successors))
        for successor in distinct:
            self._feed(block, successor)
        targets = [self.blocks[successor] for successor in distinct]
        self.b.make("br", VOID, [*condition, *targets] if distinct[1:] else targets)

    def _feed(self, block: Block, successor: Block) -> None:
        for phi in successor:
            if phi.op != "phi":
                break
            self._arrive(phi, self.lowering.scalars(phi.operands[phi.operands.index(block) - 1]))

    def _arrive(self, phi: Inst | None, values: Scalars) -> None:
        """None stands for the result. A lane mask crosses an edge as a number in each lane."""
        words = [extend(self.b, x, 1, signed=False) if x.type is I1 else x for x in values]
        self._incoming[phi].append((words, self.graph.function.blocks[-1]))

    def _make_phis(self, type_: Type) -> tuple[list[Inst], Scalars]:
        held = [held_as(scalar) for scalar in scalar_types(type_)]
        nodes = [self.b.make("phi", I32 if each is I1 else each, []) for each in held]
        return nodes, [self.b.compare("ne", x, 0) if t is I1 else x for x, t in zip(nodes, held)]

    @staticmethod
    def _fill(nodes: list[Inst], incoming: list[tuple[Scalars, Block]]) -> None:
        for index, node in enumerate(nodes):
            node.set_operands([x for values, block in incoming for x in (values[index], block)])
