"""What a node, and later its instruction, says besides its operands."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\$(\$|\d+|\{\d+\}|)")  # in the template of an InlineAsm


class Space(Enum):
    FLAT = auto()
    GLOBAL = auto()
    LDS = auto()
    CONSTANT = auto()  # it does not change while the program runs
    RESOURCE = auto()  # behind a descriptor


class BufferFormat(NamedTuple):
    """Of a buffer access that converts its elements."""

    channels: int
    code: int | None = None  # in the instruction; otherwise the descriptor has it


class Image(NamedTuple):
    operation: str  # as in its mnemonic: sample_c_lz, get_resinfo
    dimension: str  # as in its intrinsic
    dmask: int
    has_sampler: bool
    takes_derivatives: bool
    has_channel_for_each_bit: bool  # of the dmask; a gather has four texels of one
    unorm: bool
    a16: bool
    lwe: bool


@dataclass(frozen=True)
class Access:
    space: Space
    bits: int  # that it moves; a status counts for an image, but not for a buffer
    is_volatile: bool = False
    is_signed: bool = False  # a narrow load fills its register with the sign, not with zeros
    offset: int = 0
    policy: int = 0  # the cache bits of an intrinsic
    is_invariant: bool = False  # a buffer that the scalar unit may read
    has_index: bool = False
    has_offset_register: bool = False
    d16: bool = False
    tfe: bool = False  # it also loads a status
    format: BufferFormat | None = None
    image: Image | None = None


class Export(NamedTuple):
    target: int
    enabled: int  # a bit for each channel
    is_packed: bool  # two halves in each source
    is_last: bool
    has_valid_mask: bool


class Fence(NamedTuple):
    scope: int  # 0 for the workgroup, 1 for the agent, 2 for the system
    acquires: bool
    releases: bool


class Attribute(NamedTuple):
    """What a pixel shader interpolates."""

    number: int
    channel: int


class Symbol(NamedTuple):
    name: str  # as the assembler knows it
    is_indirect: bool  # what is wanted is its entry in the global offset table


class InlineAsm(NamedTuple):
    template: str
    output: str  # a constraint without its `=`, or ""
    inputs: list[str]


Detail = Access | Export | Fence | Attribute | Symbol | InlineAsm
