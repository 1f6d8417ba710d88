"""Writes one function of LLVM IR, and remembers what each line of it stands for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import BOOLEAN, Operand, Scalar
from harness.verify.verdicts import NotChecked, Reason

_MOST_LINES = 20_000
_MOST_STEPS = 60_000  # over the turns of loops whose bounds are constant

Typed = tuple[Scalar, Operand]


class Line(NamedTuple):
    text: str
    origin: Operation
    fault: str = ""  # what is wrong if it is an assumption that fails


@dataclass(eq=False)
class Label:
    name: str
    parameters: list[Typed]
    incoming: list[tuple[str, Sequence[Operand]]] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)


class Emitter:
    def __init__(self, prefix: str, index: Scalar, origin: Operation) -> None:
        """All its names start with the prefix."""
        self.index, self.origin = index, origin  # the operation that is being translated
        self._names = (f"%{prefix}{number}" for number in count())
        self._blocks = [self.label([])]
        self._ranges: dict[Operand, range] = {}
        self._turns, self._steps, self._lines = 1, 0, 0
        self.setup: list[Line] = self._blocks[0].lines  # runs once, before all else
        self.jump(body := self.label([]), [])
        self.start(body)

    def name(self) -> str:
        return next(self._names)

    def emit(self, text: str) -> str:
        self.effect(f"{(name := self.name())} = {text}")
        return name

    def effect(self, text: str, fault: str = "") -> None:
        self._blocks[-1].lines.append(Line(text, self.origin, fault))
        self._steps, self._lines = self._steps + self._turns, self._lines + 1
        if self._steps > _MOST_STEPS or self._lines > _MOST_LINES:
            cause = f"it runs more than our budget of {_MOST_STEPS:,} steps"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)

    def call(self, intrinsic: str, type_: Scalar, *operands: Operand, flags: str = "") -> str:
        listed = ", ".join(f"{type_} {each}" for each in operands)
        return self.emit(f"call {flags} {type_} @llvm.{intrinsic}({listed})")

    def require(self, holds: Operand, fault: str) -> None:
        """The behaviour is undefined unless the condition holds."""
        if holds != 1:
            self.effect(f"call void @llvm.assume(i1 {holds})", fault)

    def select(
        self, condition: Operand, type_: Scalar, then: Operand, otherwise: Operand
    ) -> Operand:
        if isinstance(condition, int):
            return then if condition else otherwise
        return self.emit(f"select i1 {condition}, {type_} {then}, {type_} {otherwise}")

    def all_of(self, *conditions: Operand) -> Operand:
        """One may be poison if an earlier one is false."""
        found: Operand = 1
        for each in conditions:
            found = found if each == 1 else self.select(found, BOOLEAN, each, 0)
        return found

    def implies(self, condition: Operand, consequence: Operand) -> Operand:
        return 1 if consequence == 1 else self.select(condition, BOOLEAN, consequence, 1)

    def resized(self, value: Operand, old: Scalar, new: Scalar, extension: str = "sext") -> Operand:
        if old == new:
            return value
        return self.emit(f"{extension if old.bits < new.bits else 'trunc'} {old} {value} to {new}")

    # Arithmetic on indices. It knows some bounds, only to spare the interpreter needless steps.

    def bounds(self, value: Operand) -> range | None:
        return range(value, value + 1) if isinstance(value, int) else self._ranges.get(value)

    def add(self, a: Operand, b: Operand, flags: str = "") -> Operand:
        return b if a == 0 else a if b == 0 else self._computed("add", int.__add__, a, b, flags)

    def subtract(self, a: Operand, b: Operand, flags: str = "") -> Operand:
        return a if b == 0 else self._computed("sub", int.__sub__, a, b, flags)

    def multiply(self, a: Operand, b: Operand, flags: str = "") -> Operand:
        return b if a == 1 else a if b == 1 else self._computed("mul", int.__mul__, a, b, flags)

    def is_below(self, a: Operand, b: Operand, predicate: str = "ult") -> Operand:
        ours, theirs = self.bounds(a), self.bounds(b)
        if ours and theirs and ours.start >= 0 and ours[-1] < theirs.start:
            return 1
        return self.emit(f"icmp {predicate} {self.index} {a}, {b}")

    def _computed(
        self, op: str, compute: Callable[[int, int], int], a: Operand, b: Operand, flags: str
    ) -> Operand:
        ours, theirs, limit = self.bounds(a), self.bounds(b), 1 << self.index.bits - 1
        ends = [
            compute(x[n], y[m])
            for x, y in [(ours, theirs)]
            if x and y
            for n in (0, -1)
            for m in (0, -1)
        ]
        fits = bool(ends) and -limit <= min(ends) and max(ends) < limit
        if fits and isinstance(a, int) and isinstance(b, int):
            return ends[0]
        result = self.emit(f"{op} {flags} {self.index} {a}, {b}")
        if fits:
            self._ranges[result] = range(min(ends), max(ends) + 1)
        return result

    # Control flow.

    def label(self, types: Sequence[Scalar]) -> Label:
        return Label(self.name(), [(type_, self.name()) for type_ in types])

    def start(self, label: Label) -> list[Operand]:
        self._blocks.append(label)
        return [name for _, name in label.parameters]

    def jump(self, label: Label, values: Sequence[Operand]) -> None:
        label.incoming.append((self._blocks[-1].name, values))
        self.effect(f"br label {label.name}")

    def branch(self, condition: Operand, *ways: tuple[Label, Sequence[Operand]]) -> None:
        """To two different labels."""
        for label, values in ways:
            label.incoming.append((self._blocks[-1].name, values))
        self.effect(f"br i1 {condition}, label {ways[0][0].name}, label {ways[1][0].name}")

    def loop(
        self,
        type_: Scalar,
        bounds: tuple[Operand, Operand, Operand],
        carried: Sequence[Typed],
        body: Callable[[Operand, list[Operand]], Sequence[Operand]],
        is_signed: bool = True,
        is_reversed: bool = False,
    ) -> list[Operand]:
        """From the first bound up to the second, in steps of the third. Nothing overflows."""
        (low, high, step), types = bounds, [each for each, _ in carried]
        head, done, values = self.label([type_, *types]), self.label(types), [v for _, v in carried]
        is_entered = self.emit(f"icmp {'slt' if is_signed else 'ult'} {type_} {low}, {high}")
        self.branch(is_entered, (head, [low, *values]), (done, values))
        counter, *values = self.start(head)
        outer, visited = self._turns, counter
        if isinstance(low, int) and isinstance(high, int) and isinstance(step, int) and is_signed:
            self._turns *= max(-((low - high) // max(step, 1)), 1)
            self._ranges[counter] = range(low, high)
        if is_reversed:
            span = self.subtract(self.subtract(high, low), 1)
            last = self.subtract(self.subtract(high, 1), self.emit(f"urem {type_} {span}, {step}"))
            visited = self.subtract(last, self.subtract(counter, low))
        values = list(body(visited, values))
        has_more = self.emit(
            f"icmp ugt {type_} {self.emit(f'sub {type_} {high}, {counter}')}, {step}"
        )
        following = self.emit(f"add {type_} {counter}, {step}")
        self.branch(has_more, (head, [following, *values]), (done, values))
        self._turns = outer
        return self.start(done)

    def lines(self) -> list[Line]:
        """With the labels, which end in a colon."""
        found = []
        for block in self._blocks:
            origin = block.lines[0].origin
            found.append(Line(f"{block.name[1:]}:", origin))
            for number, (type_, name) in enumerate(block.parameters):
                ways = ", ".join(
                    f"[ {values[number]}, {start} ]" for start, values in block.incoming
                )
                found.append(Line(f"{name} = phi {type_} {ways}", origin))
            found += block.lines
        return found
