"""What every dialect does: split an output into functions, and turn each into directives."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.dialects.escaping import Escaper
from harness.dialects.format import CheckFormat
from harness.dialects.llvm_ir import without_comment

OWN_SCRIPT = "harness update"
# The starts of directives, after the prefix, padded so that their patterns line up.
LABEL, SAME, NEXT, LATER = "-LABEL: ", "-SAME: ", "-NEXT:  ", ":       "
WHOLE = CheckFormat((("function-signature", ""),))  # for comparing outputs: it scrubs nothing
ANYWHERE = ":  "  # in a filtered block
_INNER_BLANKS = re.compile(r"(?<=\S)[ \t]+")


@dataclass(frozen=True)
class Listing:
    header: str  # the `define` line, or the label
    lines: tuple[str, ...]
    extras: tuple[str, ...] = ()  # what else an option asks for: attributes, or the fixed stack


class Piece(NamedTuple):
    """A function's part of an output."""

    name: str
    start: int
    end: int
    listing: Listing


class Written(NamedTuple):
    """A directive that a test has."""

    text: str  # from the end of its prefix
    previous: str | None  # the suffix of the generated one before it
    in_section: bool  # between the rules that enclose the checks of globals
    is_exact: bool  # as in `Context`


@dataclass
class Context:
    """What one block of checks depends on, besides its listing."""

    format: CheckFormat
    escaper: Escaper
    old: Sequence[str] = ()  # the patterns of the block that it replaces
    globals: dict[str, str] = field(default_factory=dict)  # the variables that are set already
    lasting: Collection[str] = ()  # the globals whose variables must outlive a LABEL
    is_in_only_block: bool = False  # of a MIR function
    is_exact: bool = False  # FileCheck takes every blank after the colon for a part of the line


class Dialect:
    name: str
    script = OWN_SCRIPT  # or LLVM's, which writes the same checks
    ends_each_block = False  # with an empty comment; otherwise one stands between two blocks

    def recognises(self, output: str) -> bool:
        return any(self.pieces(output, WHOLE, ""))

    def pieces(self, output: str, format_: CheckFormat, architecture: str) -> Iterator[Piece]:
        raise NotImplementedError

    def block(self, listing: Listing, context: Context) -> list[str]:
        """The directives, each without its prefix."""
        raise NotImplementedError

    def could_write(self, written: Written, format_: CheckFormat) -> bool:
        """Generated directives are of a few kinds, and padded so that their patterns line up."""
        starts = ("-LABEL:", "-SAME:", "-EMPTY:", NEXT, LATER)
        return written.text.startswith((*starts, ANYWHERE) if format_.is_filtered else starts)

    def indent(self, context: Context) -> str:
        """For the comments that hold a block, where the dialect minds."""
        return ""

    def common(self, listings: Sequence[Listing]) -> Listing | None:
        """One whose checks are right for all of them."""
        return listings[0] if len(set(listings)) == 1 else None

    def listings(
        self, output: str, format_: CheckFormat | None = None, architecture: str = ""
    ) -> dict[str, Listing]:
        pieces = list(self.pieces(output.replace("\r\n", "\n"), format_ or WHOLE, architecture))
        return dict(zip(numbered(each.name for each in pieces), (each.listing for each in pieces)))

    def owners(self, output: str) -> dict[int, str]:
        """The function that each line is in, by its number from 1."""
        owners, line, done = dict[int, str](), 1, 0
        pieces = list(self.pieces(output, WHOLE, ""))
        for name, (_, start, end, _) in zip(numbered(each.name for each in pieces), pieces):
            line, done = line + output.count("\n", done, start), start
            last = line + output.count("\n", start, end - 1)
            owners |= dict.fromkeys(range(line, last + 1), name)
        return owners

    def spliced(self, whole: str, other: str, functions: Collection[str]) -> str:
        """The whole output, with these functions taken from another."""
        new = {each.name: other[each.start : each.end] for each in self.pieces(other, WHOLE, "")}
        parts, done, wanted = list[str](), 0, new.keys() & functions
        for name, start, end, _ in self.pieces(whole, WHOLE, ""):
            if name in wanted:
                parts += whole[done:start], new[name]
                done = end
        return "".join(parts) + whole[done:]

    def trailers(self, output: str) -> list[list[str]]:
        """The lines between each function and the next."""
        output = output.replace("\r\n", "\n")
        pieces = list(self.pieces(output, WHOLE, ""))
        limits = [*(each.start for each in pieces[1:]), len(output)]
        return [output[each.end : limit].splitlines() for each, limit in zip(pieces, limits)]

    def outside_functions(self, output: str) -> tuple[str, ...]:
        """The other lines, less comments and the compiler's version."""
        edges = [at for each in self.pieces(output, WHOLE, "") for at in (each.start, each.end)]
        gaps = (output[start:end] for start, end in zip([0, *edges[1::2]], [*edges[::2], None]))
        lines = (" ".join(without_comment(line).split()) for line in "".join(gaps).splitlines())
        return tuple(line for line in lines if line and not line.startswith(".ident"))


def numbered(names: Iterable[str]) -> Iterator[str]:
    """Distinct names: one that comes again gets its number."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}#{seen[name]}"


def unnumbered(name: str) -> str:
    """A name may have a `#` of its own, as those of ARM64EC do."""
    return re.sub(r"#\d+$", "", name)


def described(name: str) -> str:
    """One of those names, for a message. What is no function has none, or only a number."""
    return f"@{name}" if unnumbered(name) else "the output"


def evened(line: str) -> str:
    return _INNER_BLANKS.sub(" ", line.rstrip(" \t")).expandtabs(2)


def scrubbed(listing: Listing, escaper: Escaper) -> Listing:
    header, lines = escaper.scrubbed(listing.header), tuple(map(escaper.scrubbed, listing.lines))
    return replace(listing, header=header, lines=lines)
