"""Numeric formats and expressions. Integers have no limit on their size."""

from __future__ import annotations

from collections.abc import Callable

from harness.filecheck.source import CheckError, Message, Span


class Overflow(Exception):
    """A value that its format cannot show, or a division by zero."""


class NumberFormat:
    """%u, %d, %x or %X, with a least number of digits, and `0x` in the alternate form."""

    def __init__(self, letter: str = "u", precision: int = 0, alternate: bool = False) -> None:
        self.letter = letter
        self.precision = precision
        self.prefix = "0x" if alternate else ""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NumberFormat) and vars(self) == vars(other)

    @property
    def wildcard(self) -> str:
        """A regular expression for any number in the format."""
        letters = {"x": "a-f", "X": "A-F"}.get(self.letter, "")
        lead = self.prefix + ("-?" if self.letter == "d" else "")
        if not self.precision:
            return f"{lead}[0-9{letters}]+"
        return f"{lead}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{self.precision}}}"

    def write(self, value: int) -> str:
        if value < 0 and self.letter != "d":
            raise Overflow
        digits = format(abs(value), self.letter.replace("u", "d")).rjust(self.precision, "0")
        return "-" * (value < 0) + self.prefix + digits

    def read(self, text: str) -> int:
        return int(text, 16 if self.letter in "xX" else 10)


class NumericVariable:
    def __init__(self, name: str, format_: NumberFormat, line: int | None = None) -> None:
        self.name = name
        self.format = format_
        self.line = line  # of its first definition
        self.value: int | None = None


class Expression:
    span: Span

    def evaluate(self) -> int:
        raise NotImplementedError

    def implicit_format(self) -> NumberFormat | None:
        return None


class Number(Expression):
    def __init__(self, span: Span, value: int) -> None:
        self.span = span
        self.value = value

    def evaluate(self) -> int:
        return self.value


class Use(Expression):
    def __init__(self, span: Span, variable: NumericVariable) -> None:
        self.span = span
        self.variable = variable

    def evaluate(self) -> int:
        if self.variable.value is None:
            raise self.span.error(f"undefined variable: {self.variable.name}")
        return self.variable.value

    def implicit_format(self) -> NumberFormat:
        return self.variable.format


def _divide(x: int, y: int) -> int:
    if not y:
        raise Overflow
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


FUNCTIONS: dict[str, Callable[[int, int], int]] = {
    "add": int.__add__,
    "sub": int.__sub__,
    "mul": int.__mul__,
    "div": _divide,
    "min": min,
    "max": max,
}


class Operation(Expression):
    def __init__(self, span: Span, function: str, left: Expression, right: Expression) -> None:
        self.span = span
        self.function = FUNCTIONS[function]
        self.left = left
        self.right = right

    def evaluate(self) -> int:
        values, undefined = [], list[Message]()
        for operand in (self.left, self.right):
            try:
                values.append(operand.evaluate())
            except CheckError as error:
                undefined += error.messages
        if undefined:
            raise CheckError(*undefined)
        return self.function(*values)

    def implicit_format(self) -> NumberFormat | None:
        left, right = self.left.implicit_format(), self.right.implicit_format()
        if left and right and left != right:
            raise self.span.error(
                f"implicit format conflict between '{self.left.span.text}' (%{left.letter}) and "
                f"'{self.right.span.text}' (%{right.letter}), need an explicit format specifier"
            )
        return left or right
