"""Values: constants, arguments, instructions, and the blocks and functions that hold them.

Arguments, instructions and blocks know their users. Constants are shared and do not.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harness.ir import floats
from harness.ir.types import LABEL, VOID, Type, VectorType


class Value:
    type: Type


class Constant(Value):
    """Equal constants compare equal."""


@dataclass(frozen=True)
class Const(Constant):
    """A scalar integer, float or null pointer, as its unsigned bit pattern."""

    __match_args__ = ("bits",)
    type: Type
    bits: int

    @staticmethod
    def of_int(type_: Type, number: int) -> Const:
        return Const(type_, number & (1 << type_.bits) - 1)

    @staticmethod
    def of_float(type_: Type, number: float) -> Const:
        return Const(type_, floats.from_number(number, type_))

    @property
    def signed(self) -> int:
        return self.bits - (self.bits >> (self.type.bits - 1) << self.type.bits)

    @property
    def number(self) -> float:
        return floats.to_number(self.bits, self.type)


@dataclass(frozen=True)
class Undef(Constant):
    """`undef` or, stronger still, `poison`."""

    type: Type
    poison: bool = True


@dataclass(frozen=True)
class Aggregate(Constant):
    """A constant vector, struct or array."""

    __match_args__ = ("elements",)
    type: Type
    elements: tuple[Value, ...]


@dataclass(frozen=True)
class Verbatim(Constant):
    """A constant that we only carry along: a global, an expression, a zeroed struct."""

    type: Type
    text: str


def lanes_of(value: Value) -> Sequence[Value] | None:
    """The lanes of a constant vector, or the constant scalar alone."""
    if isinstance(value, Aggregate) and isinstance(value.type, VectorType):
        return value.elements
    if isinstance(value, Undef):
        return [Undef(value.type.scalar, value.poison)] * value.type.lanes
    return [value] if isinstance(value, Const) else None


class Local(Value):
    """A value that belongs to a function. Its name is empty if LLVM numbers it."""

    def __init__(self, type_: Type, name: str = "") -> None:
        self.type = type_
        self.name = name
        self.users: dict[Inst, int] = {}  # how many operands of each user this is

    @property
    def has_one_use(self) -> bool:
        return len(self.users) == 1 and sum(self.users.values()) == 1

    def replace_uses_with(self, replacement: Value) -> None:
        for user in list(self.users):
            user.set_operands([replacement if used is self else used for used in user.operands])


class Argument(Local):
    attributes: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Call:
    """What a call says besides its arguments."""

    # A global's name without the `@`, or the text of an inline `asm`. If it is empty, the first
    # operand is the callee.
    callee: str
    tail: str = ""
    result_attributes: str = ""  # with the calling convention
    argument_attributes: tuple[str, ...] = ()
    function_attributes: str = ""
    bundles: tuple[tuple[str, int], ...] = ()  # each tag, and how many operands follow for it
    named: int | None = None  # how many parameters a variadic callee declares


class Inst(Local):
    """An instruction, matched as `Inst("fadd", [x, y])`.

    One that the reader has no grammar for has the op "opaque", and as its operands the locals
    that it mentions.
    """

    __match_args__ = ("op", "operands")

    predicate = ""  # of icmp and fcmp, and the operation of atomicrmw
    align = 0  # of alloca and of accesses
    ordering = ""  # of atomic accesses and fences, with the scope
    source_type: Type = VOID  # what a getelementptr steps over, or an alloca holds
    indices: tuple[int, ...] = ()  # of extractvalue and insertvalue
    call: Call | None = None
    metadata = ""  # the attachments as text, from their leading comma on
    debug_records: tuple[Inst, ...] = ()  # these precede it, and do not count as users

    # What was read: the text after `=`, and the span of each operand in it.
    text = ""
    spans: Sequence[tuple[int, int]] = ()

    block: Block | None = None
    replacement: Value | None = None  # what took its place, for debug records to follow
    previous: Inst
    next: Inst

    def __init__(
        self,
        op: str,
        type_: Type,
        operands: Sequence[Value] = (),
        flags: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(type_)
        self.op = op
        self.flags = flags
        self.operands: Sequence[Value] = ()
        self.set_operands(operands)

    @property
    def callee(self) -> str:
        return self.call.callee if self.call else ""

    @property
    def attachments(self) -> dict[str, str]:
        """The node of each kind of metadata."""
        return dict(re.findall(r"!([^ ]+) (!\d+)", self.metadata))

    def set_operands(self, operands: Sequence[Value]) -> None:
        for old in self.operands:
            if isinstance(old, Local):
                old.users.pop(self, None)
        self.operands = operands
        for new in operands:
            if isinstance(new, Local):
                new.users[self] = new.users.get(self, 0) + 1

    def set_operand(self, index: int, value: Value) -> None:
        """Replace one operand by another of the same type."""
        self.set_operands([*self.operands[:index], value, *self.operands[index + 1 :]])

    def insert_before(self, position: Inst) -> None:
        self.block, self.previous, self.next = position.block, position.previous, position
        position.previous.next = position.previous = self

    def unlink(self) -> None:
        self.previous.next, self.next.previous = self.next, self.previous
        self.block = None

    def erase(self) -> None:
        if self.debug_records:
            self.next.debug_records = self.debug_records + self.next.debug_records
        self.set_operands(())
        self.unlink()


class Block(Local):
    """A basic block: a ring of instructions, closed by the marker `end`."""

    def __init__(self, name: str = "") -> None:
        super().__init__(LABEL, name)
        self.end = Inst("end", VOID)
        self.end.previous = self.end.next = self.end
        self.end.block = self

    def __iter__(self) -> Iterator[Inst]:
        inst = self.end.next
        while inst is not self.end:
            yield inst
            inst = inst.next

    def append(self, inst: Inst) -> None:
        inst.insert_before(self.end)


@dataclass(eq=False)
class Function:
    """A function definition."""

    name: str  # without the `@`, quoted if LLVM quotes it
    header: str  # the `define` line
    keywords: frozenset[str]  # before the result type: linkage, convention, result attributes
    result_type: Type
    arguments: list[Argument]
    attributes: dict[str, str]  # a valueless attribute maps to ""
    blocks: list[Block] = field(default_factory=list)

    def __iter__(self) -> Iterator[Inst]:
        for block in self.blocks:
            yield from block


@dataclass(eq=False)
class Module:
    """Function definitions, and all that lies between them as text."""

    parts: list[str | Function]
    triple: str

    @property
    def functions(self) -> list[Function]:
        return [part for part in self.parts if isinstance(part, Function)]
