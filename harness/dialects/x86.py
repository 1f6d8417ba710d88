"""What LLVM's tests of x86 leave open, because it changes with every other change."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.dialects.escaping import pattern
from harness.dialects.format import CheckFormat

ARCHITECTURES = r"x86|i\d86|amd64"
SIGNS = re.compile(r"\bret[lq]\b|%[re](?:[a-d]x|[sd]i|[sbi]p)\b|\.(?:att|intel)_syntax")

_VECTOR = r"(?:[xyz]mm\d+|mem)(?: \{%k\d+\}(?: \{z\})?)?"
_SHUFFLE = re.compile(rf"(\s*\w+) [^#]+#+ ({_VECTOR} = (.*))")
_SPILL_SLOT = re.compile(r"-?\d+\(%([er])[sb]p\)(?=.*(?:Spill|Reload)$)")
_STACK_OFFSET = re.compile(r"\d+(?=\(%[er]sp\))")
_RELATIVE = re.compile(r"[.\w]+(?=\(%rip\))")
_POOL = r"\.?LCPI[0-9]+_[0-9]+"


def scrubbed(line: str, format_: CheckFormat) -> str:
    shuffle = _SHUFFLE.fullmatch(line)
    if shuffle and not (format_.has("no_x86_scrub_mem_shuffle") and "mem" in shuffle[3]):
        line = f"{shuffle[1]} {pattern('.*#+')} {shuffle[2]}"  # its comment says it better
    line = _SPILL_SLOT.sub(rf"{pattern('[-0-9]+')}(%\1{pattern('[sb]')}p)", line)
    if format_.switch("x86_scrub_sp", default=True):
        line = _STACK_OFFSET.sub(pattern("[0-9]+"), line)
    if format_.switch("x86_scrub_rip", default=False):
        line = _RELATIVE.sub(pattern(".*"), line)
    return re.sub(_POOL, lambda _: pattern(_POOL), line)


def with_any_return(lines: Sequence[str]) -> tuple[str, ...]:
    """Lets `retl` and `retq` match each other, so that 32 and 64 bits can share checks."""
    return tuple(re.sub(r"\bret[lq]\b", f"ret{pattern('[l|q]')}", line) for line in lines)
