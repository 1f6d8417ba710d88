"""The variables that -D defines."""

from __future__ import annotations

from collections.abc import Sequence

from harness.filecheck.numbers import Overflow
from harness.filecheck.numeric_block import NumericBlock
from harness.filecheck.source import Buffer, CheckError, Message, Span
from harness.filecheck.variables import Variables, take_name


def define(definitions: Sequence[str], variables: Variables) -> None:
    """Errors point into a made-up file that lists the definitions, one on each line."""
    _check_equal_signs(definitions)
    source, spans = Buffer("Global defines", ""), []
    for number, definition in enumerate(definitions, 1):
        source.text += f"Global define #{number}: "
        is_numeric = definition.startswith("#")
        if is_numeric:
            source.text += f"{definition} (parsed as: [["
            definition = definition.replace("=", ":", 1)
        spans.append(Span(source, len(source.text), len(source.text) + len(definition)))
        source.text += definition + ("]])\n" if is_numeric else "\n")
    errors: list[Message] = []
    for span in spans:
        try:
            (_define_number if span.accept("#") else _define_string)(span, variables)
        except CheckError as error:
            errors += error.messages
    if errors:
        raise CheckError(*errors)


def _check_equal_signs(definitions: Sequence[str]) -> None:
    errors = [
        Message("", f"Missing {missing} in command-line definition '-D{definition}'")
        for definition in definitions
        if (missing := {-1: "equal sign", 0: "variable name"}.get(definition.find("=")))
    ]
    if errors:
        raise CheckError(*errors)


def _define_number(span: Span, variables: Variables) -> None:
    block = NumericBlock(span, variables, line=None)
    if block.defines is None or block.expression is None:
        raise span.error("a numeric variable needs a value")
    try:
        block.defines.value = block.expression.evaluate()
    except Overflow:
        raise CheckError(Message("", "overflow error")) from None
    except CheckError as error:
        raise CheckError(*(Message("", message.text) for message in error.messages)) from None


def _define_string(span: Span, variables: Variables) -> None:
    whole_name = span.take_until(span.find("="))
    rest = whole_name.copy()
    name = take_name(rest)
    if rest or name.starts_with("@"):
        raise whole_name.error(f"invalid name in string variable definition '{whole_name.text}'")
    if name.text in variables.numbers:
        raise name.error(f"numeric variable with name '{name.text}' already exists")
    variables.strings.setdefault(name.text, span.text[1:])
    variables.string_names.add(name.text)
