"""Writes a `Module` as text that LLVM can parse. Making it canonical is left to LLVM."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from harness.ir import floats, ops
from harness.ir.types import F16, F64, I1, VOID, ArrayType, FloatType, PointerType, StructType
from harness.ir.values import (
    Aggregate,
    Call,
    Const,
    Function,
    Inst,
    Local,
    Module,
    Undef,
    Value,
    Verbatim,
)


def write_module(module: Module) -> str:
    return "".join(part if isinstance(part, str) else write_function(part) for part in module.parts)


def write_function(function: Function) -> str:
    writer = Writer(function)
    lines = [function.header]
    for block in function.blocks:
        lines.append(f"{writer.value(block)[1:]}:")
        for inst in block:
            lines += (f"    {writer.instruction(record)}" for record in inst.debug_records)
            lines.append(f"  {writer.instruction(inst)}")
    return "\n".join(lines) + "\n}\n"


def write_constant(value: Value) -> str:
    type_ = value.type
    match value:
        case Const(bits) if type_ is F16:
            return f"0xH{bits:04X}"
        case Const(bits) if isinstance(type_, FloatType):
            return f"0x{floats.convert(bits, type_, F64):016X}"
        case Const(bits) if type_ is I1:
            return "true" if bits else "false"
        case Const():
            return "null" if isinstance(type_, PointerType) else str(value.signed)
        case Undef():
            return "poison" if value.poison else "undef"
        case Aggregate(elements):
            text = ", ".join(f"{element.type} {write_constant(element)}" for element in elements)
            if isinstance(type_, StructType):
                return f"<{{ {text} }}>" if type_.packed else f"{{ {text} }}"
            return f"[{text}]" if isinstance(type_, ArrayType) else f"<{text}>"
    assert isinstance(value, Verbatim)
    return value.text


class Writer:
    """Writes the instructions of one function, numbering its unnamed locals afresh."""

    def __init__(self, function: Function) -> None:
        locals_: list[Local] = [*function.arguments]
        for block in function.blocks:
            locals_ += [block, *(inst for inst in block if inst.type is not VOID)]
        numbers = count()
        self._names = {local: f"%{local.name or next(numbers)}" for local in locals_}

    def value(self, value: Value) -> str:
        # Only a debug record can still refer to an instruction that is gone.
        while isinstance(value, Inst) and value.block is None:
            value = value.replacement or Undef(value.type)
        return self._names[value] if isinstance(value, Local) else write_constant(value)

    def instruction(self, inst: Inst) -> str:
        result = f"{self._names[inst]} = " if inst.type is not VOID else ""
        return result + (self._as_read(inst) if inst.text else self._as_built(inst)) + inst.metadata

    def _as_read(self, inst: Inst) -> str:
        pieces, position = [], 0
        for operand, (start, end) in zip(inst.operands, inst.spans):
            pieces += [inst.text[position:start], self.value(operand)]
            position = end
        return "".join(pieces) + inst.text[position:]

    def _as_built(self, inst: Inst) -> str:
        head = [inst.op, *sorted(inst.flags), inst.predicate]
        if inst.call:
            return _join(inst.call.tail, *head, self._call(inst, inst.call))
        if inst.op in ops.BINARY | ops.COMPARISONS:
            left, right = inst.operands
            return _join(*head, f"{self._typed([left])}, {self.value(right)}")
        names_result = inst.op not in ops.LISTED and inst.type is not VOID
        return _join(*head, self._typed(inst.operands), f"to {inst.type}" if names_result else "")

    def _typed(self, values: Sequence[Value]) -> str:
        return ", ".join(f"{value.type} {self.value(value)}" for value in values)

    def _call(self, inst: Inst, call: Call) -> str:
        attributes = call.argument_attributes or [""] * len(inst.operands)
        arguments = ", ".join(
            _join(value.type.text, attribute, self.value(value))
            for value, attribute in zip(inst.operands, attributes, strict=True)
        )
        callee = call.callee if call.callee.startswith("asm ") else f"@{call.callee}"
        signature = f"{inst.type} {callee}({arguments})"
        return _join(call.result_attributes, signature, call.function_attributes)


def _join(*words: str) -> str:
    return " ".join(filter(None, words))
