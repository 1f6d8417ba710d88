"""Loads through descriptors: fewer channels, and fewer instructions."""

from __future__ import annotations

from dataclasses import replace

from harness.backend.amdgpu.analysis.known_bits import split_offset
from harness.backend.amdgpu.graph.lower.memory import load_node
from harness.backend.amdgpu.graph.nodes import GraphBuilder, combine, detail_of, has_effect
from harness.backend.amdgpu.machine.details import Access, Space
from harness.backend.amdgpu.machine.words import words_type
from harness.backend.intrinsics import SWIZZLED
from harness.ir.types import I32
from harness.ir.values import Const, Inst, Undef, Value

_REACH = 32  # nodes


@combine.on("load")
def image_unused_channels(node: Inst, b: GraphBuilder) -> Value | None:
    """image_load dmask:0xf -> a load of just the channels that are used."""
    access = detail_of(node, Access)
    image = access.image
    if not (image and image.has_channel_for_each_bit) or access.d16 or access.is_volatile:
        return None
    channels = [1 << n for n in range(4) if image.dmask >> n & 1]
    indices = [user.operands[1] if user.op == "part" else None for user in node.users]
    used = {index.bits for index in indices if isinstance(index, Const)}
    kept = sorted(used & set(range(len(channels)))) or [0]
    if None in indices or len(kept) == len(channels):
        return None
    has_status = access.tfe or image.lwe
    narrow = image._replace(dmask=sum(channels[n] for n in kept))
    access = replace(access, image=narrow, bits=32 * (len(kept) + has_status))
    loaded = b.detailed("load", words_type(access.bits // 32), node.operands, access)
    words = dict(zip([*kept, len(channels)], b.parts(loaded)))
    return b.build([words.get(n, Undef(I32)) for n in range(len(channels) + has_status)])


@combine.on("load")
def buffer_loads_merged(node: Inst, b: GraphBuilder) -> Value | None:
    """buffer_load [x], buffer_load [x + 4] -> one wider load, if no effect lies between them.

    In a swizzled buffer, neighbouring offsets are not neighbours in memory.
    """
    access = detail_of(node, Access)
    is_plain = access.space is Space.RESOURCE and not (access.image or access.format or access.tfe)
    if not is_plain or access.bits < 32 or access.is_volatile or access.policy & SWIZZLED:
        return None
    sizes = (64, 96, 128) if b.subtarget.three_dword_access else (64, 128)
    descriptor, offset, *rest = node.operands
    (base, start), earlier = split_offset(offset), node.previous
    for _ in range(_REACH):
        if earlier.op == "end" or has_effect(earlier):
            break
        other = detail_of(earlier, Access) if earlier.op == "load" else None
        if (
            other
            and other.bits + access.bits in sizes
            and replace(other, bits=access.bits) == access
        ):
            its_descriptor, its_offset, *its_rest = earlier.operands
            is_next = split_offset(its_offset) == (base, start - other.bits // 8)
            if is_next and (its_descriptor, its_rest) == (descriptor, rest):
                b.position = earlier
                merged = replace(access, bits=other.bits + access.bits)
                words = b.parts(load_node(b, earlier.operands, merged))
                first, second = words[: other.bits // 32], words[other.bits // 32 :]
                later = b.build(second)
                b.replace(earlier, b.build(first))
                return later
        earlier = earlier.previous
    return None
