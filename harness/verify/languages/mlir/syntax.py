"""Reads the generic form. Types and attributes stay text until an operation asks for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.verify.verdicts import NotChecked

STRING = r'"(?:[^"\\]|\\.)*"'
_BLANK = re.compile(r"(?:\s+|//[^\n]*)*")
_PIECE = re.compile(rf"{STRING}|->|>=|<=|[-\w$.#!@%^]*[\w$.]|\S")
_NAME = re.compile(r"[%^][-\w$.]+(?:[#:]\d+)?")
_QUOTED = re.compile(STRING)
_PLACE = re.compile(r'loc\((?:"[^"]*"\()?"<stdin>":(\d+):(\d+)')
_ALIAS = re.compile(r"^([#!][\w$.]+) = (.*)\n", re.MULTILINE)
_OPENING, _CLOSING = frozenset("([{<"), frozenset(")]}>")

Place = tuple[int, int]  # a line and a column of the text that the tool has read, or zeros


@dataclass(eq=False)
class Block:
    label: str
    arguments: list[tuple[str, str, Place]] = field(default_factory=list)  # with their types
    operations: list[Operation] = field(default_factory=list)


Region = list[Block]


@dataclass(eq=False)
class Operation:
    name: str
    results: list[str]
    operands: list[str]
    successors: list[str]
    properties: dict[str, str]
    regions: list[Region]
    attributes: dict[str, str]  # those that any pass may drop
    operand_types: list[str]
    result_types: list[str]
    place: Place
    unread: set[str] = field(default_factory=set)  # the properties that nobody has asked for

    def get(self, name: str) -> str | None:
        """A property. One without a value is empty."""
        self.unread.discard(name)
        return self.properties.get(name, self.attributes.get(name))

    def __getitem__(self, name: str) -> str:
        if (found := self.get(name)) is None:
            raise NotChecked(f"cannot model {self.name} without {name}")
        return found

    def walk(self) -> Iterator[Operation]:
        yield self
        for block in (block for region in self.regions for block in region):
            for inner in block.operations:
                yield from inner.walk()


def parse(text: str) -> list[Operation]:
    for name, value in reversed(_ALIAS.findall(text)):
        text = re.sub(rf"{re.escape(name)}(?![\w$.<]| = )", lambda _, to=value: to, text)  # type: ignore[misc]
    text = _ALIAS.sub("", text).partition("\n{-#")[0]  # the rest has resources
    return _Cursor(text).operations()


def split(text: str) -> list[str]:
    """At its commas, outside all brackets."""
    cursor, found = _Cursor(text), []
    while cursor.peek():
        found.append(cursor.until(","))
        cursor.accept(",")
    return found


def inside(text: str) -> str:
    """What its first pair of brackets has."""
    cursor = _Cursor(text)
    while cursor.peek() and cursor.take() not in _OPENING:
        pass
    return cursor.until()


def signature(text: str) -> tuple[list[str], list[str]]:
    return _Cursor(text).signature()


class _Cursor:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def peek(self) -> str:
        blank = _BLANK.match(self._text, self._at)
        self._at = blank.end() if blank else self._at
        found = _PIECE.match(self._text, self._at)
        return found[0] if found else ""

    def take(self) -> str:
        piece = self.peek()
        self._at += len(piece)
        return piece

    def accept(self, piece: str) -> bool:
        return self.peek() == piece and bool(self.take())

    def until(self, *stops: str) -> str:
        """The text up to one of them, or to a bracket that was not opened in it."""
        self.peek()
        start, end, depth = self._at, self._at, 0
        while (piece := self.peek()) and (depth or not (piece in stops or piece in _CLOSING)):
            depth += (piece in _OPENING) - (piece in _CLOSING)
            end = self._at = self._at + len(piece)
        return self._text[start:end]

    def operations(self) -> list[Operation]:
        found = []
        while (piece := self.peek()) and piece[0] not in "^}":
            found.append(self._operation())
        return found

    def signature(self) -> tuple[list[str], list[str]]:
        operands = self._list("(")
        self._expect("->")
        if self.peek() == "(":
            return operands, self._list("(")
        name = self.take()
        return operands, [f"{name}<{', '.join(self._list('<'))}>" if self.peek() == "<" else name]

    def _operation(self) -> Operation:
        results = []
        for name in _NAME.findall(self.until("=")) if self.peek()[0] == "%" else ():
            stem, _, count = name.partition(":")
            results += [f"{stem}#{n}" for n in range(int(count))] if count else [name]
        self.accept("=")
        if not _QUOTED.fullmatch(name := self.take()):
            raise self._failure()
        operands = self._list("(")
        successors = self._list("[") if self.peek() == "[" else []
        properties = {}
        if self.accept("<"):
            properties = self._dictionary()
            self._expect(">")
        regions: list[Region] = []
        while self.accept("," if regions else "("):
            regions.append(self._region())
        if regions:
            self._expect(")")
        attributes = self._dictionary() if self.peek() == "{" else {}
        self._expect(":")
        parts = name[1:-1], results, operands, successors, properties, regions, attributes
        return Operation(*parts, *self.signature(), self._place())

    def _region(self) -> Region:
        self._expect("{")
        blocks = []
        while not self.accept("}"):
            block = Block(self.take() if self.peek().startswith("^") else "")
            for text in self._list("(") if block.label and self.peek() == "(" else ():
                name, _, rest = text.partition(":")
                own = _Cursor(rest)
                block.arguments.append((name.strip(), own.until("loc"), own._place()))
            if block.label:
                self._expect(":")
            elif not self.peek():
                raise self._failure()
            block.operations = self.operations()
            blocks.append(block)
        return blocks

    def _place(self) -> Place:
        if self.peek() != "loc":
            return 0, 0
        found = _PLACE.match(self._text, self._at)
        self.take()
        self._list("(")
        return (int(found[1]), int(found[2])) if found else (0, 0)

    def _dictionary(self) -> dict[str, str]:
        pairs = (entry.partition("=") for entry in self._list("{"))
        return {name.strip().strip('"'): value.strip() for name, _, value in pairs}

    def _list(self, opening: str) -> list[str]:
        self._expect(opening)
        found = []
        while self.peek() not in _CLOSING:
            if not self.peek():
                raise self._failure()
            found.append(self.until(","))
            self.accept(",")
        self.take()
        return found

    def _expect(self, piece: str) -> None:
        if not self.accept(piece):
            raise self._failure()

    def _failure(self) -> NotChecked:
        rest = self._text[self._at :][:40].partition("\n")[0]
        return NotChecked(f"cannot read the generic form at '{rest}'")
