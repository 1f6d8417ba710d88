"""The opcodes of memory accesses, each made when it is first needed.

The sources are the parts of the address, then a store's data or what a load's result starts as.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from harness.backend.amdgpu.machine.details import Access
from harness.backend.amdgpu.machine.opcodes import Family, Opcode
from harness.backend.amdgpu.machine.registers import M0
from harness.backend.amdgpu.machine.words import words_type

LONGEST_ADDRESS = 12  # of an image, in one run; a longer one takes 16 registers
_UNITS = {
    "s": Family.SMEM,
    "s_buffer": Family.SMEM,
    "flat": Family.FLAT,
    "global": Family.GLOBAL,
    "buffer": Family.BUFFER,
    "ds": Family.LDS,
    "image": Family.IMAGE,
}
_OLD_SIZES = {"u8": "ubyte", "i8": "sbyte", "u16": "ushort", "i16": "sshort"}
_OLD_SIZES |= {"b8": "byte", "b16": "short", "b32": "dword"}


def memory_opcode(unit: str, verb: str, access: Access, address: str, data: int) -> Opcode:
    """`address` has the bank and size of each part, as in "v2 s4"; `data` is a size too."""
    is_tied = verb == "load" and (access.tfe or bool(access.image and access.image.lwe))
    return _opcode(_UNITS[unit], _names(unit, verb, access), address, data, verb == "load", is_tied)


def with_addresses(image: Opcode, sizes: tuple[int, ...]) -> Opcode:
    count = image.banks.index("s")
    return replace(
        image,
        sources=(*map(words_type, sizes), *image.sources[count:]),
        banks="v" * len(sizes) + image.banks[count:],
        tied=None if image.tied is None else image.tied - count + len(sizes),
    )


def _names(unit: str, verb: str, access: Access) -> tuple[str, str]:
    """Before gfx11, and from it on."""
    if access.image:
        return (f"image_{access.image.operation}",) * 2
    if access.format:
        stem = f"{'buffer' if access.format.code is None else 'tbuffer'}_{verb}"
        channels, d16 = "xyzw"[: access.format.channels], "_d16" if access.d16 else ""
        return f"{stem}_format{d16}_{channels}", f"{stem}{d16}_format_{channels}"
    kind = "b" if verb == "store" or access.bits >= 32 else "i" if access.is_signed else "u"
    size = f"{kind}{access.bits}"
    if unit == "ds":
        return f"ds_{'read' if verb == 'load' else 'write'}_{size}", f"ds_{verb}_{size}"
    old = _OLD_SIZES.get(size, f"dwordx{access.bits // 32}")
    return f"{unit}_{verb}_{old}", f"{unit}_{verb}_{size}"


@cache
def _opcode(
    family: Family, names: tuple[str, str], address: str, data: int, is_load: bool, is_tied: bool
) -> Opcode:
    parts = address.split() + ([f"v{data}"] if is_tied or not is_load else [])
    return Opcode(
        names[1],
        family,
        (words_type(data),) if is_load else (),
        tuple(words_type(int(part[1:])) for part in parts),
        tied=len(parts) - 1 if is_tied else None,
        banks="".join(part[0] for part in parts),
        reads=(M0,) if family is Family.LDS else (),
        spellings={6: names[0], 11: names[1]},
    )
