"""The attributes and metadata that rule some values of a scalar out."""

from __future__ import annotations

import re
from functools import reduce
from operator import or_

from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.ir.values import Inst

POISONING = ("range", "nofpclass", "nonnull", "align")
DEREFERENCEABLE = ("dereferenceable", "dereferenceable_or_null")
POINTEES = ("byval", "byref", "sret")
METADATA = (*POISONING, *DEREFERENCEABLE, "noundef")

FLOAT_CLASSES = {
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


def float_classes(text: str) -> int:
    """Those that a `nofpclass` names, as bits."""
    return reduce(or_, (FLOAT_CLASSES.get(word) or int(word) for word in text.split()))


def ranges(text: str, width: int) -> list[tuple[int, int]]:
    """The start and the length of each. One may wrap round."""
    words = re.findall(r"(?<!\w)-?\d+|true|false", text)
    ends = [int({"true": "1", "false": "0"}.get(word, word)) for word in words]
    return [(a % (1 << width), (b - a) % (1 << width)) for a, b in zip(ends[::2], ends[1::2])]
