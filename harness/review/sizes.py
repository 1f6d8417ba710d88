"""How large a function's code is, in any dialect."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_NUMBER = r"(0x[0-9a-f]+|\d+)"
# A comment, a directive, a bracket, a label, or a field of MIR such as `liveins:`.
_NO_INSTRUCTION = re.compile(r"$|[.;#/!}()\]^]|\{(?!\{\.)|@(?!!?%)|bb\.\d|\S+:( |$)|DBG_")
_REGISTER_FILES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:; NumVgprs:|\.amdhsa_next_free_vgpr|\.num_vgpr,) {_NUMBER}$",
        rf"(?:; (?:Total)?NumSgprs:|\.amdhsa_next_free_sgpr|\.numbered_sgpr,) {_NUMBER}$",
    )
]
_PTX_REGISTERS = re.compile(r"\.reg .*<(\d+)>")
_STACK = re.compile(
    rf"(?:; ScratchSize:|\.amdhsa_private_segment_fixed_size|\.cfi_def_cfa_offset) {_NUMBER}$"
    r"|__local_depot\d+\[(\d+)\]"
)
_GROWTH = re.compile(
    rf"addi?(?:\.[dw])? \$?sp, \$?sp, -{_NUMBER}"
    rf"|sub(?:\.w)? sp, (?:sp, )?#{_NUMBER}"
    rf"|\[sp, #-{_NUMBER}\]!"
    rf"|sub[lq] \${_NUMBER}, %[er]sp"
)
_LEAVES_BLOCK = re.compile(r"\S+:( |$)|call|bl\b|ret")


class Size(NamedTuple):
    """In the order in which they count. What the code does not state is 0."""

    instructions: int = 0
    stack: int = 0  # bytes
    registers: int = 0

    def minus(self, other: Size) -> Size:
        return Size(*(own - theirs for own, theirs in zip(self, other)))


def is_instruction(line: str) -> bool:
    return not _NO_INSTRUCTION.match(line.strip())


def size_of(lines: Sequence[str], remarks: Sequence[str] = ()) -> Size:
    """`remarks` are the lines about the function that follow its code."""
    texts = [" ".join(line.split()) for line in (*lines, *remarks)]
    registers = sum(max(_stated(each, texts), default=0) for each in _REGISTER_FILES)
    registers += sum(_stated(_PTX_REGISTERS, texts))
    stack = max([*_stated(_STACK, texts), _frame(texts)])
    return Size(sum(map(is_instruction, lines)), stack, registers)


def _frame(lines: Sequence[str]) -> int:
    """A large one is made in several steps."""
    largest = size = 0
    for line in lines:
        step = sum(_stated(_GROWTH, [line])) << (12 if "lsl #12" in line else 0)
        size = 0 if _LEAVES_BLOCK.match(line) else size + step
        largest = max(largest, size)
    return largest


def _stated(pattern: re.Pattern[str], lines: Sequence[str]) -> list[int]:
    numbers = (found[found.lastindex or 0] for found in map(pattern.search, lines) if found)
    return [int(each, 16 if "x" in each else 10) for each in numbers]
