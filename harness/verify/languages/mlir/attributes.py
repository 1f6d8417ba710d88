"""The values of attributes: numbers, lists of them, and affine expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.verify.languages.mlir import syntax
from harness.verify.verdicts import NotChecked

DYNAMIC = -(1 << 63)  # in a list of numbers, where an operand has the value
_TOKEN = re.compile(r"\w+|\S")

# A number, the name of a dimension or a symbol, or an operator with its two operands.
Expression = int | str | tuple[str, "Expression", "Expression"]


class AffineMap(NamedTuple):
    inputs: list[str]  # its dimensions, then its symbols
    results: list[Expression]

    @property
    def dimensions(self) -> list[int | None]:
        """Of a permutation. None is for a result that is zero."""
        if any(each not in (0, *self.inputs) for each in self.results):
            raise NotChecked("cannot model a map that is no permutation here")
        return [self.inputs.index(each) if isinstance(each, str) else None for each in self.results]


def number(text: str) -> int:
    word = text.partition(":")[0].strip()
    return int(word == "true") if word in ("true", "false") else int(word, 0)


def numbers(text: str) -> list[int]:
    """Of `[1, 2]`, `array<i64: 1, 2>`, or `dense<...>` with one dimension."""
    body = syntax.inside(text)
    if text.startswith("array"):
        body = body.partition(":")[2]
    elif text.startswith("dense"):
        found = list(map(number, syntax.split(body.strip("[]"))))
        length = int(re.findall(r"<(\d+)x", text.rpartition(":")[2])[0])
        return found * (length // max(len(found), 1))
    return list(map(number, syntax.split(body)))


def mixed(text: str, operands: Iterator[int | str]) -> list[int | str]:
    """A list of numbers, with the next operand for each that is dynamic."""
    return [next(operands) if each == DYNAMIC else each for each in numbers(text)]


def words(text: str | None) -> list[str]:
    """Those between the angle brackets of `#arith.fastmath<nnan,ninf>`, less `none`."""
    return [word for word in re.findall(r"\w+", syntax.inside(text or "")) if word != "none"]


def affine_map(text: str) -> AffineMap:
    inputs, _, results = syntax.inside(text).partition("->")
    return AffineMap(
        re.findall(r"\w+", inputs), list(map(_expression, syntax.split(syntax.inside(results))))
    )


def affine_set(text: str) -> tuple[AffineMap, list[str]]:
    """Each result is `>=` or `==` to zero."""
    inputs, _, rest = syntax.inside(text).partition(":")
    constraints = [re.split(r"(>=|<=|==)", each) for each in syntax.split(syntax.inside(rest))]
    results: list[Expression] = [
        _expression(f"({right}) - ({left})" if relation == "<=" else f"({left}) - ({right})")
        for left, relation, right in constraints
    ]
    return AffineMap(re.findall(r"\w+", inputs), results), [each[1] for each in constraints]


def _expression(text: str) -> Expression:
    tokens = ["", *reversed(_TOKEN.findall(text))]

    def chain(operators: tuple[str, ...]) -> Expression:
        def operand() -> Expression:
            return chain(("*", "floordiv", "ceildiv", "mod")) if "+" in operators else factor()

        left = operand()
        while tokens[-1] in operators:
            left = tokens.pop(), left, operand()
        return left

    def factor() -> Expression:
        token = tokens.pop()
        if token == "-":
            return "-", 0, factor()
        if token == "(":
            inner, _ = chain(("+", "-")), tokens.pop()
            return inner
        return int(token) if token.isdigit() else token

    return chain(("+", "-"))
