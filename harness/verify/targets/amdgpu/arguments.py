"""A kernel's arguments, which lie in memory with the implicit ones after them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from harness.ir.layout import AMDGPU, FAT_POINTER_SPACE, align_up
from harness.ir.types import Type, holds_pointer
from harness.verify.model import scalars
from harness.verify.model.arrays import filled
from harness.verify.model.choices import Choices
from harness.verify.targets.amdgpu import dispatch
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.world import GpuWorld
from harness.verify.verdicts import NotChecked


class Argument(NamedTuple):
    type: Type
    offset: int
    align: int
    is_by_reference: bool  # the IR has its address

    @property
    def size(self) -> int:
        return AMDGPU.allocation_size(self.type)


def laid_out(environment: GpuEnvironment) -> tuple[list[Argument], int]:
    """With the offset of the implicit ones."""
    found, end = [], 0
    for type_, attributes in environment.signature.parameters:
        if is_by_reference := "byref" in attributes:
            type_ = environment.module.type(attributes["byref"])
        if holds_pointer(type_, FAT_POINTER_SPACE):
            raise NotChecked("cannot tell how a kernel is given a fat pointer")
        stated = int(attributes.get("align", 0)) if is_by_reference else 0
        align = stated or AMDGPU.alignment(type_)
        found.append(Argument(type_, align_up(end, align), align, is_by_reference))
        end = found[-1].offset + found[-1].size
    return found, align_up(end, 8 if environment.is_hsa else 4)


def publish(
    world: GpuWorld, environment: GpuEnvironment, processor: Processor, version: int
) -> None:
    has_prefix = environment.is_kernel and processor.os not in ("amdhsa", "amdpal", "mesa3d")
    if environment.is_kernel:
        arguments, implicit = laid_out(environment)
        start = dispatch.KERNARG + dispatch.PREFIX_SIZE * has_prefix
        for number, (type_, offset, _, is_by_reference) in enumerate(arguments):
            if is_by_reference:
                address = Choices.exactly(filled(world.count, start + offset))
                world.fix_argument(number, [address])
                continue
            for at, size, value in _in_memory(type_, world.argument(environment.function, number)):
                world.unknown.put(start + offset + at, size, value)
        world.dispatch.pointers["implicitarg"] = start + implicit
    world.dispatch.publish(world.unknown, version * environment.is_hsa, has_prefix)


def _in_memory(type_: Type, values: list[Choices]) -> Iterator[tuple[int, int, Choices]]:
    stored: list[Choices] = []
    for inner in scalars.members(type_):
        if inner.lanes > 1 and inner.scalar.bits % 8 and inner.scalar.bits > 1:
            raise NotChecked(f"cannot tell how a kernel is given a {inner}")
        stored += scalars.recast(values[: inner.lanes], inner, scalars.stored_as(inner), AMDGPU)
        values = values[inner.lanes :]
    for (scalar, offset), value in zip(scalars.in_memory(type_, AMDGPU), stored):
        size = scalars.size(scalar)
        for at in range(0, size, 8):
            length = min(size - at, 8)
            yield offset + at, length, scalars.bit_field([value], 8 * size, 8 * at, 8 * length)
