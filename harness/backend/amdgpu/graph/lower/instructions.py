"""Walks an IR function, and splits each instruction into nodes for its scalars."""

from __future__ import annotations

import re
from dataclasses import replace

from harness.backend.amdgpu.graph.lower import memory
from harness.backend.amdgpu.graph.lower.arithmetic import LANEWISE, lower_lane
from harness.backend.amdgpu.graph.lower.inline_asm import lower_asm
from harness.backend.amdgpu.graph.lower.scalars import (
    Scalars,
    constant_scalars,
    from_words,
    held_as,
    resize,
    scalar_types,
    to_words,
)
from harness.backend.amdgpu.graph.lower.signature import Signature
from harness.backend.amdgpu.graph.nodes import Graph, GraphBuilder
from harness.backend.amdgpu.target.unit import Unit, Unsupported
from harness.ir import ops
from harness.ir.types import F16, F32, I32, Type, member
from harness.ir.values import Block, Const, Constant, Inst, Undef, Value

_OVERLOAD_SUFFIX = re.compile(r"(\.(v\d+)?(i|b?f)\d+)+$")
_DISPATCH_ID = re.compile(r"llvm\.amdgcn\.(workitem|workgroup)\.id\.([xyz])")


def lower(unit: Unit) -> Graph:
    header = f"define @{unit.function.name} {{"
    graph = Graph(replace(unit.function, header=header, arguments=[], blocks=[Block("entry")]))
    lowering = _Lowering(unit, graph)
    # Blocks after the first can only be reached by an instruction that is refused.
    for inst in unit.function.blocks[0]:
        try:
            lowering.values[inst] = lowering.instruction(inst)
        except Unsupported as refusal:
            refusal.inst = inst
            raise
    return graph


class _Lowering:
    def __init__(self, unit: Unit, graph: Graph) -> None:
        self.b = GraphBuilder(unit)
        self.b.position = graph.block.end
        self.signature = Signature(self.b, graph)
        self.values = self.signature.arguments()
        self.b.position = graph.block.end

    def scalars(self, value: Value) -> Scalars:
        return constant_scalars(value) if isinstance(value, Constant) else self.values[value]

    def instruction(self, inst: Inst) -> Scalars:
        b = self.b
        op = _OVERLOAD_SUFFIX.sub("", inst.callee) if inst.call else inst.op
        if inst.call and not op.startswith(("llvm.", "asm ")):
            raise Unsupported("a call")
        if op in ("br", "switch"):
            raise Unsupported("a branch")
        if op in ("opaque", "alloca", *ops.ATOMICS) or (inst.call and inst.call.bundles):
            raise Unsupported("this instruction")
        for scalar in scalar_types(inst.type):
            held_as(scalar)
        operands = [self.scalars(operand) for operand in inst.operands]

        match op, operands:
            case "bitcast", [x]:
                return from_words(b, inst.type, to_words(b, inst.operands[0].type, x))
            case "select", [condition, x, y]:
                return list(map(b.select, _spread(condition, len(x)), x, y))
            case "extractelement", [x, [index]]:
                return [self._extract(x, index, inst.operands[1].type)]
            case "insertelement", [x, [new], [index]]:
                return self._insert(x, new, index, inst.operands[2].type)
            case "shufflevector", [x, y, mask]:
                return [(x + y)[n.bits] if isinstance(n, Const) else Undef(x[0].type) for n in mask]
            case "extractvalue", [x]:
                return x[_member_slice(inst)]
            case "insertvalue", [x, new]:
                span = _member_slice(inst)
                return x[: span.start] + new + x[span.stop :]
            case "getelementptr", _:
                lanes = zip(*(_spread(x, inst.type.lanes) for x in operands))
                return [memory.element_address(b, inst, base, rest) for base, *rest in lanes]
            case "load", [[address]]:
                return memory.load(b, inst, address)
            case "store", [x, [address]]:
                memory.store(b, inst, x, address)
                return []
            case "ret", _:
                self.signature.ret(operands[0] if operands else [])
                return []
            case "llvm.amdgcn.interp.p1" | "llvm.amdgcn.interp.p2", _ if b.subtarget.interp:
                return [b.make(f"interp_{op[-2:]}", F32, [x for (x,) in operands])]
        if op in LANEWISE:
            lanes = zip(*(_spread(x, inst.type.lanes) for x in operands))
            # High halves come first, so that a low one can then overwrite its operand's register.
            order = -1 if inst.type.scalar is F16 else 1
            return [lower_lane(b, op, inst, list(lane)) for lane in list(lanes)[::order]][::order]
        if op.startswith("asm "):
            return lower_asm(b, inst, operands)
        if dispatch_id := _DISPATCH_ID.fullmatch(op):
            dimension = "xyz".index(dispatch_id[2])
            if dispatch_id[1] == "workitem":
                return [self.signature.workitem_id(dimension)]
            return [self.signature.workgroup_id(dimension)]
        raise Unsupported(f"'{op}'")

    def _extract(self, lanes: Scalars, index: Value, index_type: Type) -> Value:
        if isinstance(index, Const):
            return lanes[index.bits] if index.bits < len(lanes) else Undef(lanes[0].type)
        result, index = lanes[0], resize(self.b, index, index_type.bits, I32)
        for position, lane in enumerate(lanes[1:], 1):
            result = self.b.select(self.b.compare("eq", index, position), lane, result)
        return result

    def _insert(self, lanes: Scalars, new: Value, index: Value, index_type: Type) -> Scalars:
        if isinstance(index, Const):
            return [new if n == index.bits else old for n, old in enumerate(lanes)]
        b, index = self.b, resize(self.b, index, index_type.bits, I32)
        return [b.select(b.compare("eq", index, n), new, old) for n, old in enumerate(lanes)]


def _spread(scalars: Scalars, count: int) -> Scalars:
    """A scalar operand of a vector operation applies to every lane."""
    return scalars * count if len(scalars) == 1 else scalars


def _member_slice(inst: Inst) -> slice:
    start, type_ = 0, inst.operands[0].type
    for index in inst.indices:
        start += sum(len(scalar_types(member(type_, n))) for n in range(index))
        type_ = member(type_, index)
    return slice(start, start + len(scalar_types(type_)))
