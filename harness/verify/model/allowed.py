"""Which bit patterns the attributes of a scalar rule out."""

from __future__ import annotations

from functools import reduce
from operator import or_

import numpy as np

from harness.ir.tokens import Attributes
from harness.ir.types import Type
from harness.verify.langref.limits import float_classes, ranges
from harness.verify.model.arrays import Bits, Mask, ones
from harness.verify.model.ieee import format_of
from harness.verify.verdicts import NotChecked


def ruled_out(attributes: Attributes, scalar: Type, bits: Bits) -> Mask:
    found = np.zeros(len(bits), bool)
    if "range" in attributes:
        spans = ranges(attributes["range"], scalar.bits)
        found |= ~reduce(or_, (bits - start & ones(scalar.bits) < n for start, n in spans))
    if "nofpclass" in attributes:
        if not (format_ := format_of(scalar)):
            raise NotChecked(f"cannot model nofpclass on {scalar}")
        found |= format_.is_in_class(bits, float_classes(attributes["nofpclass"]))
    if "nonnull" in attributes:
        found |= bits == 0
    if "align" in attributes:
        found |= bits % int(attributes["align"]) != 0
    return found
