"""Any other output: all of it, line by line."""

from __future__ import annotations

from collections.abc import Iterator

from harness.dialects.dialect import LATER, NEXT, Context, Dialect, Listing, Piece, Written
from harness.dialects.format import CheckFormat

NOTHING_MORE = "-NOT:   {{.}}"


class Text(Dialect):
    name = "text"

    def pieces(self, output: str, format_: CheckFormat, architecture: str) -> Iterator[Piece]:
        lines = output.removesuffix("\n").split("\n") if output else []
        yield Piece("", 0, len(output), Listing("", tuple(format_.filtered(lines))))

    def could_write(self, written: Written, format_: CheckFormat) -> bool:
        if written.text.split() == NOTHING_MORE.split() or written.text == "-NOT:{{.}}":
            return True
        is_unpadded = written.is_exact or written.text.partition(":")[2].startswith("{{^")
        is_plain = written.text.startswith((":", "-NEXT:"))
        return (is_unpadded and is_plain) or super().could_write(written, format_)

    def block(self, listing: Listing, context: Context) -> list[str]:
        block: list[str] = []
        is_filtered = context.format.is_filtered
        for line in listing.lines:
            start = NEXT if block and not is_filtered else LATER
            if line.strip(" \t") and context.is_exact:
                block.append(start.rstrip() + context.escaper.literal(line))
            elif line.strip(" \t"):
                block.append(start + context.escaper.literal(line.rstrip(" \t")))
            elif not is_filtered and (line or not block):
                block.append(start.rstrip() + ("{{^[[:blank:]]+$}}" if line else "{{^$}}"))
            elif not is_filtered:
                block.append("-EMPTY:")
        if is_filtered or context.format.has("filter-out-after"):
            return block
        return [*block, NOTHING_MORE.replace(" ", "") if context.is_exact else NOTHING_MORE]
