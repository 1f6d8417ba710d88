"""Tables of the intrinsics that the backend knows: image, buffer load and lane-wise."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import TypeVar

from harness.ir.types import VOID
from harness.ir.values import Const, Inst

Row = TypeVar("Row")

# Bits of the cache policy, which is the last argument of every image and buffer intrinsic.
_VOLATILE = 1 << 31
SWIZZLED = 1 << 3 | 1 << 6  # gfx12 moved the bit

# The axes of each dimension: a gradient has two components for each.
_AXES = {"1d": 1, "2d": 2, "3d": 3, "cube": 2, "1darray": 1, "2darray": 2}
_MULTISAMPLED = ("2dmsaa", "2darraymsaa")
_GATHER_LEVELS = ("", "cl", "l", "lz", "b", "b.cl")
_SAMPLE_LEVELS = (*_GATHER_LEVELS, "d", "d.cl", "cd", "cd.cl")
_ATOMICS = """swap add sub smin umin smax umax and or xor inc dec fmin fmax
    add.flt min.flt max.flt pk.add.f16 pk.add.bf16""".split()


@dataclass(frozen=True)
class ImageOperation:
    name: str
    leading: int = 1  # arguments before the address: the data, then the dmask
    sampler: bool = False  # its address is floats; without one, unsigned integers
    d16: bool = False  # it converts texels through the descriptor's format
    lanes_follow_dmask: bool = False  # one lane of the result for each bit of the dmask
    writes: bool = False


@dataclass(frozen=True)
class ImageIntrinsic:
    """Its address is: offset, bias, depth to compare, gradients, coordinates, lod or clamp."""

    operation: ImageOperation
    modifiers: tuple[str, ...]
    dimension: str
    suffix: str = ""

    @property
    def name(self) -> str:
        parts = self.operation.name, *self.modifiers, self.dimension, self.suffix
        return "llvm.amdgcn.image." + ".".join(filter(None, parts))

    def with_modifier(self, old: str, new: str = "") -> ImageIntrinsic:
        modifiers = (new if modifier == old else modifier for modifier in self.modifiers)
        return replace(self, modifiers=tuple(filter(None, modifiers)))

    @property
    def offset(self) -> range:
        return self._positions(self.operation.leading, "o" in self.modifiers)

    @property
    def bias(self) -> range:
        return self._positions(self.offset.stop, "b" in self.modifiers)

    @property
    def gradients(self) -> range:
        count = 2 * _AXES[self.dimension] if {"d", "cd"} & {*self.modifiers} else 0
        return self._positions(self.bias.stop + ("c" in self.modifiers), count)

    def coordinates(self, call: Inst) -> range:
        """With the lod, clamp or mip level, which comes last and has their type."""
        # Then come the descriptor, perhaps the sampler and unorm, texfailctrl and cache policy.
        return range(self.gradients.stop, len(call.operands) - (5 if self.operation.sampler else 3))

    @staticmethod
    def _positions(start: int, count: int) -> range:
        return range(start, start + count)


def _image_intrinsics() -> Iterator[ImageIntrinsic]:
    sample = ImageOperation("sample", sampler=True, d16=True, lanes_follow_dmask=True)
    gather = ImageOperation("gather4", sampler=True, d16=True)
    load = ImageOperation("load", d16=True, lanes_follow_dmask=True)
    store = ImageOperation("store", leading=2, d16=True, writes=True)
    every_dimension = [*_AXES, *_MULTISAMPLED]

    def variants(levels: tuple[str, ...]) -> list[str]:
        return [".".join(parts) for parts in product(("", "c"), levels, ("", "o"))]

    for operation, spellings, dimensions in (
        (sample, variants(_SAMPLE_LEVELS), _AXES),
        (gather, variants(_GATHER_LEVELS), ("2d", "cube", "2darray")),
        (load, [""], every_dimension),
        (load, ["mip"], _AXES),
        (store, [""], every_dimension),
        (store, ["mip"], _AXES),
        (ImageOperation("msaa.load", d16=True), ["", "x"], _MULTISAMPLED),
        (ImageOperation("getlod", sampler=True, lanes_follow_dmask=True), [""], _AXES),
        (ImageOperation("getresinfo", lanes_follow_dmask=True), [""], every_dimension),
        (ImageOperation("atomic", writes=True), _ATOMICS, every_dimension),
        (ImageOperation("atomic.cmpswap", leading=2, writes=True), [""], every_dimension),
    ):
        for spelling, dimension in product(spellings, dimensions):
            modifiers = tuple(filter(None, spelling.split(".")))
            yield ImageIntrinsic(operation, modifiers, dimension)
            if operation is sample:
                yield ImageIntrinsic(operation, modifiers, dimension, "nortn")


@dataclass(frozen=True)
class BufferLoad:
    name: str
    # The argument that holds the byte offset. None if a format decides where each lane lies.
    offset: int | None = None
    scalar: bool = False


def _buffer_loads() -> Iterator[BufferLoad]:
    yield BufferLoad("llvm.amdgcn.s.buffer.load", offset=1, scalar=True)
    for family, offset in (("raw", 1), ("raw.ptr", 1), ("struct", 2), ("struct.ptr", 2)):
        yield BufferLoad(f"llvm.amdgcn.{family}.buffer.load", offset)
        yield BufferLoad(f"llvm.amdgcn.{family}.buffer.load.format")
        yield BufferLoad(f"llvm.amdgcn.{family}.tbuffer.load")


_IMAGES = {row.name: row for row in _image_intrinsics()}
_BUFFER_LOADS = {row.name: row for row in _buffer_loads()}
_LANEWISE = {
    f"llvm.{name}": True
    for name in """fabs copysign sqrt fma fmuladd minnum maxnum minimum maximum canonicalize floor
    ceil trunc rint nearbyint round roundeven sin cos exp exp2 log log2 abs smin smax umin umax
    ctpop bswap bitreverse fshl fshr""".split()
}


def _look_up(table: Mapping[str, Row], inst: Inst) -> Row | None:
    """The row for the callee less its mangling suffix, which a call that we made has not got."""
    # The signature of a musttail call is fixed, and a bundle may mean anything.
    if inst.op != "call" or inst.call is None or inst.call.tail == "musttail" or inst.call.bundles:
        return None
    return table.get(_unmangled(inst.call.callee))


@lru_cache(maxsize=4096)
def _unmangled(name: str) -> str:
    while name and not (name in _IMAGES or name in _BUFFER_LOADS or name in _LANEWISE):
        name = name.rpartition(".")[0]
    return name


def image_intrinsic(inst: Inst) -> ImageIntrinsic | None:
    return _look_up(_IMAGES, inst)


def buffer_load(inst: Inst) -> BufferLoad | None:
    # buffer.load.lds, which writes memory, looks like a mangled buffer.load but has no result.
    return None if inst.type is VOID else _look_up(_BUFFER_LOADS, inst)


def is_lanewise_call(inst: Inst) -> bool:
    """Whether it is a pure call that computes each lane from the same lane of its arguments."""
    return bool(_look_up(_LANEWISE, inst))


def is_plain_read(inst: Inst) -> bool:
    """Whether it reads an image or a buffer, and its result is all that it is for."""
    if image := image_intrinsic(inst):
        reads = not image.operation.writes and inst.type is not VOID
    else:
        reads = buffer_load(inst) is not None
    return reads and not _has_cache_policy(inst, _VOLATILE)


def is_swizzled(load: Inst) -> bool:
    return _has_cache_policy(load, SWIZZLED)


def _has_cache_policy(call: Inst, bits: int) -> bool:
    policy = call.operands[-1]
    return not isinstance(policy, Const) or bool(policy.bits & bits)
