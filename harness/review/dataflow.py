"""A function's lines apart from the names of its values, to tell a renaming from a real change.

This reads only text. In doubt a name is kept, so that a change to it shows.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from harness.review.sizes import is_instruction

_VIRTUAL = re.compile(r"[%^$][-\w.$]+|^[-\w.$]+(?=:$)")
_PHYSICAL = re.compile(
    r"(?<![\w.@])(?:[vsa]\[\d+:\d+\]|%?(?:f[ast]|[xyz]mm|[a-z])\d{1,3}[dwb]?\b|%[a-z]{2,3}\d*\b)"
    r"|\.?\bL(?:BB|tmp|CPI|JTI|pcrel_hi)\d+(?:_\d+)?"
)
_X86 = re.compile(r"%(?:[re]?([abcd])[xl]|[re]?(si|di|bp|sp)l?|[xyz](mm\d+))$")
# Stores, comparisons, branches and the like, which only read their first operand.
_ONLY_READS = re.compile(
    r"\S*(store|_write_|_cmpx|bitcmp)|s_(cmp|set|send)|exp\b|(c\.|f)?s[bhwdq]\b|vs[a-z]*\d+\S*\.v"
    r"|v?st|v?push|f?c?cm[pn]|test|tst|teq|v?u?comi|[ct]bn?z|b(?!f|ic|s|clr|ext|inv|rev)|j|call|ret|tail"
)
_UPDATES = re.compile(r"\S*(mac|mla|mls|writelane)|movk|movt|bf[ix]|ins|s_(add|mul)k|s_cmov")
_X86_OVERWRITES = re.compile(r"mov|lea|pop|v(?!fn?m|perm[it]2|pternlog)|cvt|[lt]zcnt|pshuf")
_COMMENT = re.compile(r"\s(?:;|//|#|@) .*|^(?:;|//|#|@ ).*")


class Line(NamedTuple):
    form: str  # without its names
    names: list[str]  # in their order
    reads: list[str]
    writes: list[str]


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

        labels = [name for line in self.lines if _is_label(line) for name in line.names[:1]]
        holds = {name: number("label", n) for n, name in enumerate(labels)}
        holds |= {name: number("argument", n) for n, name in enumerate(self.header.names)}
        ahead = {} if self.is_assembly else self._used_ahead({*holds})
        holds |= {name: number("later", n) for name, n in ahead.items()}
        found, block, unread = [number(self.header.form)], 0, self._unread()
        for index, line in enumerate(self.lines):
            block += _is_label(line)
            operands = tuple(holds.get(name, name) for name in line.reads)
            # A result that no line reads may be a call's argument, or what the function returns.
            places = tuple(n if (index, n) in unread else ahead.get(n) for n in line.writes)
            found.append(number(block, line.form, operands, places))
            holds |= {name: number(found[-1], n) for n, name in enumerate(line.writes)}
        return found

    def has_same_paths(self, other: Flow) -> bool:
        """`values` follows the text. What crosses a branch must be renamed everywhere alike."""
        if not (self.is_assembly and any(map(_is_label, self.lines))):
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

    def _carried(self) -> set[str]:
        """The registers that some block reads before it writes them."""
        found, written = set[str](), set[str]()
        for line in self.lines:
            found |= {*line.reads} - written
            written = set() if _is_label(line) else written | {*line.writes}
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
        return _in_assembly(text) if self.is_assembly else _in_ir(text)


def _is_label(line: Line) -> bool:
    return line.form.endswith(":") and bool(line.names)


def _in_ir(text: str) -> Line:
    def names(part: str) -> list[str]:
        return [each if each[0] in "%^$" else f"%{each}" for each in _VIRTUAL.findall(part)]

    results, equals, rest = text.partition(" = ")
    if not (equals and re.match(r"(\w+ )*[%$]", results)):
        results, rest = "", text
    if text.startswith("^"):  # a block of MLIR, with its arguments
        return Line(_VIRTUAL.sub("%", text), names(text), names(text)[:1], names(text)[1:])
    # These may be the names of types or of stack slots, which no line defines, and so are kept.
    return Line(_VIRTUAL.sub("%", text), names(text), names(rest), names(results))


def _in_assembly(text: str) -> Line:
    text = _COMMENT.sub("", text)
    mnemonic = text.partition(" ")[0] if is_instruction(text) else ""
    words = _PHYSICAL.findall(text, len(mnemonic))
    operands = list(map(_registers, words))
    form = mnemonic + _PHYSICAL.sub(lambda found: _kind(found[0]), text[len(mnemonic) :])
    names = [name for own in operands for name in own]
    is_x86 = any(map(_X86.match, words)) or bool(re.match(r"\w+[bwlq] .*%r\d", text))
    last_or_first = -1 if is_x86 else 0
    target = text[len(mnemonic) :].strip().split(", ")[last_or_first]
    if not mnemonic or _ONLY_READS.match(mnemonic) or target.partition(".")[0] not in words:
        return Line(form, names, names, [])
    is_update = not _X86_OVERWRITES.match(mnemonic) if is_x86 else _UPDATES.match(mnemonic)
    written = operands.pop(last_or_first)
    return Line(form, names, names if is_update else [n for own in operands for n in own], written)


def _registers(word: str) -> list[str]:
    """Those that it is, or is a part of."""
    if span := re.fullmatch(r"(\w)\[(\d+):(\d{1,4})\]", word):
        return [f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1)]
    if x86 := _X86.match(word):
        return ["".join(x86.groups(""))]
    return [re.sub(r"(?<=\d)[dwb]$", "", re.sub("^w", "x", word))]


def _kind(word: str) -> str:
    """What stays of a register in any renaming: its file and its width."""
    if x86 := _X86.match(word):
        width = {"e": "d", "r": ""}.get(word[1], "b" if word.endswith("l") else "w")
        return f"<{word[:2]}>" if x86[3] else f"<%r{width}>"
    letters = re.sub(r"[^%a-zA-Z]", "", word)
    # RISC-V names the registers of one file a, s and t.
    return f"<{re.sub('[ast]$', 's', letters)}{len(_registers(word)) if '[' in word else ''}>"
