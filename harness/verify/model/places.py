"""Where objects lie. Each has a slot of its own, far from all others.

The four highest of the bits that addresses use say what kind of slot it is: one of the caller's
objects, or one that the function allocates. All else is memory that only an integer can name.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

import numpy as np

from harness.ir.layout import align_up
from harness.ir.tokens import Attributes
from harness.ir.types import PointerType
from harness.verify.langref import limits
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, filled, ones, unsigned
from harness.verify.model.choices import Choices
from harness.verify.model.inputs import Inputs
from harness.verify.verdicts import NotChecked, Reason

ADDRESS_BITS = 46
FLAT = 1 << ADDRESS_BITS  # set in the flat pointers that a function is given
ANYWHERE, NULL = 0, 1  # the origins of a pointer made from an integer, and of null

_LENT = 1 << 24  # the first origin that stands for a loan
_OUTSIDE, _LOCAL = range(1, 5), 5
_SMALL_DISTANCES = unsigned(
    np.array([0, *(s * n for s in (1, -1) for n in (1, 2, 3, 4, 4, 8, 8, 12, 16, 32))]), 64
)


class Kind(Enum):
    NONE = auto()
    OUTSIDE = auto()  # an object of the caller's, whose size we do not know
    FRESH = auto()  # the same, from a call whose result is noalias
    GLOBAL = auto()
    CONSTANT = auto()
    STACK = auto()
    HEAP = auto()


class Twist(IntEnum):
    """What is odd about a pointer from outside."""

    MISALIGNED = 0
    NEARBY = 1
    NEAR_AN_END = 2
    INTO_ANOTHER = 3  # as are the next two
    AT_ANOTHER = 6  # or only at its address, and based on an object of its own
    NULL = 7
    NONE = 8


class Shape(NamedTuple):
    """The numbers that a pointer is drawn from."""

    twist: Bits
    step: Bits
    length: Bits


@dataclass(eq=False)
class Allocation:
    """An object as one pointer sees it. For some inputs, two allocations are the same object."""

    name: str
    kind: Kind
    address: Bits  # of that pointer
    low: Bits  # its bounds; for the same object they are the same
    high: Bits
    is_elastic: Mask  # it may turn out to be smaller: no larger than the source needs
    space: int = 0
    number: int = 0

    @property
    def is_local(self) -> bool:
        return self.kind in (Kind.STACK, Kind.HEAP)

    @property
    def is_new(self) -> bool:
        """Whether it came to be during the run."""
        return self.kind in (Kind.STACK, Kind.HEAP, Kind.FRESH)

    @property
    def pointer(self) -> Choices:
        return Choices.exactly(self.address).based_on(np.full(len(self.address), self.number))


class Places:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self.count = inputs.count
        self._taken = Counter[tuple[int, bool]]()
        self._rest_of_slot: dict[int, tuple[int, int]] = {}
        self._local_bits: set[int] = set()
        self._local_slots: dict[object, int] = {}
        self._latest: dict[str, Allocation] = {}  # of each name
        self._is_odd = inputs.some(3)
        self.are_typed = not inputs.is_for_code  # assembly has only bytes
        self.has_valid_null = False  # in address space 0; in all others it is
        zero, everywhere = filled(self.count, 0), np.ones(self.count, bool)
        top = filled(self.count, ones(ADDRESS_BITS + 1))
        self.allocations = [
            Allocation("memory", Kind.OUTSIDE, zero, zero, top, everywhere),
            Allocation("null", Kind.NONE, zero, zero, zero, ~everywhere, number=NULL),
        ]
        self._lenders: list[Numbers] = []  # for each loan, the origin of what was lent
        self.aliased: list[Allocation] = []  # what a pointer from outside may point into

    def lend(self, pointer: Choices) -> tuple[int, Choices]:
        """A new origin for a callee's copy of the pointer, by which we know what is based on it."""
        self._lenders.append(origin := _origin(pointer))
        loan = _LENT + len(self._lenders) - 1
        return loan, pointer.based_on(np.where(origin == NULL, NULL, loan))

    def repaid(self, pointer: Choices, first_loan: int) -> Choices:
        """As it was before that loan and all later ones."""
        origin = pointer.origin
        while origin is not None and (loan := int(origin.max())) >= first_loan:
            origin = np.where(origin == loan, self._lenders[loan - _LENT], origin)
        return pointer if origin is pointer.origin else pointer.based_on(origin)

    def root(self, pointer: Choices) -> Numbers:
        """The number of the allocation that it is based on."""
        return _origin(self.repaid(pointer, _LENT) if self._lenders else pointer)

    def lineage(self, pointer: Choices) -> dict[int, Mask]:
        """Each loan and each allocation that it is based on, with the inputs for which it is."""
        origin, found = _origin(pointer), {}
        while (loan := int(origin.max())) >= _LENT:
            found[loan] = origin == loan
            origin = np.where(found[loan], self._lenders[loan - _LENT], origin)
        return found | {n: origin == n for n in np.flatnonzero(np.bincount(origin)).tolist()}

    def add(self, allocation: Allocation) -> Allocation:
        allocation.number = len(self.allocations)
        self.allocations.append(allocation)
        return allocation

    def is_local(self, address: Bits) -> Mask:
        found = np.zeros(address.shape, bool)
        for bits in self._local_bits:
            found |= address >> bits - 4 == _LOCAL
        return found

    def is_same_slot(self, one: Bits, other: Bits) -> Mask:
        found = np.zeros(one.shape, bool)
        for bits in self._local_bits:
            found |= (one >> bits - 4 == _LOCAL) & (one ^ other < _local_slot_size(bits))
        return found

    def local_slot(self, site: object, type_: PointerType) -> tuple[int, int]:
        """The start and the size of the slot for all that one instruction allocates."""
        bits = _usable_bits(type_)
        size = _local_slot_size(bits)
        if (site, bits) not in self._local_slots:
            self._local_bits.add(bits)
            self._local_slots[site, bits] = (_LOCAL << bits - 4) + self._taken[bits, True] * size
            self._taken[bits, True] += 1
        if self._local_slots[site, bits] >> bits - 4 != _LOCAL:
            raise NotChecked(
                "it has more allocations than we have room for", reason=Reason.TOO_LARGE
            )
        return self._local_slots[site, bits], size

    def fixed(self, name: str, address: int, size: int, space: int) -> Allocation:
        low, is_elastic = filled(self.count, address), np.zeros(self.count, bool)
        return self.add(Allocation(name, Kind.GLOBAL, low, low, low + size, is_elastic, space))

    def variable(
        self, name: str, kind: Kind, type_: PointerType, size: int | None, align: int
    ) -> Allocation:
        """It has its alignment and no more. Without a size, it is as large as it needs to be."""
        bits = _usable_bits(type_)
        # Globals lie near each other, as a relative pointer needs.
        start, room = self._rest_of_slot.pop(bits, (0, 0))
        if size is None or 2 * size + 6 * align > room:
            start, room = self._outside_slot(type_)
        room -= align_up(start, 2 * align) - start
        start = align_up(start, 2 * align)
        if size is not None:
            taken = align + size + min(room // 64, 4096)
            self._rest_of_slot[bits] = start + taken, room - taken
        if room <= 0 or (size or 0) + align > room // 2:
            raise NotChecked(f"cannot find room for {name}", reason=Reason.TOO_LARGE)
        low = filled(self.count, start + align)
        high, is_elastic = low + (room // 2 if size is None else size), size is None
        self._inputs.echo(low, type_.bits)
        is_elastic_for = np.full(self.count, is_elastic)
        return self.add(Allocation(name, kind, low, low, high, is_elastic_for, type_.address_space))

    def pointer(
        self, name: str, type_: PointerType, allowed: Attributes, kind: Kind, is_uniform: bool
    ) -> Choices:
        """A new one. Some are null, misaligned, near an end, or into a known object."""
        inputs, space = self._inputs, type_.address_space
        known = [each for each in self.aliased if each.space == space and kind is Kind.OUTSIDE]
        start, room = self._outside_slot(type_)
        if not room:
            if not known:
                raise NotChecked(
                    "it has more pointers than we have room for", reason=Reason.TOO_LARGE
                )
            return known[inputs.random.integers(len(known))].pointer
        start |= FLAT if not space and type_.bits == 64 else 0
        twist, step, length = inputs.random.integers(0, 1 << 30, (3, self.count), WORD)
        twist = np.where(self._is_odd, twist % int(Twist.NONE), int(Twist.NONE))
        if inputs.are_pointers_close:
            twist = np.where(step % 8 == 0, int(Twist.NONE), int(Twist.INTO_ANOTHER)).astype(WORD)
        twist, step, length = self._shaped(Shape(twist, step, length), is_uniform)
        address = start + room // 2 + (step % max(room >> 14, 1) << 12)
        if room >> 32:  # some lie just below a carry into the high word, or at it
            gaps = np.array([128] if self.are_typed else [128, 128, 16, 0], WORD)
            carry = (address | ones(32)) + 1
            address = np.where(length & 1, carry - gaps[(length >> 20) % len(gaps)], address)
        address += (twist == Twist.MISALIGNED) * (WORD(1) << step % min(12, room.bit_length() - 3))
        address += (twist == Twist.NEARBY) * (step % 16 << length % 3)
        address, (start, room) = self._placed(address, (start, room), space, step, is_uniform)
        address &= ~WORD(int(allowed.get("align", 1)) - 1)
        needed = max(int(allowed.get(each, 0)) for each in limits.DEREFERENCEABLE)
        low = np.where(twist == Twist.NEAR_AN_END, address - (length >> 8 & 16), WORD(start + 8))
        high = np.where(
            twist == Twist.NEAR_AN_END,
            address + needed + (length >> 1) % 40,
            WORD(start + room - 8),
        )
        new = Allocation(name, kind, address, low, high, np.ones(self.count, bool), space)
        known = [
            each
            for each in known
            if not is_uniform or (inputs.uniform(each.address) == each.address).all()
        ]
        is_into_another = (twist >= Twist.INTO_ANOTHER) & (twist <= Twist.AT_ANOTHER)
        distance = self._distance(step)
        for number, other in enumerate(known[:16]):
            is_same = is_into_another & (length % min(len(known), 16) == number)
            new.address = np.where(
                is_same, other.address + distance & ones(type_.bits), new.address
            )
            # The rest are at its address, but based on another object.
            is_same &= (twist != Twist.AT_ANOTHER) | (step & 8 != 0) | (not self.are_typed)
            new.low, new.high = np.where(is_same, [other.low, other.high], [new.low, new.high])
            new.is_elastic = np.where(is_same, other.is_elastic, new.is_elastic)
        if self.are_typed and kind is Kind.OUTSIDE:
            twist = self._as_in_a_structure(new, twist, step)
        if self.are_typed and (space or self.has_valid_null) and 0 in inputs.constants(type_):
            is_null = twist == Twist.NULL  # which the function may also reach by that name
            new.address, new.low = new.address * ~is_null, new.low * ~is_null
            new.high = np.where(is_null, WORD(room // 2), new.high)
        inputs.echo(new.address, type_.bits)
        self.add(new)
        if kind is Kind.OUTSIDE:
            self.aliased.append(new)
        return Choices.exactly(new.address * (twist != Twist.NULL)).based_on(new.pointer.origin)

    def given(
        self, name: str, type_: PointerType, address: int, low: int, high: int
    ) -> Choices | None:
        """None if no such object can be: each is one that we have already, or apart from those."""
        span, space = given_span(type_.bits), type_.address_space
        met = [
            each
            for each in self.allocations[NULL + 1 :]
            if ((each.low <= high) & (low <= each.high)).any()
        ]
        is_same = all(
            each in self.aliased
            and each.space == space
            and ((each.low == low) & (each.high == high)).all()
            for each in met
        )
        if not is_same or not (met or span.start <= low <= high < span.stop):
            return None
        is_elastic = met[0].is_elastic if met else np.ones(self.count, bool)
        at, start, end = (filled(self.count, each) for each in (address, low, high))
        self.aliased.append(
            self.add(Allocation(name, Kind.OUTSIDE, at, start, end, is_elastic, space))
        )
        return self.aliased[-1].pointer

    def _distance(self, step: Bits) -> Bits:
        """From another pointer into the same object."""
        if not self._inputs.are_pointers_close:
            return np.array([0, 0, 0, 0, 1, 2, 4, 8], WORD)[step % 8]
        offsets = self._inputs.offsets
        return (
            offsets[(step >> 12) % len(offsets)]
            + _SMALL_DISTANCES[(step >> 3) % len(_SMALL_DISTANCES)]
        )

    def _as_in_a_structure(self, new: Allocation, twist: Bits, step: Bits) -> Bits:
        """Of the pointers that one instruction loads, some inputs have many null or the same."""
        earlier, self._latest[new.name] = self._latest.get(new.name), new
        if not earlier or earlier.space != new.space:
            return twist
        manner = self._inputs.noise("structure") % 4
        is_chosen = ~self._is_odd & (step % 3 == 0)
        for part in ("address", "low", "high", "is_elastic"):
            own, same = getattr(new, part), getattr(earlier, part)
            setattr(new, part, np.where(is_chosen & (manner == 0), same, own))
        return np.where(is_chosen & (manner == 1), WORD(Twist.NULL), twist)

    def _shaped(self, shape: Shape, is_uniform: bool) -> Shape:
        """A machine may need some of its inputs alike."""
        return shape

    def _placed(
        self, address: Bits, slot: tuple[int, int], space: int, step: Bits, is_uniform: bool
    ) -> tuple[Bits, tuple[int, int]]:
        """An object's address and slot. A machine may have its own place for an address space."""
        return address, slot

    def _outside_slot(self, type_: PointerType) -> tuple[int, int]:
        """Its start and its size, which is 0 if none is left."""
        bits = _usable_bits(type_)
        size = 1 << bits - (8 if bits < 32 else 11)
        start = (_OUTSIDE.start << bits - 4) + self._taken[bits, False] * size
        self._taken[bits, False] += 1
        return start, size if start >> bits - 4 in _OUTSIDE else 0


def local_span(pointer_bits: int) -> range:
    """Where a function's own objects lie."""
    shift = min(pointer_bits, ADDRESS_BITS) - 4
    return range(_LOCAL << shift, _LOCAL + 1 << shift)


def outside_end() -> int:
    """No object of the caller's that we draw lies above this."""
    return FLAT | _OUTSIDE.stop << ADDRESS_BITS - 4


def given_span(bits: int) -> range:
    """Where the objects of a witness may lie: below all that we draw."""
    return range(16, _OUTSIDE.start << min(bits, ADDRESS_BITS) - 4)


def _origin(pointer: Choices) -> Numbers:
    return np.zeros(pointer.count, int) if pointer.origin is None else pointer.origin


def _local_slot_size(bits: int) -> int:
    return 1 << bits - (8 if bits < 32 else 12)


def _usable_bits(type_: PointerType) -> int:
    if not 16 <= type_.bits <= 64:
        raise NotChecked(f"cannot model memory behind a pointer of {type_.bits} bits")
    return min(type_.bits, ADDRESS_BITS)
