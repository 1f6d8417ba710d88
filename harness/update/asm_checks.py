"""The block of checks for a function's assembly."""

from harness.suite.listing import Listing
from harness.update.escaping import Escaper


def asm_block(prefix: str, listing: Listing, escaper: Escaper) -> list[str]:
    block = [f"; {prefix}-LABEL: {escaper.literal(listing.header)}"]
    for line in listing.lines:
        if not line:
            block.append(f"; {prefix}-EMPTY:")
        else:
            directive = f"{prefix}-NEXT:  " if block[1:] else f"{prefix}:       "
            block.append(f"; {directive}{escaper.literal(line)}")
    return block
