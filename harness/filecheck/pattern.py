"""What follows a directive's colon: literal text, `{{regex}}` and `[[variable]]` blocks."""

from __future__ import annotations

import re

from harness.filecheck.numbers import Expression, NumberFormat, NumericVariable, Overflow
from harness.filecheck.numeric_block import NumericBlock
from harness.filecheck.regex import parser
from harness.filecheck.regex.nodes import BackReference, Mark, Node, Series
from harness.filecheck.regex.search import search
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, CheckError, Message, Span
from harness.filecheck.variables import Variables, take_name

_BLOCK_START = re.compile(r"\{\{|\[\[(?!\[)")
_BRACKETS = re.compile(r"\\.|\[|\]", re.S)
_ESCAPED = {ord(character): f"\\{character}" for character in "()^$|*+?.[]\\{}"}
_MAX_BACK_REFERENCE = 9


class Subject:
    """The input, and the text in which to search it: the same, unless case is ignored."""

    def __init__(self, source: Buffer, ignore_case: bool) -> None:
        self.source = source
        self.text = source.text
        self.searched = parser.fold_case(source.text) if ignore_case else source.text


class Substitution:
    """A block that stands for a value which is only known when the pattern is matched."""

    __slots__ = ("expression", "format", "span")

    def __init__(
        self, span: Span, format_: NumberFormat | None = None, expression: Expression | None = None
    ) -> None:
        self.span = span
        self.format = format_
        self.expression = expression

    def value(self, variables: Variables) -> str:
        if self.format and self.expression:
            try:
                return self.format.write(self.expression.evaluate())
            except Overflow:
                complaint = "unable to substitute variable or numeric expression: overflow error"
                raise self.span.error(complaint) from None
        name = self.span.text
        if name not in variables.strings:
            raise self.span.error(f"undefined variable: {name}")
        return variables.strings[name]


class Match:
    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end
        self.captures: list[tuple[int, int, str]] = []  # start, end and the variable's name


class Pattern:
    def __init__(self, span: Span, line: int | None, settings: Settings) -> None:
        """A pattern that is just the text of the span, until `parse` finds more in it."""
        self.span = span
        self.line = line
        self.ignore_case = settings.ignore_case
        self.parts: list[Node | Substitution] = []
        self.substitutions: list[Substitution] = []
        self.string_groups: dict[str, int] = {}
        self.number_groups: dict[NumericVariable, int] = {}
        self.regexes: list[Span] = []
        self.as_regex = ""  # the whole pattern but for its substitutions, as LLVM would spell it
        self._groups = 0

    def match(self, subject: Subject, start: int, end: int, variables: Variables) -> Match | None:
        """The first match between the offsets. It defines the pattern's variables."""
        if not self.parts:
            needle = parser.fold_case(self.span.text) if self.ignore_case else self.span.text
            found = subject.searched.find(needle, start, end)
            return Match(found, found + len(needle)) if found >= 0 else None
        nodes = self._filled_in(variables)
        # If only empty variables were in it, the regex is empty, which POSIX does not allow.
        marks = search(nodes, subject.text, subject.searched, start, end) if nodes else None
        if marks is None:
            return None
        match = Match(marks[0, False], marks[0, True])
        for name, group in self.string_groups.items():
            match.captures.append((marks[group, False], marks[group, True], name))
            variables.strings[name] = subject.text[marks[group, False] : marks[group, True]]
        for variable, group in self.number_groups.items():
            match.captures.append((marks[group, False], marks[group, True], variable.name))
            variable.value = variable.format.read(
                subject.text[marks[group, False] : marks[group, True]]
            )
            variables.numbers[variable.name] = variable
        return match

    def _filled_in(self, variables: Variables) -> list[Node]:
        if self.line is not None and self.substitutions:
            variables.line.value = self.line
        nodes, errors = list[Node](), list[Message]()
        for part in self.parts:
            if isinstance(part, Node):
                nodes.append(part)
                continue
            try:
                nodes += parser.literal(part.value(variables), self.ignore_case)
            except CheckError as error:
                errors += error.messages
        if errors:
            raise CheckError(*errors)
        return nodes

    def parse(self, variables: Variables, whole_line: bool, strict_whitespace: bool) -> None:
        rest = self.span.copy()
        if not whole_line and rest.find("{{") < 0 and rest.find("[[") < 0:
            return
        margin = "" if strict_whitespace else " *"
        if whole_line:
            self._add_regex(f"^{margin}", rest)
        while block := _BLOCK_START.search(rest.source.text, rest.start, rest.end):
            self._add_literal(rest.take_until(block.start()).text)
            if block[0] == "{{":
                self._regex_block(rest)
            else:
                self._variable_block(_take_variable_block(rest), variables)
        self._add_literal(rest.text)
        if whole_line:
            self._add_regex(f"{margin}$", rest)

    def _add_literal(self, text: str) -> None:
        self.parts += parser.literal(text, self.ignore_case)
        self.as_regex += text.translate(_ESCAPED)

    def _add_regex(self, text: str, place: Span) -> None:
        try:
            parts, self._groups = parser.parse(text, self._groups, self.ignore_case)
        except parser.RegexError as error:
            raise place.error(f"invalid regex: {error}") from None
        self.parts += parts or [Node()]
        self.as_regex += text

    def _open_group(self) -> int:
        self._groups += 1
        self.parts.append(Mark(self._groups, closes=False))
        self.as_regex += "("
        return self._groups

    def _close_group(self, group: int) -> None:
        self.parts.append(Mark(group, closes=True))
        self.as_regex += ")"

    def _substitute(self, substitution: Substitution) -> None:
        self.parts.append(substitution)
        self.substitutions.append(substitution)

    def _regex_block(self, rest: Span) -> None:
        if (end := rest.find("}}")) < 0:
            raise rest.error("found start of regex string with no end '}}'")
        # LLVM makes a group of the block if there is a bar anywhere from here on.
        group = self._open_group() if rest.find("|") >= 0 else 0
        rest.accept("{{")
        self.regexes.append(regex := rest.take_until(end))
        rest.accept("}}")
        self._add_regex(regex.text, regex)
        if group:
            self._close_group(group)

    def _variable_block(self, block: Span, variables: Variables) -> None:
        if block.accept("#"):
            return self._numeric_block(block, NumericBlock(block, variables, self.line))
        before_colon, colon, _ = block.text.partition(":")
        if (blank := before_colon.replace("\t", " ").find(" ")) >= 0:
            raise block.error_at(block.start + blank, "unexpected whitespace")
        rest = block.copy()
        name = take_name(rest)
        if colon:
            return self._string_definition(name, rest, variables)
        if name.starts_with("@"):
            return self._numeric_block(
                block, NumericBlock(block, variables, self.line, old_form=True)
            )
        if rest:
            raise name.error("invalid name in string variable use")
        if name.text in self.string_groups:
            return self._back_reference(name)
        return self._substitute(Substitution(name))

    def _string_definition(self, name: Span, rest: Span, variables: Variables) -> None:
        if name.starts_with("@") or not rest.accept(":"):
            raise name.error("invalid name in string variable definition")
        if name.text in variables.numbers:
            complaint = f"numeric variable with name '{name.text}' already exists"
            raise name.error(complaint)
        variables.string_names.add(name.text)
        group = self.string_groups[name.text] = self._open_group()
        if rest:
            self.regexes.append(rest)
            self._add_regex(rest.text, rest)
        self._close_group(group)

    def _back_reference(self, name: Span) -> None:
        group = self.string_groups[name.text]
        if group > _MAX_BACK_REFERENCE:
            complaint = f"Can't back-reference more than {_MAX_BACK_REFERENCE} variables"
            raise name.error(complaint)
        opening, closing = (
            index
            for index, part in enumerate(self.parts)
            if isinstance(part, Mark) and part.group == group
        )
        body = [part for part in self.parts[opening:closing] if isinstance(part, Node)]
        self.parts.append(BackReference(group, Series(body)))
        self.as_regex += f"\\{group}"

    def _numeric_block(self, span: Span, block: NumericBlock) -> None:
        if block.defines:
            self.number_groups[block.defines] = self._open_group()
        if block.expression:
            self._substitute(Substitution(span, block.format, block.expression))
        else:
            self._add_regex(block.format.wildcard, span)
        if block.defines:
            self._close_group(self.number_groups[block.defines])


def _take_variable_block(rest: Span) -> Span:
    """What stands between `[[` and the first `]]` that is outside any bracket expression."""
    text, depth = rest.source.text, 0
    for found in _BRACKETS.finditer(text, rest.start + 2, rest.end):
        if found[0] == "]" and not depth:
            if not text.startswith("]]", found.start(), rest.end):
                raise UnbalancedBlock(*rest.error_at(found.start(), _UNBALANCED).messages)
            rest.accept("[[")
            block = rest.take_until(found.start())
            rest.accept("]]")
            return block
        depth += {"[": 1, "]": -1}.get(found[0], 0)
    raise rest.error("Invalid substitution block, no ]] found")


_UNBALANCED = 'missing closing "]" for regex variable'


class UnbalancedBlock(CheckError):
    """The one fault in a check file for which LLVM exits with 1."""
