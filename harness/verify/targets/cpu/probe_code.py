"""Two functions of IR that show what LLVM does for a shape: a callee, and a caller.

Each stores what it has got. Only the side that reads a value can tell where that must be: the side
that writes it may leave copies elsewhere.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.ir.layout import DataLayout, align_up
from harness.ir.types import VOID, ArrayType, IntType, StructType, Type, integer, member
from harness.verify.model import scalars
from harness.verify.targets.cpu.architectures.row import Architecture
from harness.verify.targets.cpu.memory_map import FREE_ANSWERS, PROBED
from harness.verify.targets.cpu.shapes import Passed, Shape
from harness.verify.verdicts import NotChecked, Reason

CALLEE, CALLER, STUB = "harness.callee.", "harness.caller.", "harness.stub"
DECLARATIONS = f"declare hidden void @{STUB}()\n"
_MOST_BYTES = (FREE_ANSWERS - PROBED) // 8


class Stored(NamedTuple):
    """A scalar, and its position in bits from `PROBED`."""

    type: Type
    position: int


class Stores:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.size = 0

    def of(self, type_: Type, value: str) -> list[Stored]:
        found = []
        for path, inner in _members(type_, ""):
            own, name = value, f"%at{self.size}"
            if path:
                self.lines.append(f"{(own := name)} = extractvalue {type_} {value}{path}")
            step, stored = scalars.width(inner.scalar), inner
            if step % 8 or (step & step - 1 and inner.lanes > 1):
                step = max(1 << (step - 1).bit_length(), 8)
                stored = inner.with_scalar(integer(step))
                self.lines.append(f"{name}.wide = zext {inner} {own} to {stored}")
                own = f"{name}.wide"
            self.lines.append(
                f"store {stored} {own}, ptr inttoptr (i32 {PROBED + self.size} to ptr), align 16"
            )
            found += [Stored(inner.scalar, 8 * self.size + n * step) for n in range(inner.lanes)]
            self.size += align_up(inner.lanes * step // 8, 16)
        if self.size > _MOST_BYTES:
            cause = f"it passes more than our budget of {_MOST_BYTES:,} bytes"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        return found


def _members(type_: Type, path: str) -> Iterator[tuple[str, Type]]:
    if isinstance(type_, StructType | ArrayType):
        scalars.members(type_)  # which refuses too many
        for index in range(len(type_.fields) if isinstance(type_, StructType) else type_.length):
            yield from _members(member(type_, index), f"{path}, {index}")
    elif type_ is not VOID:
        yield path, type_


class ProbeCode:
    def __init__(self, shape: Shape, row: Architecture, layout: DataLayout) -> None:
        self.shape, self._row = shape, row
        self.result_size = layout.store_size(shape.result.type)
        self.of_callee, self.of_caller = Stores(), Stores()
        count = len(shape.parameters)
        self._named = (
            shape.named if row.passes_varargs_as_words and shape.named is not None else count
        )
        self.arguments = [self._received(n, each) for n, each in enumerate(shape.parameters)]
        self.results = self.of_caller.of(shape.result.type, "%result")

    def text(self, number: int) -> str:
        """The callee saves all that it must. It has a frame, so it pushes no more for alignment."""
        shape, result = self.shape, self.shape.result
        named, rest = shape.parameters[: self._named], ["..."] * (shape.named is not None)
        returned = f"{shape.convention} {result.attributes}"
        parameters = ", ".join([*(f"{each} %p{n}" for n, each in enumerate(named)), *rest])
        types = ", ".join([*(str(each.type) for each in named), *rest])
        arguments = ", ".join(f"{each} {_any(each)}" for each in named)
        is_void = result.type is VOID
        return "\n".join(
            [
                f"define {returned} {result.type} @{CALLEE}{number}({parameters})",
                f"nounwind {shape.attributes} {{",
                "%frame = alloca [8 x ptr]",
                "store volatile ptr null, ptr %frame",
                *["call void @llvm.va_start(ptr %frame)"] * (len(named) < len(shape.parameters)),
                *self.of_callee.lines,
                "call void @llvm.eh.unwind.init()",
                f"call void @{STUB}()",
                f"ret {result.type} {'' if is_void else 'zeroinitializer'}",
                "}",
                f"define void @{CALLER}{number}() nounwind {shape.attributes} {{",
                "%result =" * (not is_void),
                f"call {returned} {result.type} ({types}) @{STUB}({arguments})",
                *self.of_caller.lines,
                f"call void @{STUB}()",
                "unreachable",
                "}",
            ]
        )

    def _received(self, number: int, parameter: Passed) -> Sequence[Stored]:
        type_, name = parameter.type, f"%p{number}"
        if number < self._named:
            return self.of_callee.of(type_, name)
        word = self._row.word_bits
        if type_.scalar is not type_ or not 0 < type_.bits <= 2 * word:
            raise NotChecked(f"cannot model passing {type_} to a variadic function")
        words: IntType = integer(align_up(type_.bits, word))
        self.of_callee.lines.append(f"{name} = va_arg ptr %frame, {words}")
        return [self.of_callee.of(words, name)[0]._replace(type=type_)]


def _any(parameter: Passed) -> str:
    return "poison" if parameter.copied is None else f"inttoptr (i32 {PROBED} to ptr)"
