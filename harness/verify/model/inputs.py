"""The numbers that a function is tried on: one of each for every input."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from harness.ir.tokens import Attributes
from harness.ir.types import I32, ArrayType, IntType, PointerType, Type
from harness.ir.values import Const, Function, Inst, lanes_of
from harness.verify.langref import limits
from harness.verify.model import samples, scalars
from harness.verify.model.allowed import ruled_out
from harness.verify.model.arrays import WORD, Bits, Mask, filled, ones, scramble, token, unsigned
from harness.verify.model.choices import POISON, UNDEF, Choices, either
from harness.verify.model.ieee import format_of
from harness.verify.model.samples import Theme
from harness.verify.model.witness import Witness
from harness.verify.verdicts import MAX_COUNT

EXHAUSTIVE_BITS = 16
_LARGEST_OFFSET = 4096

# After the tables' themes come three that we make up from the function.
_OWN_CONSTANTS, _ECHO, _MIXED = range(len(Theme), len(Theme) + 3)
_THEMES = np.array([*Theme, Theme.TIES, _OWN_CONSTANTS, _ECHO, _MIXED, _MIXED])
_TAME_THEMES = np.array([Theme.MODERATE, Theme.PLAIN, _OWN_CONSTANTS, Theme.MODERATE, _ECHO])
_THEME_OF_KEY = np.array([*Theme, *[Theme.MODERATE, Theme.SHORT] * 3 + [Theme.RANDOM] * 4])
# The fields of the random number that varies a sample.
_STEP_BITS, _NEGATING_BITS, _SIGN_KEEPING_BITS = 0b11, 0b1100, 0b111_0000
_STEPS = np.array([0, 0, 1, -1])


class Draw(Enum):
    CONCRETE = auto()  # as hardware has them
    POISON = auto()  # a few inputs have poison in them
    UNDEF = auto()  # all have undef in them
    TAME = auto()  # small numbers and the function's own, for one that few inputs get through
    OVERLAPPING = auto()  # tame ones, and pointers that lie close together in one object


class Sample(NamedTuple):
    """Which inputs to draw."""

    count: int  # type: ignore[assignment]
    seed: Sequence[int]
    draw: Draw
    most: int = MAX_COUNT  # that may be tried, if those are all that there are
    patience: int = 1  # how many times the usual budget each run has
    witness: Witness = {}  # noqa: RUF012


class Inputs:
    is_for_code = False  # the output is machine code, which has only bits and bytes
    has_own_nans = True  # the machine may make a NaN with any payload
    shares_memory = False  # among the inputs that `uniform` makes one

    def __init__(self, functions: Sequence[Function], sample: Sample) -> None:
        """The first function is the one to try. The others only lend their constants."""
        count, seed, draw, most, self.patience, self.witness = sample
        self.are_pointers_close = draw is Draw.OVERLAPPING
        self.kind = draw = Draw.TAME if self.are_pointers_close else draw
        self._functions = functions
        self._unspent = input_bits(functions[0])
        is_few = 0 < self._unspent <= EXHAUSTIVE_BITS and 1 << self._unspent <= most
        self._exhausted = 1 << self._unspent if is_few and draw.value <= Draw.POISON.value else 0
        self.seed = (*seed, token(functions[0].name))
        self.random = np.random.default_rng(self.seed)
        self.count = self._arranged(max(count, self._exhausted + count // 4))
        self._themes = _themes(draw is Draw.TAME, self.count)
        self._salt = self.random.integers(0, 1 << 63, self.count, WORD)
        self._constants = _constants(functions)
        self._last: dict[int, Bits] = {}  # by width
        self._is_extra = np.arange(self.count) >= self._exhausted
        self._is_tainted = self.some(1 if draw is Draw.UNDEF else 6) & self._is_extra

    def some(self, one_in: int) -> Mask:
        return self.random.integers(0, one_in, self.count) == 0

    def number(self, scalar: Type, allowed: Attributes, is_used: bool = True) -> Bits:
        """A new one. Few lie outside what is allowed."""
        width = scalars.width(scalar)
        bits = self._last[width] = self._allowed_sample(scalar, allowed)
        if self._exhausted and is_used and width <= self._unspent:
            self._unspent -= width
            every = np.arange(self.count, dtype=WORD) >> self._unspent & ones(width)
            return np.where(self._is_extra, bits, every)
        return bits

    def echo(self, bits: Bits, width: int) -> None:
        """Some of the next numbers of that width will be these, or near them, or their negation."""
        self._last.setdefault(width, bits)

    def tainted(self, value: Choices, scalar: Type, allowed: Attributes) -> Choices:
        """With poison or undef for some of the inputs, as far as this draw has those."""
        if "noundef" in allowed or self.kind in (Draw.CONCRETE, Draw.TAME):
            return value
        inputs = self._is_tainted & self.some(3)
        if self.kind is Draw.POISON:
            return value.marked(POISON, inputs)
        width = scalars.width(scalar)
        # With just one undefined bit, we can list all that may come of it.
        one = unsigned(np.ones(self.count, int), width) << unsigned(
            self.random.integers(0, min(width, 8), self.count), width
        )
        is_whole = self.some(2) | isinstance(scalar, PointerType)
        loose = np.where(is_whole, filled(self.count, ones(width), width), one)
        undef = value.with_bits(value.bits, loose).marked(UNDEF)
        return either(inputs, undef, value).based_on(value.origin)

    def uniform(self, values: Bits) -> Bits:
        """The same for all the inputs that run together. Here each runs by itself."""
        return values

    def noise(self, *key: Bits | int | str) -> Bits:
        """64 arbitrary bits that depend on nothing but the key and the input."""
        return scramble(self._salt, *key)

    def constants(self, scalar: Type) -> list[int]:
        return sorted(self._constants[scalar])

    @cached_property
    def offsets(self) -> Bits:
        """The distances between addresses that the function may care about."""
        found = {0}
        for inst in self._functions[0]:
            for operand in (
                inst.operands if inst.op in ("getelementptr", "select", "phi", "add") else ()
            ):
                if isinstance(operand, Const) and abs(operand.signed) <= _LARGEST_OFFSET:
                    found |= {sign * operand.signed * _stride(inst) for sign in (1, -1)}
        return np.array([offset & ones(64) for offset in sorted(found)], WORD)

    def _arranged(self, count: int) -> int:
        """How many there are to be, if about so many are wanted."""
        return count

    def _allowed_sample(self, scalar: Type, allowed: Attributes) -> Bits:
        bits = self._sample(scalar)
        if "range" in allowed:
            start, length = limits.ranges(allowed["range"], scalar.bits)[0]
            inside = start + np.where(self.some(4), length - 1 & ones(64), bits) % max(length, 1)
            others = [unsigned(inside, scalar.bits)]
        else:
            others = [self._sample(scalar) for _ in range(3) if "nofpclass" in allowed]
        may_stay = self.some(8) if others and self.kind is Draw.POISON else False
        for other in others:
            bits = np.where(ruled_out(allowed, scalar, bits) > may_stay, np.roll(other, 1), bits)
        return bits

    def _sample(self, scalar: Type) -> Bits:
        width, format_, random = scalars.width(scalar), format_of(scalar), self.random
        column, mixed, twist = random.integers(0, samples.COLUMNS, (3, self.count))
        themes = np.where(self._themes == _MIXED, mixed % _MIXED, self._themes)
        bits = _table(scalar)[np.where(themes < len(Theme), themes, mixed % len(Theme)), column]
        bits = np.where(
            themes == Theme.RANDOM, samples.random_bits(random, width, self.count), bits
        )
        if self.kind is Draw.TAME and not format_:
            bits = np.where(mixed & 3 == 0, unsigned(column % 5, width), bits)
            if width == 64:  # as which C passes a small struct
                pair = self._sample(I32) | unsigned(twist % 14, 64) << 32
                bits = np.where(mixed & 7 == 1, pair, bits)
        if constants := self.constants(scalar):
            own = np.array(constants, bits.dtype)[column % len(constants)]
            bits = np.where((themes == _OWN_CONSTANTS) & (mixed & 48 != 0), own, bits)
        if width in self._last:
            bits = np.where(themes == _ECHO, self._last[width], bits)
        # Constants and echoes also come negated, and one step to either side.
        negated = bits ^ format_.sign if format_ else -bits
        step = unsigned(_STEPS, width)[twist & _STEP_BITS]
        varied = np.where(twist & _NEGATING_BITS == _NEGATING_BITS, negated, bits) + step
        varied = np.where(twist & _SIGN_KEEPING_BITS == 0, varied ^ 1 << width - 1, varied)
        return np.where(themes < len(Theme), bits, varied) & ones(width)


@lru_cache(maxsize=8)
def _themes(is_tame: bool, count: int) -> Bits:
    return np.resize(_TAME_THEMES if is_tame else _THEMES, count)


def look_up(scalar: Type, key: Bits) -> Bits:
    """A value that depends only on the key. Few are special, so that most keys give their own."""
    return _table(scalar)[_THEME_OF_KEY[key >> 60], key % samples.COLUMNS]


def _table(scalar: Type) -> Bits:
    format_ = format_of(scalar)
    return samples.float_table(format_) if format_ else samples.integer_table(scalars.width(scalar))


def input_bits(function: Function) -> int:
    """The bits of the arguments that are used and of the values that are loaded, less pointers."""
    read = [argument for argument in function.arguments if argument.users]
    types = [value.type for value in (*read, *(inst for inst in function if inst.op == "load"))]
    return sum(
        scalars.width(scalar)
        for type_ in types
        for scalar in scalars.scalar_types(type_)
        if not isinstance(scalar, PointerType)
    )


def _stride(inst: Inst) -> int:
    """Roughly, of the scalars that a getelementptr steps over."""
    type_ = inst.source_type
    while isinstance(type_, ArrayType):
        type_ = type_.element
    return max(type_.bits // 8, 1)


def _constants(functions: Iterable[Function]) -> dict[Type, set[int]]:
    found = defaultdict(set)
    for inst in (inst for function in functions for inst in function):
        for operand in inst.operands:
            for element in lanes_of(operand) or ():
                if isinstance(element, Const):
                    found[element.type].add(element.bits)
        match inst:
            # In `x + 1000 == 5000`, what matters is 4000.
            case Inst(
                "icmp", [Inst("add" | "sub" | "xor" as op, [_, Const(step)]), Const(goal) as k]
            ):
                undone = {"add": goal - step, "sub": goal + step, "xor": goal ^ step}[op]
                found[k.type].add(undone & ones(k.type.bits))
            case Inst("icmp", [Inst("zext" | "sext" | "trunc", [x]), Const(goal)]) if isinstance(
                x.type, IntType
            ):
                found[x.type].add(goal & ones(x.type.bits))
    return found
