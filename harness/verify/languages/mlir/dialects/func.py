"""`func`. A value crosses a call in its parts."""

from __future__ import annotations

from collections.abc import Sequence

from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import memref, scf
from harness.verify.languages.mlir.emitter import Typed
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import MemRef, Operand, Scalar, Value

TABLE = Table("func")

TABLE.means("return")(scf.ends_a_region)


def result_type(types: Sequence[Scalar]) -> str:
    return (
        str(types[0])
        if len(types) == 1
        else f"{{{', '.join(map(str, types))}}}"
        if types
        else "void"
    )


def handed_over(b: Builder, texts: Sequence[str], values: Sequence[Value]) -> list[Typed]:
    """A stride that nothing steps by must not tell two memrefs apart."""

    def plain(value: MemRef, stated: Sequence[int | None]) -> MemRef:
        strides = [
            step if fixed is not None else b.select(b.is_below(1, size), b.index, step, 1)
            for size, step, fixed in zip(value.sizes, value.strides, stated)
        ]
        return value._replace(strides=strides or value.strides)

    pairs = zip(texts, values)
    return b.typed(
        texts,
        [
            plain(v, b.memref_type(t).strides or ()) if isinstance(v, MemRef) else v
            for t, v in pairs
        ],
    )


def received(b: Builder, texts: Sequence[str], parts: Sequence[Operand]) -> list[Value]:
    """From elsewhere. All the items of a memref exist, and no two are one."""
    values = b.assembled(texts, parts)
    for value in (each for each in values if isinstance(each, MemRef)):
        for step in (each for each in value.strides if isinstance(each, str) and each in parts):
            b.require(b.is_below(0, step, "slt"), "has a stride that is not positive")
        bundle = f'"dereferenceable"(ptr {value.base}, i64 {memref.extent(b, value)})'
        b.effect(f"call void @llvm.assume(i1 true) [{bundle}]", "has a memref whose memory is gone")
    return values


def leave(b: Builder, texts: Sequence[str], values: Sequence[Value]) -> None:
    parts = handed_over(b, texts, values)
    whole, value = result_type([type_ for type_, _ in parts]), "zeroinitializer"
    for number, (type_, part) in enumerate(parts if parts[1:] else ()):
        value = b.emit(f"insertvalue {whole} {value}, {type_} {part}, {number}")
    b.effect(f"ret {whole} {value if parts[1:] else parts[0][1] if parts else ''}")


@TABLE.means("call")
def _call(b: Builder, op: Operation) -> list[Value]:
    for name in ("arg_attrs", "res_attrs"):
        op.get(name)
    types, (callee, is_defined) = b.part_types(op.result_types), b.look_up(op["callee"])
    arguments = ", ".join(
        f"{t} {part}" for t, part in handed_over(b, op.operand_types, b.values(op))
    )
    text = f"call {(whole := result_type(types))} {callee}({arguments})"
    if not types:
        b.effect(text)
        return []
    result = b.emit(text)
    fields = (b.emit(f"extractvalue {whole} {result}, {number}") for number in range(len(types)))
    parts: list[Operand] = list(fields) if types[1:] else [result]
    return (
        b.assembled(op.result_types, parts) if is_defined else received(b, op.result_types, parts)
    )
