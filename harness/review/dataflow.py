"""A function's lines apart from the names of its values, to tell a renaming from a real change."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher

from harness.review.instructions import Line, Order, in_assembly, in_ir

# The registers that calling conventions give a meaning, under the names that `Line` has.
_RESULT = re.compile(r"(f?a|[xrvsdq]|mm)0$|a$")
_ARGUMENT = re.compile(r"(f?a|[xrvsdq]|mm)[0-7]$|[acd]$|[sd]i$|%r[89]$")
_PRESERVED = re.compile(r"f?s\d+$|x(19|2\d)$|r([4-9]|\d\d)$|bp?$|%r1[2-5]$|[dvq]([89]|1[0-5])$")
_PRESERVED_ON_GPU = re.compile(r"s[3-9]\d$|v[4-9]\d$|[sv]\d{3}$")
_RETURNS = re.compile(r"ret|bx lr|blr$|pop.* pc|s_setpc")
_CALLS = re.compile(
    r"call|tail|bl[xr]?\b|jalr?\b|s_swappc|(jmp|b) [^<]|(i?div|mul)[bwlq] |cltd|cqto"
)


class Flow:
    def __init__(self, header: str, lines: Sequence[str]) -> None:
        self.is_assembly = header.endswith(":") or ("@" not in header and header.endswith("("))
        self.lines = [self._line(text.strip()) for text in lines]
        self.header = self._line("" if self.is_assembly else header.strip())

    @property
    def forms(self) -> list[str]:
        return [line.form for line in (self.header, *self.lines)]

    def values(self, known: dict[Hashable, int]) -> list[int]:
        """A number for what each line computes. Equal ones in `known` get the same."""

        def number(*what: Hashable) -> int:
            return known.setdefault(what, len(known))

        labels = [name for line in self.lines if line.is_label for name in line.names[:1]]
        holds = {name: number("label", n) for n, name in enumerate(labels)}
        holds |= {name: number("argument", n) for n, name in enumerate(self.header.names)}
        ahead = {} if self.is_assembly else self._used_ahead({*holds})
        holds |= {name: number("later", n) for name, n in ahead.items()}
        found, unread = [number(self.header.form)], self._unread()
        stretch = effects = 0
        for index, line in enumerate(self.lines):
            stretch += line.order is Order.FIXED
            effects += line.order is Order.CHANGES
            position = stretch, None if line.order is Order.FREE else effects
            operands = tuple(holds.get(name, name) for name in line.reads)
            handed_over = frozenset((n, holds[n]) for n in self._handed_over(line, holds))
            # A result that no line reads may be a call's argument, or what the function returns.
            places = tuple(n if (index, n) in unread else ahead.get(n) for n in line.writes)
            found.append(number(position, line.form, operands, handed_over, places))
            holds |= {name: number(found[-1], n) for n, name in enumerate(line.writes)}
        return found

    def has_same_paths(self, other: Flow) -> bool:
        """`values` follows the text. What crosses a branch must be renamed everywhere alike."""
        if not (self.is_assembly and any(line.is_label for line in self.lines)):
            return True
        own, theirs = ([(e.form, *e.names) for e in flow.lines] for flow in (self, other))
        if Counter(own) == Counter(theirs):
            return True
        carried, carried_there = self._carried(), other._carried()
        if self.forms != other.forms:
            return False
        pairs = {pair for a, b in zip(own, theirs) for pair in zip(a[1:], b[1:])}
        pairs = {(a, b) for a, b in pairs if a in carried or b in carried_there}
        return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})

    def preserved(self) -> set[str]:
        """The registers that it writes, and that a caller may expect to be kept."""
        is_for_gpu = any(line.form.startswith(("s_", "v_")) for line in self.lines)
        pattern = _PRESERVED_ON_GPU if is_for_gpu else _PRESERVED
        return {name for line in self.lines for name in line.writes if pattern.match(name)}

    def sources(self) -> list[list[int | str]]:
        """For each operand of each line, the line that made it, or else its name."""
        origins: dict[str, int | str] = {n: f"#{i}" for i, n in enumerate(self.header.names)}
        for index, line in enumerate(self.lines):
            ahead = line.names[:1] if line.is_label else [] if self.is_assembly else line.writes
            origins |= {name: index for name in ahead if name[0] != "$"}
        found = []
        for index, line in enumerate(self.lines):
            found.append([origins.get(name, name) for name in line.reads])
            origins |= dict.fromkeys(line.writes, index)
        return found

    def _handed_over(self, line: Line, names: Iterable[str]) -> Iterable[str]:
        if not self.is_assembly or line.order is not Order.FIXED:
            return ()
        if _RETURNS.match(line.form):
            return filter(_RESULT.match, names)
        return filter(_ARGUMENT.match, names) if _CALLS.match(line.form) else ()

    def _carried(self) -> set[str]:
        """The registers that some block reads before it writes them."""
        found, written = set[str](), set[str]()
        for line in self.lines:
            found |= {*line.reads} - written
            written = set() if line.is_label else written | {*line.writes}
        return found

    def _used_ahead(self, known: set[str]) -> dict[str, int]:
        """The values that a phi names before their definition, numbered."""
        written, found = {name for line in self.lines for name in line.writes}, dict[str, int]()
        for line in self.lines:
            for name in line.reads:
                if name in written and name not in known and name[0] != "$":
                    found.setdefault(name, len(found))
            known.update(line.writes)
        return found

    def _unread(self) -> set[tuple[int, str]]:
        """The physical registers that a line writes and no later one reads."""
        wanted, found = set[str](), set[tuple[int, str]]()
        for index, line in reversed(list(enumerate(self.lines))):
            physical = (name for name in line.writes if self.is_assembly or name[0] == "$")
            found |= {(index, name) for name in physical if name not in wanted}
            wanted = wanted - {*line.writes} | {*line.reads}
        return found

    def _line(self, text: str) -> Line:
        return in_assembly(text) if self.is_assembly else in_ir(text)


def gist(before: Flow, after: Flow) -> Hashable:
    """The lines that changed and how they connect. Other names and other lines do not matter."""
    old, new = ([line.form for line in flow.lines] for flow in (before, after))
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    twins = {a + n: b + n for a, b, size in blocks for n in range(size)}
    # Each side's lines that stay, by their place after the change.
    places = twins, {index: index for index in twins.values()}
    sources = [
        [
            [place.get(s, (side, s)) if isinstance(s, int) else s for s in own]
            for own in flow.sources()
        ]
        for side, (flow, place) in enumerate(zip((before, after), places))
    ]
    rewired = {b for a, b in twins.items() if _is_rewired(sources[0][a], sources[1][b])}
    numbers = dict[Hashable, int]()
    found: list[Hashable] = [before.forms[0], after.forms[0]] * (before.forms[0] != after.forms[0])
    for side, (forms, place) in enumerate(zip((old, new), places)):
        for index, form in enumerate(forms):
            if index not in place or place[index] in rewired:
                own = [*sources[side][index], place.get(index, (side, index))]
                found.append((side, form, *(numbers.setdefault(s, len(numbers)) for s in own)))
    return tuple(found)


def _is_rewired(old: Sequence[Hashable], new: Sequence[Hashable]) -> bool:
    """A line that only takes one new value in the place of an old one is not."""
    changed = {pair for pair in zip(old, new) if pair[0] != pair[1]}
    return len(changed) > 1 or any(tuple not in map(type, pair) for pair in changed)
