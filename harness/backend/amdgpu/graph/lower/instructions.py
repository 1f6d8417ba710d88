"""Splits an IR instruction into nodes for its scalars."""

from __future__ import annotations

import re

from harness.backend.amdgpu.graph.lower import library, memory, resources
from harness.backend.amdgpu.graph.lower.arithmetic import LANEWISE, frexp, lower_lane
from harness.backend.amdgpu.graph.lower.inline_asm import lower_asm
from harness.backend.amdgpu.graph.lower.integers import INTEGER_OPS, lower_integer
from harness.backend.amdgpu.graph.lower.scalars import (
    Scalars,
    from_words,
    held_as,
    resize,
    scalar_types,
    to_words,
)
from harness.backend.amdgpu.graph.lower.signature import Signature
from harness.backend.amdgpu.graph.lower.variables import Variables
from harness.backend.amdgpu.graph.nodes import Graph, GraphBuilder
from harness.backend.amdgpu.target.unit import Unsupported
from harness.backend.intrinsics import image_intrinsic
from harness.ir import ops
from harness.ir.types import F16, F32, I1, I32, VOID, Type, member
from harness.ir.values import Aggregate, Const, Inst, Undef, Value, Verbatim

_OVERLOAD_SUFFIX = re.compile(r"((?<!interp)(?<!\.pk)(?<!pknorm)\.(v\d+)?(i|b?f|p)\d+|\.sl_\w+)+$")
_DISPATCH_ID = re.compile(r"llvm\.amdgcn\.(workitem|workgroup)\.id\.([xyz])")
_DISPATCH_INPUT = re.compile(
    r"llvm\.amdgcn\.((?:dispatch|queue|implicitarg|kernarg\.segment)\.ptr|dispatch\.id)"
)
_PACKING = re.compile(r"cvt\.(pkrtz|pk(norm)?\.[iu]16)")
# These only tell the compiler something.
_HINTS = re.compile(
    r"llvm\.(assume|donothing|sideeffect|experimental\.noalias\.scope\.decl|lifetime\.\w+)"
    r"|llvm\.amdgcn\.(sched\.barrier|sched\.group\.barrier|iglp\.opt|wave\.barrier|unreachable)"
)


class Lowering:
    def __init__(self, b: GraphBuilder, graph: Graph) -> None:
        self.b, self.module = b, b.unit.module
        self.signature, self.variables = Signature(b, graph), Variables(b)
        self.values = self.signature.arguments()

    def scalars(self, value: Value) -> Scalars:
        match value:
            case Const(bits):
                return [Const(held_as(value.type), bits)]
            case Undef():
                return [Undef(held_as(scalar)) for scalar in scalar_types(value.type)]
            case Aggregate(elements):
                return [scalar for element in elements for scalar in self.scalars(element)]
            case Verbatim(text="zeroinitializer"):
                return [Const(held_as(scalar), 0) for scalar in scalar_types(value.type)]
            case Verbatim(text=text) if text.startswith("@"):
                return [self.variables.address(text[1:])]
            case Verbatim(text=text):
                held_as(value.type.scalar)
                if not text.endswith(")"):
                    raise Unsupported(f"the constant '{text}'")
                return self.instruction(self.module.expression(text))
        return self.values[value]

    def instruction(self, inst: Inst) -> Scalars:
        b = self.b
        op = _OVERLOAD_SUFFIX.sub("", inst.callee) if inst.call else inst.op
        if inst.call and not op.startswith(("llvm.", "asm ")):
            op = library.intrinsic_for(inst, self.module)
        if not op:
            raise Unsupported("a call")
        if _HINTS.fullmatch(op):
            return []
        if (
            op in ("opaque", "alloca", *ops.ATOMICS - {"fence"})
            or inst.op == "invoke"
            or (inst.call and inst.call.bundles)
        ):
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
            case "llvm.frexp", [x]:
                pairs = [frexp(b, element, member(inst.type, 1).scalar) for element in x]
                return [scalar for own in zip(*pairs) for scalar in own]
            case "llvm.memcpy" | "llvm.memmove", [[target], [source], [size], _]:
                memory.copy(b, inst, target, source, size)
                return []
            case "fence", _:
                memory.fence(b, inst)
                return []
        if op in INTEGER_OPS:
            type_ = inst.operands[0].type
            elements = zip(*(_spread(x, type_.lanes) for x in operands))
            found = [lower_integer(b, op, type_.scalar, list(element)) for element in elements]
            return [scalar for own in zip(*found) for scalar in own]
        if op in LANEWISE:
            lanes = zip(*(_spread(x, inst.type.lanes) for x in operands))
            # High halves come first, so that a low one can then overwrite its operand's register.
            order = -1 if inst.type.scalar is F16 else 1
            return [lower_lane(b, op, inst, list(lane)) for lane in list(lanes)[::order]][::order]
        if op.startswith("asm "):
            return lower_asm(b, inst, operands)
        return self._target_intrinsic(op, resources.Call(b, inst, operands))

    def _target_intrinsic(self, op: str, call: resources.Call) -> Scalars:
        b, inst, operands = self.b, call.inst, call.operands
        if image := image_intrinsic(inst):
            return resources.image(call, image)
        if buffer := resources.BUFFER.fullmatch(op):
            return resources.buffer(call, buffer)
        if dispatch_id := _DISPATCH_ID.fullmatch(op):
            dimension = "xyz".index(dispatch_id[2])
            if dispatch_id[1] == "workitem":
                return [self.signature.workitem_id(dimension)]
            return [self.signature.workgroup_id(dimension)]
        if dispatch_input := _DISPATCH_INPUT.fullmatch(op):
            return [self.signature.dispatch_input(dispatch_input[1].replace(".", "_"))]
        match op.removeprefix("llvm.amdgcn."):
            case "interp.p1" | "interp.p2" if b.subtarget.interp and op == inst.callee:
                return [b.make(f"interp_{op[-2:]}", F32, [x for (x,) in operands])]
            case "exp" | "exp.compr" as name:
                return resources.export(call, is_packed=name == "exp.compr")
            case name if _PACKING.fullmatch(name):
                packed = b.make(name.replace(".", "_"), I32, [x for (x,) in operands])
                return from_words(b, inst.type, [packed])
            case "frexp.exp" if inst.operands[0].type is not F16 and inst.type is I32:
                return [b.make("frexp_exp_i32", I32, operands[0])]
            case "sffbh" if inst.type is I32:
                return [b.make("sffbh", I32, operands[0])]
            case "readfirstlane" if inst.type.scalar is not I1 and not inst.type.depth:
                return from_words(
                    b, inst.type, [b.make("readfirstlane", I32, [w]) for w in call.words(0)]
                )
            case "wavefrontsize":
                return [Const(I32, b.subtarget.wave_size)]
            case "s.barrier":
                b.make("barrier", VOID, [])
                return []
        raise Unsupported(f"'{inst.callee or op}'")

    def _extract(self, lanes: Scalars, index: Value, index_type: Type) -> Value:
        if isinstance(index, Const):
            number = Const.of_int(index_type, index.bits).bits
            return lanes[number] if number < len(lanes) else Undef(lanes[0].type)
        result, index = lanes[0], resize(self.b, index, index_type.bits, I32)
        for position, lane in enumerate(lanes[1:], 1):
            result = self.b.select(self.b.compare("eq", index, position), lane, result)
        return result

    def _insert(self, lanes: Scalars, new: Value, index: Value, index_type: Type) -> Scalars:
        if isinstance(index, Const):
            number = Const.of_int(index_type, index.bits).bits
            return [new if n == number else old for n, old in enumerate(lanes)]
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
