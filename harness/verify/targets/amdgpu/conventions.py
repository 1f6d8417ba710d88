"""LLVM's calling conventions: where each part of an argument or a result travels."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from harness.ir.layout import AMDGPU, align_up
from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.ir.types import F16, IntType, Type
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, ones, signed, unsigned
from harness.verify.model.choices import Choices
from harness.verify.model.ieee import HALF, SINGLE, format_of
from harness.verify.targets.amdgpu.dispatch import Dispatch
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import FLAT_SCRATCH, Operand, Register
from harness.verify.verdicts import NotChecked

RETURN_ADDRESS = Operand("s[30:31]", "s", 30, 2)
STACK_POINTER: Register = ("s", 32)
WORKITEM_IDS: Register = ("v", 31)
GRAPHICS = "amdgpu_gfx"

Place = Register | int  # or an offset from the stack pointer


class Part(NamedTuple):
    """What starts a new register. Only 16-bit elements share one."""

    type: Type
    places: list[Place]
    extension: str = ""
    is_widened: bool = False  # a 16-bit float that travels as a float

    def words(self, elements: Sequence[Bits], garbage: Bits) -> list[Bits]:
        if self.is_widened:
            is_half = self.type is F16
            return [SINGLE.encode(HALF.decode(elements[0])) if is_half else elements[0] << 16]
        if self.extension == "signext":
            return [unsigned(signed(elements[0], self.type.bits), 32)]
        return pack(self.type, elements, garbage * (not self.extension))

    def elements(self, words: Sequence[Bits]) -> list[Choices]:
        if self.is_widened:  # as the other side would round it
            words = [HALF.encode(SINGLE.decode(words[0])) if self.type is F16 else words[0] >> 16]
        return unpack(self.type, words)


def pack(type_: Type, elements: Sequence[Bits], garbage: Bits) -> list[Bits]:
    """Side by side in whole registers, with garbage after them."""
    width = scalars.width(type_.scalar)
    total, pieces = width * len(elements), list(map(Choices.exactly, elements))
    words = [
        scalars.bit_field(pieces, width, at, min(total - at, 32)).bits for at in range(0, total, 32)
    ]
    return [*words[:-1], words[-1] | garbage << (total % 32 or 32) & ones(32)]


def unpack(type_: Type, words: Sequence[Bits]) -> list[Choices]:
    width, pieces = scalars.width(type_.scalar), list(map(Choices.exactly, words))
    return [scalars.bit_field(pieces, 32, n * width, width) for n in range(type_.lanes)]


def registers(bank: str, *ranges: range) -> Iterator[Register]:
    return ((bank, index) for index in chain(*ranges))


def implicit_inputs(launch: Dispatch) -> dict[str, tuple[int, int, Bits | int]]:
    """What a callee is told of its launch: the first scalar register, how many, and the value."""
    names = ("dispatch", "queue", "implicitarg")
    found: dict[str, tuple[int, int, Bits | int]] = {
        f"{name}-ptr": (4 + 2 * n, 2, launch.pointers[name]) for n, name in enumerate(names)
    }
    found["dispatch-id"] = 10, 2, launch.id
    ids = enumerate(launch.workgroup.items())
    return found | {f"workgroup-id-{axis}": (12 + n, 1, bits) for n, (axis, bits) in ids}


def is_callee_saved(register: Register, processor: Processor, keywords: Collection[str]) -> bool:
    bank, index = register
    if bank == "v":
        return index >= 40 and index // 8 % 2 == 1
    if bank != "s":
        return index >= 32 and processor.aligns_vgprs
    if index in (FLAT_SCRATCH, FLAT_SCRATCH + 1):
        return True
    if index < 4 or 30 <= index < 34:
        return index >= 4 or not processor.has_flat_stack  # the stack's descriptor
    if GRAPHICS in keywords:
        return index < 30 or 64 <= index < 106
    return 34 <= index < 40 or (48 <= index < 96 and index // 8 % 2 == 0) or 96 <= index < 106


class Convention:
    def __init__(
        self,
        processor: Processor,
        module: Symbols,
        keywords: Collection[str],
        is_shader: bool = False,
    ) -> None:
        """The keywords are those before the result's type."""
        self.processor, self._module, self._keywords = processor, module, keywords
        self._is_shader, self._stack = is_shader, 0
        known = ("amdgpu_kernel", GRAPHICS, "fastcc", "coldcc", "ccc")
        odd = [w for w in keywords if w.endswith("cc") or w.startswith(("amdgpu_", "spir_"))]
        if odd and odd[0] not in known and not is_shader:
            raise NotChecked(f"cannot model the calling convention {odd[0]}")

    def arguments(
        self,
        parameters: Iterable[tuple[Type, Attributes]],
        first_vgpr: int = 0,
        first_sgpr: int = 0,
    ) -> list[list[Part]]:
        """A `byval` argument has one part, which is where its copy starts."""
        if self._is_shader:
            sgprs, vgprs = (
                registers("s", range(first_sgpr, 44)),
                registers("v", range(first_vgpr, 136)),
            )
        elif GRAPHICS in self._keywords:
            sgprs, vgprs = registers("s", range(4, 30)), registers("v", range(32))
        else:
            first = range(4 if self.processor.has_flat_stack else 0)
            sgprs, vgprs = registers("s", first, range(16, 30)), registers("v", range(31))
        found = []
        for type_, attributes in parameters:
            if odd := attributes.keys() & {"byref", "inalloca", "preallocated"}:
                raise NotChecked(f"cannot model a {min(odd)} argument")
            if "byval" in attributes:
                copied = self._module.type(attributes["byval"])
                align = max(int(attributes.get("align", 0)) or AMDGPU.alignment(copied), 4)
                found.append(
                    [Part(copied, [self._on_stack(AMDGPU.allocation_size(copied), align)])]
                )
                continue
            is_graphics, free = GRAPHICS in self._keywords, vgprs
            if is_graphics and type_.scalar.bits == 1:
                free = iter(())
            elif "inreg" in attributes:
                free = sgprs if is_graphics else chain(sgprs, vgprs)
            found.append(list(self._parts(type_, attributes, lambda part, free=free: free)))  # type: ignore[misc]
        return found

    def results(self, type_: Type) -> list[Part]:
        is_wide = self._is_shader or GRAPHICS in self._keywords
        sgprs, vgprs = registers("s", range(44)), registers("v", range(136 if is_wide else 32))

        def free(part: Type) -> Iterator[Register]:
            travels_as_integers = not format_of(part.scalar) or part.scalar.bits > 32
            return sgprs if self._is_shader and travels_as_integers else vgprs

        found = list(self._parts(type_, self._keywords, free))
        if any(isinstance(place, int) for part in found for place in part.places):
            raise NotChecked("cannot model a result in memory")
        return found

    @property
    def stack_size(self) -> int:
        return self._stack

    def _on_stack(self, size: int, align: int) -> int:
        start = align_up(self._stack, align)
        self._stack = start + align_up(size, 4)
        return start

    def _parts(
        self, type_: Type, attributes: Collection[str], free: Callable[[Type], Iterator[Register]]
    ) -> Iterator[Part]:
        has_half = self.processor.has_half
        for member in scalars.members(type_):
            is_packed = member.scalar.bits == 16 and has_half
            for part in [member] if is_packed else [member.scalar] * member.lanes:
                places = [
                    next(free(part), None) or self._on_stack(4, 4) for _ in range(0, part.bits, 32)
                ]
                is_short = isinstance(member, IntType) and part.bits < 32
                extension = (
                    min({"zeroext", "signext"}.intersection(attributes), default="") * is_short
                )
                is_widened = part.text == "bfloat" and not has_half
                is_widened |= part is F16 and self.processor.halves_are_floats
                yield Part(part, places, extension, is_widened)
