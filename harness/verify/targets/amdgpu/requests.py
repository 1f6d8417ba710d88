"""Buffers and images as compiled code meets them.

The bytes of a plain buffer are memory, in a place of their own for each descriptor and index.
Anything else is a request, which the output must make with the same operands to get its answer.
"""

from __future__ import annotations

from collections.abc import Sequence

from harness.ir.types import F32
from harness.verify.model.arrays import Bits, ones, scramble
from harness.verify.model.inputs import look_up

STATUS = 99  # the channel of the word that tfe adds


def descriptor_key(words: Sequence[Bits]) -> Bits:
    return scramble(words[0] + 1, *words[1:])


def buffer_address(descriptor: Bits, index: Bits | None, offset: Bits) -> Bits:
    key = descriptor if index is None else scramble(descriptor, index)
    return 1 << 62 | key >> 36 << 33 | offset & ones(32)


def texel(key: Bits, channel: int) -> Bits:
    """As a float. With D16 it is rounded to a half."""
    return look_up(F32, scramble(key, channel))


def channels(kind: str, dmask: int) -> list[int]:
    """A gather has four texels of one channel, and so has gfx11's load of four samples."""
    if kind in ("gather4", "msaa.load"):
        return [dmask << 4 | n for n in range(4)]
    return [n for n in range(4) if dmask >> n & 1] or [0]
