"""What each atomic operation leaves in memory, whichever unit does it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from harness.verify.model import ieee
from harness.verify.model.arrays import Bits, signed, unsigned
from harness.verify.targets.amdgpu.wave import FORMATS, Wave

_ON_INTEGERS: dict[str, Callable[..., Any]] = {
    "swap": lambda old, new: new,
    "cmpswap": lambda old, new, expected: np.where(old == expected, new, old),
    "add": np.add,
    "sub": np.subtract,
    "rsub": lambda old, new: new - old,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "inc": lambda old, most: np.where(old >= most, 0, old + 1),
    "dec": lambda old, most: np.where((old == 0) | (old > most), most, old - 1),
    "cond_sub": lambda old, new: np.where(old >= new, old - new, old),
    "sub_clamp": lambda old, new: np.where(old >= new, old - new, 0),
}
_ON_FLOATS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "min": ieee.minimum,
    "max": ieee.maximum,
}
_SPELLINGS = {"wrxchg": "swap", "storexchg": "swap", "cmpst": "cmpswap", "cmpstore": "cmpswap"}
_SPELLINGS |= {"csub": "sub_clamp", "min_num": "min", "max_num": "max", "pk_add": "add"}
_NAME = re.compile(r"(?:([suf])(?=min|max))?(\w+?)(?:_rtn)?(?:_([biuf])(16|32|64)|_(x2))?")


class Atomic(NamedTuple):
    name: str
    kind: str  # "i", "f" or "u"
    width: int

    @staticmethod
    def named(text: str) -> Atomic | None:
        found = _NAME.fullmatch(text)
        assert found
        name = _SPELLINGS.get(found[2], found[2])
        kind = {"s": "i", "b": "u"}.get(found[1] or found[3], found[1] or found[3] or "u")
        is_known = name in (_ON_FLOATS if kind == "f" else _ON_INTEGERS)
        return Atomic(name, kind, int(found[4] or (64 if found[5] else 32))) if is_known else None

    @property
    def size(self) -> int:
        return max(self.width // 8, 4)  # halves come in pairs

    def apply(self, wave: Wave, *values: Bits) -> Bits:
        if self.kind != "f":
            numbers = (signed(each, self.width) if self.kind == "i" else each for each in values)
            return unsigned(_ON_INTEGERS[self.name](*numbers), self.width)
        format_, result = FORMATS[self.width], np.zeros_like(values[0])
        for at in range(0, 8 * self.size, self.width):
            parts = (
                wave.flush_operand(format_, unsigned(each >> at, self.width)) for each in values
            )
            bits = format_.encode(_ON_FLOATS[self.name](*map(format_.decode, parts)))
            result |= wave.flush_result(format_, bits) << at
        return result
