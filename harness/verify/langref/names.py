"""The name of an operation: an instruction's op, or an intrinsic's name without its types."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache

from harness.ir.values import Inst

# The operation that each `llvm.vector.reduce` repeats.
REDUCTIONS = {name: name for name in ("add", "mul", "and", "or", "xor", "fadd", "fmul")}
REDUCTIONS |= {name: f"llvm.{name}" for name in ("smin", "smax", "umin", "umax")}
REDUCTIONS |= {"fmin": "llvm.minnum", "fmax": "llvm.maxnum"}
REDUCTIONS |= {"fminimum": "llvm.minimum", "fmaximum": "llvm.maximum"}
_TYPE_SUFFIX = re.compile(r"\.((nx)?v\d+)?(b?f\d+|ppcf128|i\d+|p\d+|sl_\w+)$")


def operation(inst: Inst) -> str:
    return _shortenings(inst.callee)[-1] if inst.call else inst.op


def name_among(names: Container[str], callee: str) -> str:
    """The end of `interp.p1` is no pointer type, nor that of `mul.i24` an integer's."""
    return next((name for name in _shortenings(callee) if name in names), "")


@lru_cache(maxsize=4096)
def _shortenings(callee: str) -> list[str]:
    names = [callee]
    while _TYPE_SUFFIX.search(names[-1]):
        names.append(names[-1].rpartition(".")[0])
    return names
