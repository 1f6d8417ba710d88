"""Everything that a function can read: its arguments, memory, and the device's state.

Each value is made when it is first asked for, and both runs then get the same one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from harness.ir.types import F16, F32, I32, PointerType, Type
from harness.ir.values import Argument, Const, Function, Inst, lanes_of
from harness.verify.model import samples, scalars
from harness.verify.model.arrays import WORD, Bits, ones, scramble, token
from harness.verify.model.behaviour import Seen
from harness.verify.model.choices import Choices
from harness.verify.model.ieee import format_of
from harness.verify.model.samples import Theme

DEFAULT_COUNT = 1000
MAX_COUNT = 1_000_000  # all of them are in memory at once
EXHAUSTIVE_BITS = 16
ADDRESS_BITS = 48
GENERIC_POINTER = 1 << 46  # set in the addresses of flat pointers, which might be in the LDS

# After the tables' themes come three that we make up from the function.
_OWN_CONSTANTS, _ECHO, _MIXED = range(len(Theme), len(Theme) + 3)
_THEMES = np.array([*Theme, Theme.TIES, _OWN_CONSTANTS, _ECHO, _MIXED, _MIXED])
_ALIAS_METADATA = re.compile(r"!(tbaa|alias\.scope|noalias) ")
_SHARING = {"noalias", "readonly", "readnone"}
_THEME_OF_KEY = np.array([*Theme, *[Theme.MODERATE, Theme.SHORT] * 3 + [Theme.RANDOM] * 4])


class Inputs:
    def __init__(
        self,
        function: Function,
        count: int,
        seed: int,
        passing_half: Callable[[Bits], Bits] | None = None,
    ) -> None:
        """`passing_half` is what the calling convention does to a half argument."""
        self._passing_half = passing_half
        self._unspent = _input_bits(function)
        self.is_exhaustive = 0 < self._unspent <= EXHAUSTIVE_BITS
        self.count = max(count, 1 << self._unspent) if self.is_exhaustive else count
        self.drawn: list[Seen] = []  # for reports
        self._random = np.random.default_rng([seed, token(function.name)])
        self._themes = np.resize(_THEMES, self.count)
        self._salt = self._random.integers(0, 1 << 63, self.count, WORD)
        self._constants = _constants(function)
        self._last: dict[int, Bits] = {}  # by width
        self._shared_address = self._address()
        self._may_alias = not any(_ALIAS_METADATA.search(inst.metadata) for inst in function)
        self.arguments = {
            argument: self._argument(argument, number)
            for number, argument in enumerate(function.arguments)
        }

    def draw(self, name: str, scalar: Type) -> Bits:
        """A new input."""
        width = scalars.width(scalar)
        if isinstance(scalar, PointerType):
            bits = self._pointer(scalar, self._address())
        elif self.is_exhaustive and width <= self._unspent:
            self._unspent -= width
            bits = np.arange(self.count, dtype=WORD) >> self._unspent & ones(width)
        else:
            bits = self._last[width] = self._sample(scalar)
        self.drawn.append(Seen(name, scalar, Choices.exactly(bits)))
        return bits

    def workitem_id(self, axis: str, limit: int) -> Bits:
        return look_up(I32, self.noise("workitem", axis)) % limit

    def workgroup_id(self, axis: str) -> Bits:
        return look_up(I32, self.noise("workgroup", axis))

    def noise(self, *key: Bits | int | str) -> Bits:
        """64 arbitrary bits that depend on nothing but the key and the input."""
        return scramble(self._salt, *key)

    def unknown(self, key: str, scalar: Type) -> Bits:
        """Some value of the type, and always the same one for the key."""
        if isinstance(scalar, PointerType):
            return self._pointer(scalar, self.noise(key) >> 32 << 8 | 1 << 41)
        return look_up(scalar, self.noise(key))

    def interpolants(self, attribute: int, channel: int, primitive: Bits) -> list[Bits]:
        """The floats P0, P10 and P20 of a pixel shader's attribute."""
        return [look_up(F32, self.noise(attribute, channel, primitive, n)) for n in range(3)]

    def _argument(self, argument: Argument, number: int) -> list[Bits]:
        types, values = scalars.scalar_types(argument.type), []
        for name, scalar in zip(scalars.names(f"%{argument.name or number}", argument.type), types):
            if not argument.users:
                bits = self.unknown(name, scalar)
            elif isinstance(scalar, PointerType):
                # Now and then all pointers are the same, to catch a load moved past a store.
                may_alias = scalar.address_space in (0, 1) and not argument.attributes & _SHARING
                is_shared = (np.arange(self.count) % 7 == 6) & may_alias & self._may_alias
                address = np.where(is_shared, self._shared_address, self._address())
                bits = self._pointer(scalar, address)
                self.drawn.append(Seen(name, scalar, Choices.exactly(bits)))
            else:
                bits = self.draw(name, scalar)
                if self._passing_half and scalar is F16:
                    bits[:] = self._passing_half(bits)
            values.append(bits)
        return values

    def _address(self) -> Bits:
        """Aligned and far from all others. Some lie just below a carry into the high word."""
        address = self._random.integers(1 << 40, GENERIC_POINTER >> 1, self.count, WORD) >> 7 << 7
        return np.where(address & 1 << 8, address | 0xFFFF_FF80, address)

    @staticmethod
    def _pointer(type_: PointerType, address: Bits) -> Bits:
        generic = 0 if type_.address_space else GENERIC_POINTER
        return (address | generic) & ones(scalars.width(type_))

    def _sample(self, scalar: Type) -> Bits:
        width, format_, random = scalars.width(scalar), format_of(scalar), self._random
        column, mixed, twist = random.integers(0, samples.COLUMNS, (3, self.count))
        themes = np.where(self._themes == _MIXED, mixed % _MIXED, self._themes)
        bits = _table(scalar)[np.where(themes < len(Theme), themes, mixed % len(Theme)), column]
        bits = np.where(themes == Theme.RANDOM, random.integers(0, 1 << 64, len(bits), WORD), bits)
        if constants := self._constants[scalar]:
            own = np.array(sorted(constants), WORD)[column % len(constants)]
            bits = np.where((themes == _OWN_CONSTANTS) & (mixed & 48 != 0), own, bits)
        if width in self._last:
            bits = np.where(themes == _ECHO, self._last[width], bits)
        # Constants and echoes also come negated, and one step to either side.
        negated = bits ^ format_.sign if format_ else -bits
        varied = np.where(twist & 4, negated, bits) + np.array([0, 0, 1, -1]).view(WORD)[twist & 3]
        return np.where(themes < len(Theme), bits, varied) & ones(width)


def look_up(scalar: Type, key: Bits) -> Bits:
    """A value that depends only on the key. Few are special, so that most keys give their own."""
    return _table(scalar)[_THEME_OF_KEY[key >> 60], key % samples.COLUMNS]


def _table(scalar: Type) -> Bits:
    format_ = format_of(scalar)
    return samples.float_table(format_) if format_ else samples.integer_table(scalars.width(scalar))


def _input_bits(function: Function) -> int:
    """The bits of the arguments that are used and of the values that are loaded, less pointers."""
    read = [argument for argument in function.arguments if argument.users]
    types = [value.type for value in (*read, *(inst for inst in function if inst.op == "load"))]
    return sum(
        scalars.width(scalar)
        for type_ in types
        for scalar in scalars.scalar_types(type_)
        if not isinstance(scalar, PointerType)
    )


def _constants(function: Function) -> dict[Type, set[int]]:
    found = defaultdict(set)
    for inst in function:
        for operand in inst.operands:
            for lane in lanes_of(operand) or ():
                if isinstance(lane, Const) and lane.type.bits <= 64:
                    found[lane.type].add(lane.bits)
    # In `x + 1000 == 5000`, what matters is 4000.
    for inst in function:
        match inst:
            case Inst(
                "icmp", [Inst("add" | "sub" | "xor" as op, [_, Const(step)]), Const(goal) as k]
            ):
                undone = {"add": goal - step, "sub": goal + step, "xor": goal ^ step}[op]
                found[k.type].add(undone & ones(min(k.type.bits, 64)))
    return found
