"""Global variables and their initialisers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from harness.backend.amdgpu.target import linkage
from harness.backend.amdgpu.target.unit import Unsupported
from harness.files import encode
from harness.ir.layout import AMDGPU
from harness.ir.symbols import Variable
from harness.ir.tokens import unquote
from harness.ir.types import ArrayType, StructType, VectorType
from harness.ir.values import Aggregate, Const, Undef, Value, Verbatim

_ONLY_FOR_THE_COMPILER = ("llvm.used", "llvm.compiler.used")
_BYTES_IN_A_LINE = 16


def variable_lines(name: str, variable: Variable) -> list[str]:
    keywords, space = variable.keywords, linkage.space_of(variable)
    if name in _ONLY_FOR_THE_COMPILER or space == linkage.LDS_SPACE:
        return []
    is_special = name.startswith("llvm.") or "thread_local" in keywords or space not in (0, 1, 4)
    if is_special or variable.kind in ("alias", "ifunc"):
        raise Unsupported("this kind of global")
    symbol = linkage.symbol_name(name, keywords)
    if variable.initializer is None or "available_externally" in keywords:
        return linkage.directives(symbol, keywords, is_defined=False)
    section, flags = (".rodata", "a") if variable.kind == "constant" else (".data", "aw")
    section = linkage.quoted(variable.section) if variable.section else section
    size = AMDGPU.allocation_size(variable.type)
    alignment = variable.align or AMDGPU.alignment(variable.type)
    return [
        f"\t.type\t{symbol},@object",
        f'\t.section\t{section},"{flags}",@progbits',
        *linkage.directives(symbol, keywords),
        f"\t.p2align\t{alignment.bit_length() - 1}, 0x0",
        f"{symbol}:",
        *_contents(dict(_bytes(variable.initializer, 0)), size),
        f"\t.size\t{symbol}, {size}",
    ]


def _bytes(value: Value, start: int) -> Iterator[tuple[int, int]]:
    """The offset and the value of each byte that is not padding or undefined."""
    type_ = value.type
    match value:
        case Undef() | Verbatim(text="zeroinitializer"):
            return
        case Const(bits):
            yield from enumerate(bits.to_bytes(AMDGPU.store_size(type_), "little"), start)
        case Verbatim(text=text) if text.startswith('c"'):
            yield from enumerate(encode(unquote(text[1:])), start)
        case Aggregate(elements) if isinstance(type_, StructType | ArrayType):
            for index, element in enumerate(elements):
                yield from _bytes(element, start + AMDGPU.member_offset(type_, index))
        case Aggregate(elements) if isinstance(type_, VectorType) and type_.scalar.bits % 8 == 0:
            for index, element in enumerate(elements):
                yield from _bytes(element, start + index * type_.scalar.bits // 8)
        case _:
            raise Unsupported(f"an initialiser of the type '{type_}' that is not plain data")


def _contents(data: dict[int, int], size: int) -> Iterator[str]:
    done = 0
    for line, _ in groupby(sorted(at // _BYTES_IN_A_LINE for at in data)):
        start = line * _BYTES_IN_A_LINE
        if start > done:
            yield f"\t.zero\t{start - done}"
        done = min(start + _BYTES_IN_A_LINE, size)
        yield f"\t.byte\t{', '.join(str(data.get(at, 0)) for at in range(start, done))}"
    if size > done:
        yield f"\t.zero\t{size - done}"
