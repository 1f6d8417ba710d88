"""Reads a regular expression into a flat list of parts. The messages are those of regerror."""

from __future__ import annotations

import re
from functools import cache

from harness.filecheck.regex.nodes import (
    NEWLINE,
    Anchor,
    BackReference,
    Choice,
    Literal,
    Mark,
    Node,
    OneOf,
    Repeat,
    Series,
)

_MAX_COUNT = 255
_MAX_NESTING = 100
_ALL = frozenset(map(chr, range(256)))
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x01-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\t-\r ",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
# POSIX's names for characters in [.name.], for the codes from 0 on; `-` has none.
_CHARACTER_NAMES = """NUL SOH STX ETX EOT ENQ ACK BEL,alert BS,backspace HT,tab LF,newline
    VT,vertical-tab FF,form-feed CR,carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB
    ESC IS4,FS IS3,GS IS2,RS IS1,US space exclamation-mark quotation-mark number-sign dollar-sign
    percent-sign ampersand apostrophe left-parenthesis right-parenthesis asterisk plus-sign comma
    hyphen,hyphen-minus period,full-stop slash,solidus zero one two three four five six seven eight
    nine colon semicolon less-than-sign equals-sign greater-than-sign question-mark commercial-at
    - - - - - - - - - - - - - - - - - - - - - - - - - - left-square-bracket
    backslash,reverse-solidus right-square-bracket circumflex,circumflex-accent underscore,low-line
    grave-accent - - - - - - - - - - - - - - - - - - - - - - - - - - left-brace,left-curly-bracket
    vertical-line right-brace,right-curly-bracket tilde DEL"""
_LOWER_CASE = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}

_UNBALANCED_PARENTHESES = "parentheses not balanced"
_UNBALANCED_BRACKETS = "brackets ([ ]) not balanced"
_BAD_OPERAND = "repetition-operator operand invalid"
_BAD_COUNT = "invalid repetition count(s)"
_BAD_RANGE = "invalid character range"
_BAD_CLASS = "invalid character class"
_BAD_ELEMENT = "invalid collating element"


class RegexError(Exception):
    pass


def fold_case(text: str) -> str:
    """Lower case for ASCII only: the other bytes are no letters."""
    return text.lower() if text.isascii() else text.translate(_LOWER_CASE)


def literal(text: str, ignore_case: bool) -> list[Node]:
    """The parts that match just this text."""
    if "\n" not in text:
        return [Literal(fold_case(text) if ignore_case else text)] if text else []
    first, *others = (fold_case(text) if ignore_case else text).split("\n")
    parts: list[Node] = [Literal(first)]
    for line in others:
        parts += [NEWLINE, Literal(line)]
    return [part for part in parts if not isinstance(part, Literal) or part.text]


@cache
def parse(text: str, groups_before: int, ignore_case: bool) -> tuple[tuple[Node, ...], int]:
    """The parts, and the number of groups once this expression's own are counted too."""
    parser = _Parser(text, groups_before, ignore_case)
    return tuple(parser.alternatives(depth=0)), parser.groups


class _Parser:
    def __init__(self, text: str, groups_before: int, ignore_case: bool) -> None:
        self.text = text
        self.at = 0
        self.ignore_case = ignore_case
        self.groups_before = self.groups = groups_before
        self.closed_groups: dict[int, list[Node]] = {}

    def peek(self, length: int = 1) -> str:
        return self.text[self.at : self.at + length]

    def accept(self, prefix: str) -> bool:
        found = self.text.startswith(prefix, self.at)
        self.at += len(prefix) * found
        return found

    def take(self, complaint: str) -> str:
        if not self.peek():
            raise RegexError(complaint)
        self.at += 1
        return self.text[self.at - 1]

    def alternatives(self, depth: int) -> list[Node]:
        if depth > _MAX_NESTING:
            raise RegexError(f"more than {_MAX_NESTING} nested groups")
        branches: list[list[Node]] = []
        while not branches or self.accept("|"):
            start, parts = self.at, list[Node]()
            while self.peek() not in ("", "|", ")" if depth else "|"):
                for part in self.repeated_atom(depth):
                    if (
                        parts
                        and isinstance(last := parts[-1], Literal)
                        and isinstance(part, Literal)
                    ):
                        parts[-1] = Literal(last.text + part.text)
                    else:
                        parts.append(part)
            if self.at == start:
                raise RegexError("empty (sub)expression")
            branches.append(parts)
        return branches[0] if len(branches) == 1 else [Choice(list(map(Series, branches)))]

    def at_repetition(self) -> bool:
        return self.peek() in ("*", "+", "?") or (
            self.peek() == "{" and self.peek(2)[1:] in _DIGITS
        )

    def repeated_atom(self, depth: int) -> list[Node]:
        if self.at_repetition():
            raise RegexError(_BAD_OPERAND)
        is_caret, atom = self.peek() == "^", self.atom(depth)
        if not self.at_repetition():
            return atom
        if is_caret:
            raise RegexError(_BAD_OPERAND)
        operator = self.take("")
        least, most = {"*": (0, None), "+": (1, None), "?": (0, 1)}.get(operator) or self.bounds()
        if self.at_repetition():
            raise RegexError(_BAD_OPERAND)
        return _repeated(atom, least, most)

    def bounds(self) -> tuple[int, int | None]:
        least = self.count()
        most = least if not self.accept(",") else self.count() if self.peek() in _DIGITS else None
        if most is not None and most < least:
            raise RegexError(_BAD_COUNT)
        if not self.accept("}"):
            raise RegexError(_BAD_COUNT if "}" in self.text[self.at :] else "braces not balanced")
        return least, most

    def count(self) -> int:
        number = 0
        while self.peek() in _DIGITS:
            if (number := 10 * number + int(self.take(""))) > _MAX_COUNT:
                raise RegexError(_BAD_COUNT)
        return number

    def atom(self, depth: int) -> list[Node]:
        character = self.take("")
        if character == "(":
            return self.group(depth)
        if character == ")":
            raise RegexError(_UNBALANCED_PARENTHESES)
        if character in "^$":
            return [Anchor(character)]
        if character == ".":
            return [OneOf(_ALL - {"\n"})]
        if character == "[":
            return [self.bracket()]
        if character == "\\":
            character = self.take("trailing backslash (\\)")
            if character in "123456789":
                return [self.back_reference(int(character))]
        return literal(character, self.ignore_case)

    def group(self, depth: int) -> list[Node]:
        if not self.peek():
            raise RegexError(_UNBALANCED_PARENTHESES)
        number = self.groups = self.groups + 1
        body = [] if self.peek() == ")" else self.alternatives(depth + 1)
        if not self.accept(")"):
            raise RegexError(_UNBALANCED_PARENTHESES)
        self.closed_groups[number - self.groups_before] = body
        return [Mark(number, closes=False), *body, Mark(number, closes=True)]

    def back_reference(self, number: int) -> Node:
        """It must be valid within this expression, but counts the groups of the whole pattern."""
        if number not in self.closed_groups:
            raise RegexError("invalid backreference number")
        like = Series(self.closed_groups[number]) if not self.groups_before else _ANYTHING
        return BackReference(number, like)

    def bracket(self) -> Node:
        for kind in "<>":
            if self.accept(f"[:{kind}:]]"):
                return Anchor(kind)
        is_negated, members = self.accept("^"), set[str]()
        if self.peek() in ("]", "-"):
            members.add(self.take(""))
        while self.peek() not in ("", "]") and self.peek(2) != "-]":
            members.update(self.bracket_term())
        if self.accept("-"):
            members.add("-")
        self.take(_UNBALANCED_BRACKETS)
        if self.ignore_case:
            members |= {character.swapcase() for character in members if character.isascii()}
        return OneOf(_ALL - members - {"\n"} if is_negated else members)

    def bracket_term(self) -> list[str]:
        if self.peek() == "-":
            raise RegexError(_BAD_RANGE)
        if self.accept("[:"):
            return self.character_class()
        if self.accept("[="):
            if self.peek() in ("-", "]"):
                raise RegexError(_BAD_ELEMENT)
            return [self.named_character("=]")]
        first = last = self.bracket_character()
        if self.peek() == "-" and self.peek(2) not in ("-", "-]"):
            self.take("")
            last = self.bracket_character()
        # C's characters are signed, so the bytes from 0x80 on come before all others.
        low, high = ((ord(character) + 128) % 256 for character in (first, last))
        if low > high:
            raise RegexError(_BAD_RANGE)
        return [chr((code + 128) % 256) for code in range(low, high + 1)]

    def character_class(self) -> list[str]:
        if not self.peek():
            raise RegexError(_UNBALANCED_BRACKETS)
        name = ""
        while self.peek().isalpha() and self.peek().isascii():
            name += self.take("")
        if name not in _CLASSES:
            raise RegexError(_BAD_CLASS)
        if not self.accept(":]"):
            raise RegexError(_BAD_CLASS if self.peek() else _UNBALANCED_BRACKETS)
        return re.findall(f"[{_CLASSES[name]}]", "".join(_ALL))

    def bracket_character(self) -> str:
        return self.named_character(".]") if self.accept("[.") else self.take(_UNBALANCED_BRACKETS)

    def named_character(self, closer: str) -> str:
        name, found, _ = self.text[self.at :].partition(closer)
        if not found:
            raise RegexError(_UNBALANCED_BRACKETS)
        self.at += len(name + closer)
        if len(name) == 1:
            return name
        for code, names in enumerate(_CHARACTER_NAMES.split()):
            if name in names.split(","):
                return chr(code)
        raise RegexError(_BAD_ELEMENT)


_DIGITS = frozenset("0123456789")
_ANYTHING = Repeat(OneOf(_ALL), optional=True)


def _repeated(atom: list[Node], least: int, most: int | None) -> list[Node]:
    """Spelled out as LLVM does it, because each part is then made as long as it can be in turn."""
    if least == 0 and most is not None:
        return [Choice([Series(_repeated(atom, 1, most)), Node()])] if most else []
    if most is not None:
        return [Choice([Series(atom), Node()])] * (most - least) + atom * least
    body = atom[0] if len(atom) == 1 else Series(atom)
    if isinstance(body, Literal):
        body = OneOf(body.text)
    return [*atom * (least - 1), Repeat(body, optional=least == 0)]
