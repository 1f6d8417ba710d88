"""One function that is being edited. Whether the result is valid is for LLVM's verifier to say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count

from harness.fuzz.module import Parts
from harness.ir import cfg, ops, types
from harness.ir.reader import read_module
from harness.ir.tokens import NAME
from harness.ir.types import VOID, FloatType, IntType, Type, VectorType
from harness.ir.values import Aggregate, Argument, Block, Const, Inst, Local, Value, Verbatim
from harness.ir.writer import write_function

_ATTRIBUTE = re.compile(r'"[^"]*"(?:="[^"]*")?|\w+\([^)]*\)|\S+')
_HAS_NO_EFFECT = ops.PURE | {"load", "alloca"}


class Draft:
    def __init__(self, text: str, parts: Parts) -> None:
        self.parts = parts
        (self.function,) = read_module(parts.types + text, layout=parts.layout).functions
        self._taken = set(re.findall(rf"%({NAME})", text))
        opening = re.match(rf"(.*?)(@{NAME})\(", self.function.header)
        assert opening
        self.head, self._name = opening[1], opening[2]  # the head ends with the result's type
        rest = self.function.header[opening.end() :]
        self.parameters: dict[Argument, str] = {}  # the type and the attributes of each
        for argument in self.function.arguments:
            found = re.match(rf"(.*?) %{re.escape(argument.name)}(?:, |(?=\)))", rest)
            assert found
            self.parameters[argument], rest = found[1], rest[found.end() :]
        self._ellipsis, _, rest = rest.partition(")")
        self.attributes: list[str] = _ATTRIBUTE.findall(rest.removesuffix("{"))

    def text(self) -> str:
        self.function.arguments = list(self.parameters)
        parameters = [f"{text} %{argument.name}" for argument, text in self.parameters.items()]
        listed = ", ".join(filter(None, [*parameters, self._ellipsis]))
        self.function.header = " ".join(
            [f"{self.head}{self._name}({listed})", *self.attributes, "{"]
        )
        return write_function(self.function)

    @property
    def instructions(self) -> list[Inst]:
        return list(self.function)

    @property
    def is_kernel(self) -> bool:
        return "amdgpu_kernel" in self.head

    @property
    def is_for_gpu(self) -> bool:
        return self.parts.is_for_gpu

    def fresh(self, stem: str) -> str:
        name = next(name for n in count() if (name := f"{stem}{n}") not in self._taken)
        self._taken.add(name)
        return name

    def argument(self, type_: Type) -> Argument:
        self.parameters[argument := Argument(type_, self.fresh("in"))] = type_.text
        return argument

    def add(self, before: Inst, type_: Type, template: str, *operands: Value) -> Inst:
        """Each `$` in the template stands for an operand, without its type."""
        inst = Inst(template.split()[0], type_)
        inst.name = "" if type_ is VOID else self.fresh("new")
        rewrite(inst, template, operands)
        inst.insert_before(before)
        return inst

    def split(self, first: Inst, stem: str) -> Block:
        """A new block for the instructions from this one on. The old one is left without an end."""
        old, new = first.block, Block(self.fresh(stem))
        assert old
        for following in cfg.successors(old):
            for phi in (inst for inst in following if inst.op == "phi"):
                phi.set_operands([new if each is old else each for each in phi.operands])
        moved = list(old)
        for inst in moved[moved.index(first) :]:
            inst.unlink()
            new.append(inst)
        self.function.blocks.insert(self.function.blocks.index(old) + 1, new)
        return new

    def available(self, inst: Inst, type_: Type) -> list[Local]:
        """Values that are certain to dominate the instruction."""
        own, entry = list(inst.block or ()), self.function.blocks[0]
        earlier = [*(() if inst.block is entry else entry), *own[: own.index(inst)]]
        return [value for value in (*self.parameters, *earlier) if value.type is type_]

    def drop_unused(self) -> None:
        for inst in reversed(self.instructions):
            if not inst.users and inst.op in _HAS_NO_EFFECT and "volatile" not in inst.flags:
                inst.erase()


def rewrite(inst: Inst, template: str, operands: Sequence[Value]) -> None:
    inst.text, inst.spans = template, [found.span() for found in re.finditer(r"\$", template)]
    inst.set_operands(list(operands))


def edit_head(inst: Inst, pattern: str, replacement: str) -> bool:
    """Changes the text ahead of the first operand: an opcode, a flag or a callee."""
    end = inst.spans[0][0] if inst.spans else len(inst.text)
    head = re.sub(pattern, replacement, inst.text[:end], count=1)
    is_changed, shift = head != inst.text[:end], len(head) - end
    inst.text = head + inst.text[end:]
    inst.spans = [(start + shift, stop + shift) for start, stop in inst.spans]
    return is_changed


def is_number(type_: Type) -> bool:
    """Whether it is an integer, a float, or a vector of either."""
    return isinstance(type_.scalar, IntType | FloatType)


def splat(type_: Type, element: Value) -> Value:
    return Aggregate(type_, (element,) * type_.lanes) if isinstance(type_, VectorType) else element


def zero(type_: Type) -> Value:
    if is_number(type_):
        return splat(type_, Const(type_.scalar, 0))
    return Verbatim(type_, "null" if isinstance(type_, types.PointerType) else "zeroinitializer")
