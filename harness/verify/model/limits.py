"""The attributes and metadata that rule some values of a scalar out."""

from __future__ import annotations

import re
from functools import reduce
from operator import or_

import numpy as np

from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.ir.types import Type
from harness.ir.values import Inst
from harness.verify.model.arrays import Bits, Mask, ones
from harness.verify.model.behaviour import NotChecked
from harness.verify.model.ieee import format_of

POISONING = ("range", "nofpclass", "nonnull", "align")
DEREFERENCEABLE = ("dereferenceable", "dereferenceable_or_null")
METADATA = (*POISONING, *DEREFERENCEABLE, "noundef")

_CLASSES = {
    name: 1 << n
    for n, name in enumerate("snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf".split())
} | {"nan": 3, "inf": 516, "norm": 264, "sub": 144, "zero": 96, "all": 1023}


def of_metadata(inst: Inst, symbols: Symbols) -> Attributes:
    """An instruction's metadata, as the attributes that say the same."""
    return {
        kind: " ".join(operand.split()[-1] for operand in symbols.node(node))
        for kind, node in inst.attachments.items()
        if kind in METADATA
    }


def ranges(text: str, width: int) -> list[tuple[int, int]]:
    """The start and the length of each. One may wrap round."""
    words = re.findall(r"(?<!\w)-?\d+|true|false", text)
    ends = [int({"true": "1", "false": "0"}.get(word, word)) for word in words]
    return [(a & ones(width), b - a & ones(width)) for a, b in zip(ends[::2], ends[1::2])]


def ruled_out(attributes: Attributes, scalar: Type, bits: Bits) -> Mask:
    found = np.zeros(len(bits), bool)
    if "range" in attributes:
        spans = ranges(attributes["range"], scalar.bits)
        found |= ~reduce(or_, (bits - start & ones(scalar.bits) < n for start, n in spans))
    if "nofpclass" in attributes:
        if not (format_ := format_of(scalar)):
            raise NotChecked(f"cannot model nofpclass on {scalar}")
        classes = (_CLASSES.get(word) or int(word) for word in attributes["nofpclass"].split())
        found |= format_.is_in_class(bits, reduce(or_, classes))
    if "nonnull" in attributes:
        found |= bits == 0
    if "align" in attributes:
        found |= bits % int(attributes["align"]) != 0
    return found
