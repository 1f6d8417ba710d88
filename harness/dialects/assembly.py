"""Assembly as `llc` prints it, and the block of checks for a function of it."""

import re

from harness.dialects.dialect import Dialect, Listing
from harness.dialects.escaping import Escaper

_FUNCTION = re.compile(
    r"^(\S.*:)[ \t]*(?:;|#|//)+[ \t]*@(.+)\n((?:.*\n)*?)(?=\.?Lfunc_end\d+:|\t\.section)",
    re.MULTILINE,
)
ASSEMBLY = Dialect("utils/update_llc_test_checks.py", _FUNCTION)


def asm_block(prefix: str, listing: Listing, escaper: Escaper) -> list[str]:
    block = [f"; {prefix}-LABEL: {escaper.literal(listing.header)}"]
    for line in listing.lines:
        if not line:
            block.append(f"; {prefix}-EMPTY:")
        else:
            directive = f"{prefix}-NEXT:  " if block[1:] else f"{prefix}:       "
            block.append(f"; {directive}{escaper.literal(line)}")
    return block
