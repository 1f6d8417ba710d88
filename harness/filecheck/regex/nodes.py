"""The parts of a regular expression, each a function from sets of positions to sets of positions.

Bit n of a set is the position just before character n of a window. `forward` gives the positions
at which the part can end if it starts at one of the given ones; `backward` is the reverse.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

_DENSE = 64  # past so many occurrences, finding a string one at a time is the slower way


class Window:
    """Whole lines of the input, with the positions of the characters that were asked about."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.last = 1 << len(text)
        self.everywhere = 2 * self.last - 1
        self.cut_short = False  # a match could have gone on into the next line
        self._reversed = text[::-1].encode("latin-1")
        self._masks: dict[bytes | str, int] = {}

    def members(self, table: bytes) -> int:
        """The positions before the characters that the table translates to `1`."""
        if table not in self._masks:
            self._masks[table] = int(self._reversed.translate(table) or b"0", 2)
        return self._masks[table]

    def occurrences(self, needle: str) -> int:
        if needle in self._masks:
            return self._masks[needle]
        mask, at, count = 0, self.text.find(needle), 0
        while at >= 0 and count < _DENSE:
            mask, at, count = mask | 1 << at, self.text.find(needle, at + 1), count + 1
        if at >= 0:
            mask = self.everywhere
            for distance, character in enumerate(needle):
                mask &= self.members(table_of(character)) >> distance
        self._masks[needle] = mask
        return mask


def table_of(characters: Iterable[str]) -> bytes:
    table = bytearray(b"0" * 256)
    for character in characters:
        table[ord(character)] = ord("1")
    return bytes(table)


class Node:
    """By itself, a part that matches the empty string."""

    children: Sequence[Node] = ()
    has_newline = False  # whether a match can contain one
    refers_back = False

    def adopt(self, children: Sequence[Node]) -> None:
        self.children = children
        for child in children:
            self.has_newline |= child.has_newline
            self.refers_back |= child.refers_back

    def forward(self, starts: int, window: Window) -> int:
        return starts

    def backward(self, ends: int, window: Window) -> int:
        return ends


class Mark(Node):
    """Where a group opens or closes."""

    def __init__(self, group: int, closes: bool) -> None:
        self.group = group
        self.closes = closes


class Literal(Node):
    """Characters other than newline."""

    def __init__(self, text: str) -> None:
        self.text = text

    def forward(self, starts: int, window: Window) -> int:
        return (starts & window.occurrences(self.text)) << len(self.text)

    def backward(self, ends: int, window: Window) -> int:
        return ends >> len(self.text) & window.occurrences(self.text)


class OneOf(Node):
    def __init__(self, characters: Iterable[str]) -> None:
        self.table = table_of(characters)
        self.has_newline = self.table[ord("\n")] == ord("1")

    def forward(self, starts: int, window: Window) -> int:
        if self.has_newline and starts >= window.last:
            window.cut_short = True
        return (starts & window.members(self.table)) << 1

    def backward(self, ends: int, window: Window) -> int:
        return ends >> 1 & window.members(self.table)


NEWLINE = OneOf("\n")
_WORD = table_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz")


class Anchor(Node):
    """The start (^) or end ($) of a line, or the start (<) or end (>) of a word."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def forward(self, starts: int, window: Window) -> int:
        if self.kind in "^$":
            newlines = window.members(NEWLINE.table)
            return starts & (newlines << 1 | 1 if self.kind == "^" else newlines | window.last)
        before_letter = window.members(_WORD)
        after_letter = before_letter << 1
        return (
            starts
            & (before_letter if self.kind == "<" else after_letter)
            & (before_letter ^ after_letter)
        )

    def backward(self, ends: int, window: Window) -> int:
        return self.forward(ends, window)


class Series(Node):
    def __init__(self, parts: Sequence[Node]) -> None:
        self.adopt(parts)

    def forward(self, starts: int, window: Window) -> int:
        for part in self.children:
            if not starts:
                break
            starts = part.forward(starts, window)
        return starts

    def backward(self, ends: int, window: Window) -> int:
        for part in reversed(self.children):
            if not ends:
                break
            ends = part.backward(ends, window)
        return ends


class Choice(Node):
    def __init__(self, branches: Sequence[Node]) -> None:
        self.adopt(branches)

    def forward(self, starts: int, window: Window) -> int:
        ends = 0
        for branch in self.children:
            ends |= branch.forward(starts, window)
        return ends

    def backward(self, ends: int, window: Window) -> int:
        starts = 0
        for branch in self.children:
            starts |= branch.backward(ends, window)
        return starts


class Repeat(Node):
    """The body once or more; or, if `optional`, any number of times."""

    def __init__(self, body: Node, optional: bool) -> None:
        self.body = body
        self.adopt([body])
        self.optional = optional

    def forward(self, starts: int, window: Window) -> int:
        body = self.body
        reached = new = starts if self.optional else body.forward(starts, window)
        if isinstance(body, OneOf):
            # Adding a position to a run of members carries it through the whole run.
            members = window.members(body.table)
            reached |= (reached & members) + members ^ members
            new = reached & window.last
        while new:
            new = body.forward(new, window) & ~reached
            reached |= new
        return reached

    def backward(self, ends: int, window: Window) -> int:
        body = self.body
        reached = new = ends if self.optional else body.backward(ends, window)
        if isinstance(body, OneOf):
            # No carry runs this way, so jump over 1, 2, 4... members at a time.
            runs, length = window.members(body.table), 1
            while runs:
                reached |= reached >> length & runs
                runs, length = runs & runs >> length, 2 * length
            return reached
        while new:
            new = body.backward(new, window) & ~reached
            reached |= new
        return reached


class BackReference(Node):
    """The text of a group again. As a set of positions, it is anything that the group can match."""

    def __init__(self, group: int, like: Node) -> None:
        self.group = group
        self.like = like
        self.has_newline = like.has_newline
        self.refers_back = True

    def forward(self, starts: int, window: Window) -> int:
        return self.like.forward(starts, window)

    def backward(self, ends: int, window: Window) -> int:
        return self.like.backward(ends, window)
