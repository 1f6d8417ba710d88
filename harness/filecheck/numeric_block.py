"""Reads `[[#%FORMAT, NAME: == EXPRESSION]]`, in which every part is optional."""

from __future__ import annotations

import re

from harness.filecheck.numbers import (
    FUNCTIONS,
    Expression,
    Number,
    NumberFormat,
    NumericVariable,
    Operation,
    Use,
)
from harness.filecheck.source import Span
from harness.filecheck.variables import NAME, Variables, take_name

_DECIMAL = re.compile(r"-?[0-9]+")
_INTEGER = re.compile(r"-?(0[xX][0-9a-fA-F]+|0[bB][01]+|0o[0-7]+|0[0-7]+|(?!0[xXbBo0-9])[0-9]+)")
_PRECISION = re.compile(r"[0-9]+")
_OPERATORS = {"+": "add", "-": "sub"}
_MAX_OPERANDS = 200  # expressions are evaluated recursively


class NumericBlock:
    """`line` is the directive's. In the old form, `[[@LINE+1]]`, only that much is allowed."""

    def __init__(
        self, span: Span, variables: Variables, line: int | None, old_form: bool = False
    ) -> None:
        self._variables = variables
        self._line = line
        self._old_form = old_form
        self._operands = 0
        rest, explicit, precision = span.copy(), None, 0
        comma, parenthesis = rest.find(","), rest.find("(")
        if comma >= 0 and not 0 <= parenthesis < comma:
            explicit, precision = _format(rest.take_until(comma))
            rest.accept(",")
        definition = None
        if (colon := rest.find(":")) >= 0:
            definition = rest.take_until(colon)
            rest.accept(":")
        self.expression = self._constrained_expression(rest)
        implicit = self.expression.implicit_format() if self.expression and not explicit else None
        self.format = explicit or implicit or NumberFormat("u", precision)
        self.defines = None if definition is None else self._definition(definition)

    def _definition(self, span: Span) -> NumericVariable:
        name = take_name(span.skip_blanks())
        if name.starts_with("@"):
            raise name.error("definition of pseudo numeric variable unsupported")
        if name.text in self._variables.string_names:
            raise name.error(f"string variable with name '{name.text}' already exists")
        if span.skip_blanks():
            raise span.error("unexpected characters after numeric variable name")
        fresh = NumericVariable(name.text, self.format, self._line)
        variable = self._variables.numbers.setdefault(name.text, fresh)
        if variable.format != self.format:
            raise span.error("format different from previous variable definition")
        return variable

    def _constrained_expression(self, rest: Span) -> Expression | None:
        has_constraint = rest.skip_blanks().accept("==")
        if not rest.skip_blanks():
            if has_constraint:
                raise rest.error("empty numeric expression should not have a constraint")
            return None
        start = rest.drop_trailing_blanks().start
        expression = self._operand(rest, "" if has_constraint else "matching constraint or ")
        while rest:
            expression = self._operation(start, expression, rest)
            if self._old_form and rest:
                raise rest.error(f"unexpected characters at end of expression '{rest.text}'")
        return expression

    def _operation(self, start: int, left: Expression, rest: Span) -> Expression:
        if not rest.skip_blanks():
            return left
        operator = rest.take_until(rest.start + 1)
        if operator.text not in _OPERATORS:
            raise rest.error_at(operator.start, f"unsupported operation '{operator.text}'")
        if not rest.skip_blanks():
            raise rest.error("missing operand in expression")
        if self._old_form and not rest.starts_with("("):
            right = _number(rest, _DECIMAL, "")
        else:
            right = self._operand(rest)
        return Operation(
            Span(rest.source, start, rest.start), _OPERATORS[operator.text], left, right
        )

    def _operand(self, rest: Span, or_else: str = "") -> Expression:
        self._operands += 1
        if self._operands > _MAX_OPERANDS:
            raise rest.error(f"more than {_MAX_OPERANDS} operands in one expression")
        if rest.starts_with("("):
            if self._old_form:
                raise rest.error("parenthesized expression not permitted here")
            return self._parenthesized(rest)
        name = rest.take(NAME)
        if name is None:
            return _number(rest, _INTEGER, or_else)
        if not rest.copy().skip_blanks().starts_with("("):
            return self._use(name)
        if self._old_form:
            raise name.error("unexpected function call")
        return self._call(name, rest)

    def _use(self, name: Span) -> Expression:
        if name.text == "@LINE":
            return Use(name, self._variables.line)
        if name.starts_with("@"):
            raise name.error(f"invalid pseudo numeric variable '{name.text}'")
        # A use with no definition before it is only an error if matching gets that far.
        variable = self._variables.numbers.setdefault(
            name.text, NumericVariable(name.text, NumberFormat())
        )
        if self._line is not None and variable.line == self._line:
            raise name.error(
                f"numeric variable '{name.text}' defined earlier in the same CHECK directive"
            )
        return Use(name, variable)

    def _parenthesized(self, rest: Span) -> Expression:
        rest.accept("(")
        if not rest.skip_blanks():
            raise rest.error("missing operand in expression")
        expression = self._operand(rest)
        while rest.skip_blanks() and not rest.starts_with(")"):
            expression = self._operation(rest.start, expression, rest)
        if not rest.accept(")"):
            raise rest.error("missing ')' at end of nested expression")
        return expression

    def _call(self, name: Span, rest: Span) -> Expression:
        if name.text not in FUNCTIONS:
            raise name.error(f"call to undefined function '{name.text}'")
        rest.skip_blanks().accept("(")
        arguments = []
        while rest.skip_blanks() and not rest.starts_with(")"):
            if rest.starts_with(","):
                raise rest.error("missing argument")
            start, argument = rest.start, self._operand(rest)
            while rest.skip_blanks() and not (rest.starts_with(",") or rest.starts_with(")")):
                argument = self._operation(start, argument, rest)
            arguments.append(argument)
            if not rest.accept(","):
                break
            if rest.skip_blanks().starts_with(")"):
                raise rest.error("missing argument")
        if not rest.accept(")"):
            raise rest.error("missing ')' at end of call expression")
        if len(arguments) != 2:
            raise name.error(f"function '{name.text}' takes 2 arguments but {len(arguments)} given")
        return Operation(rest.copy(), name.text, *arguments)


def _number(rest: Span, pattern: re.Pattern[str], or_else: str) -> Expression:
    digits = rest.take(pattern)
    if digits is None:
        raise rest.error(f"invalid {or_else}operand format")
    is_octal = pattern is _INTEGER and re.fullmatch("-?0[0-7]+", digits.text)
    return Number(digits, int(digits.text, 8 if is_octal else 0 if pattern is _INTEGER else 10))


def _format(span: Span) -> tuple[NumberFormat | None, int]:
    """The format, if it has a letter, and the precision."""
    if not span.skip_blanks().drop_trailing_blanks().accept("%"):
        raise span.error("invalid matching format specification in expression")
    flag_at, alternate, precision = span.start, span.accept("#"), 0
    if span.accept("."):
        digits = span.take(_PRECISION)
        if digits is None or (precision := int(digits.text)) >= 1 << 32:
            raise (digits or span).error("invalid precision in format specifier")
    letter = span.take_until(span.start + bool(span))
    if letter.text not in "udxX":
        raise span.error_at(letter.start, "invalid format specifier in expression")
    if alternate and letter.text not in ("x", "X"):
        raise span.error_at(flag_at, "alternate form only supported for hex values")
    if span.skip_blanks():
        raise span.error("invalid matching format specification in expression")
    return NumberFormat(letter.text, precision, alternate) if letter else None, precision
