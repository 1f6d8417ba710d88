"""The instructions that reach memory, and how each family forms its address."""

from __future__ import annotations

import re

import numpy as np

from harness.verify.model.arrays import Bits, filled, ones
from harness.verify.model.places import FLAT
from harness.verify.targets.amdgpu import gcn, requests, scratch
from harness.verify.targets.amdgpu.atomics import Atomic
from harness.verify.targets.amdgpu.memory_model.coherence import has_bits
from harness.verify.targets.amdgpu.scratch import SCRATCH_BASE
from harness.verify.targets.amdgpu.syntax import M0, Instruction, Operand
from harness.verify.targets.amdgpu.transfers import (
    CACHE_POLICY,
    Payload,
    Transfers,
    returns_old_value,
)
from harness.verify.targets.amdgpu.wave import Wave
from harness.verify.verdicts import Reason, Why

ACCESS = re.compile(r"(s|s_buffer|buffer|flat|global|scratch)_(load|store|atomic)_(?!format)(\w+)")
LDS = re.compile(r"ds_(read|write|load|store)(2|_2addr)?(st64|_stride64)?_(\w+)")


def access(transfers: Transfers, inst: Instruction) -> None:
    found = ACCESS.fullmatch(inst.name)
    assert found
    wave, (unit, verb, suffix), operands = transfers.wave, found.groups(), list(inst.operands)
    inst.allow("offset", *CACHE_POLICY, *(("addr64", "offen", "idxen") if unit == "buffer" else ()))
    kind = Atomic.named(suffix) if verb == "atomic" else Payload.named(suffix)
    if not kind or ((unit.startswith("s_") or unit == "s") and verb != "load"):
        raise inst.unsupported()
    has_result = verb == "load" or (verb == "atomic" and returns_old_value(inst))
    if unit == "buffer":
        result = data = operands.pop(0)
    else:
        result = operands.pop(0) if has_result else operands[0]
        data = operands.pop(1) if verb != "load" else result
    address = _address(transfers, inst, unit, operands, kind.size)
    counters = [
        "kmcnt" if inst.name.startswith("s_") else "storecnt" if verb == "store" else "loadcnt"
    ]
    if unit == "flat" and wave.coherence.has_lds and _may_be_lds(wave, wave.read(operands[0])):
        counters.append("dscnt")
    if isinstance(kind, Atomic):
        count = kind.size // 4
        values = [wave.read(data.slice(at, count)) for at in range(0, data.count, count)]
        transfers.update(
            inst, kind, address, values, result.slice(0, count) if has_result else None, counters
        )
    elif verb == "load":
        transfers.load(inst, kind, [(data, address)], counters)
    else:
        transfers.store(inst, kind, [(data, address)], counters)


def _may_be_lds(wave: Wave, address: Bits) -> bool:
    """Before gfx9, flat instructions also serve pointers that are known to be global."""
    is_given = (address >> 46 == FLAT >> 46) & (not wave.world.is_kernel)  # the host has no LDS
    is_flat = is_given | (address >> 32 == gcn.SHARED_APERTURE >> 32)
    return bool((lanes := wave.active & wave.live).any() and is_flat[lanes].all())


def _sum(wave: Wave, operands: list[Operand], offset: int) -> Bits:
    parts = (wave.read(operand) for operand in operands if operand.text != "off")
    return sum(parts, filled(wave.count, offset & ones(64)))


def _address(
    transfers: Transfers, inst: Instruction, unit: str, operands: list[Operand], size: int
) -> Bits:
    wave, spaces, offset = transfers.wave, transfers.spaces, inst.number("offset")
    if unit in ("s", "s_buffer"):
        base, distance = operands
        # Before gfx8 a constant counts words. The low bits of the address are ignored.
        step = 4 if wave.generation < 8 and not distance.bank else 1
        inside = wave.read(distance, 64) * step + (offset & ones(64))
        if unit == "s_buffer":
            address = requests.buffer_address(
                requests.descriptor_key(wave.words(base)), None, inside
            )
            _check_policy(wave, inst, address, size)
        else:
            # The IR is not run for helper lanes, so we cannot tell what they alone may touch.
            any_of = wave.waves.any
            only_helps = any_of(wave.active) & ~any_of(wave.active & wave.live)
            spaces.must_exist(address := wave.read(base) + inside, size, wave.running & ~only_helps)
        return address - address % min(size, 4)
    if unit == "buffer":
        return _buffer_address(transfers, inst, operands, size)
    address = _sum(wave, operands, offset)
    if unit == "scratch":
        scratch.must_be_set_up(wave, wave.active & wave.live & (not spaces.has_wild_accesses))
        return spaces.of_scratch(address)
    return (spaces.of_flat if unit == "flat" else spaces.of_global)(address, size)


def buffer_operands(
    wave: Wave, inst: Instruction, operands: list[Operand]
) -> tuple[Bits | None, Bits, Bits]:
    """The index, the lane's offset and the scalar one."""
    vector, _, scalar = operands
    words = [] if "addr64" in inst.modifiers else wave.words(vector)
    if len(words) != len(inst.modifiers.keys() & {"idxen", "offen"}):
        raise inst.unsupported()
    index = words.pop(0) if "idxen" in inst.modifiers else None
    return index, sum(words, filled(wave.count, inst.number("offset"))), wave.read(scalar)


def _buffer_address(
    transfers: Transfers, inst: Instruction, operands: list[Operand], size: int
) -> Bits:
    """The descriptor is the IR's, the stack's, or one that the compiler has made of a pointer."""
    wave, spaces = transfers.wave, transfers.spaces
    if operands[1].count != 4:
        raise inst.unsupported()
    low, high, records, format_ = words = wave.words(operands[1])
    index, offset, scalar = buffer_operands(wave, inst, operands)
    base, key = (low | high << 32) & ones(48), requests.descriptor_key(words)
    is_resource = np.zeros(wave.count, bool)
    for known in wave.comparison.source.buffer_accesses:
        is_resource |= key == known.descriptor
    is_own_stack = scratch.is_own_descriptor(wave.processor, words)
    # For an access through `undef`, a compiler may take whatever the registers hold.
    is_like_stack = is_own_stack if spaces.has_wild_accesses else base >> 33 == SCRATCH_BASE >> 33
    is_stack = ~is_resource & is_like_stack
    has_address = wave.active & ~is_resource & ~is_stack
    is_pointer = has_address & wave.live
    inside = offset + scalar
    address = requests.buffer_address(key, index, inside)
    _check_swizzling(wave, address, size)
    _check_policy(wave, inst, address, size)
    if is_stack.any():
        what = f"the descriptor of {wave.doing} is not that of the wave's own stack"
        wave.complain(wave.active & is_stack & ~is_own_stack, what)
        # The lanes' stacks are interleaved, and the scalar offset counts the bytes of them all.
        address = np.where(
            is_stack, spaces.of_scratch(offset + scalar // wave.processor.lanes), address
        )
    if is_pointer.any():
        wave.complain(
            is_pointer & ((format_ >> 12 & 0x7F == 0) | (format_ >> 30 != 0)),
            f"the descriptor of {wave.doing} has no format that a buffer can have",
        )
        if "addr64" in inst.modifiers:
            inside = inside + wave.read(operands[0])
        else:
            what = f"{wave.doing} lies beyond the size in its descriptor"
            wave.complain(is_pointer & ((inside + size > records) | (index is not None)), what)
            if operands[1].registers[2] not in wave.writers:
                wave.complain(
                    is_pointer, f"nothing has set the size in the descriptor of {wave.doing}"
                )
        address = np.where(has_address, base + inside & ones(48), address)
        spaces.must_exist(address, size, is_pointer)
    return address


def _check_policy(wave: Wave, inst: Instruction, address: Bits, size: int) -> None:
    """It has the cache bits of one of the IR's accesses to those bytes."""
    accesses = wave.comparison.source.buffer_accesses
    needed = [wave.coherence.policy_bits(each.policy, "atomic" in inst.name) for each in accesses]
    if lacking := [bits for bits in needed if not has_bits(inst, bits)]:
        is_asked, is_met = np.zeros((2, wave.count), bool)
        for each, bits in zip(accesses, needed):
            overlaps = (
                each.active & (address < each.address + each.size) & (each.address < address + size)
            )
            is_asked |= overlaps
            is_met |= overlaps & has_bits(inst, bits)
        what = f"{wave.doing} lacks the '{lacking[0]}' of the IR's cache policy"
        wave.complain(wave.active & wave.live & is_asked & ~is_met, what)


def _check_swizzling(wave: Wave, address: Bits, size: int) -> None:
    """In a swizzled buffer the next bytes lie elsewhere, so accesses cannot merge."""
    bit, accesses = 64 if wave.generation >= 12 else 8, wave.comparison.source.buffer_accesses
    if not any(each.policy & bit for each in accesses):
        return
    is_swizzled, is_allowed, is_whole = np.zeros((3, wave.count), bool)
    for each in accesses:
        overlaps = (address < each.address + each.size) & (each.address < address + size)
        if not each.policy & bit:
            is_allowed |= overlaps
            continue
        is_swizzled |= overlaps & each.active
        # Where no instruction has its size, a load takes the next one up.
        has_instruction = each.size % 4 == 0 and wave.generation > 6
        room = each.size if has_instruction else 1 << (each.size - 1).bit_length()
        is_allowed |= (each.address <= address) & (address + size <= each.address + room)
        is_whole |= (each.address == address) & (size >= each.size)
    what = f"{wave.doing} reaches beyond the IR's access to a swizzled buffer"
    wave.complain(wave.active & wave.live & is_swizzled & ~is_allowed, what)
    cause = "cannot model an access to a swizzled buffer that is split"
    wave.comparison.give_up(wave.active & is_swizzled & ~is_whole, Why(Reason.UNMODELLED, cause))


def _lds_address(transfers: Transfers, base: Operand, offset: int) -> Bits:
    wave = transfers.wave
    start = wave.read(base)
    if wave.generation < 9 and not transfers.spaces.has_wild_accesses:
        is_beyond = start + offset & ones(32) >= wave.word(("s", M0))
        is_beyond |= wave.word(("s", M0)) == wave.garbage("s", M0)
        wave.complain(wave.active & wave.live & is_beyond, f"{wave.doing} needs a limit in m0")
    return transfers.spaces.of_lds(start + offset)


def lds(transfers: Transfers, inst: Instruction) -> None:
    inst.allow("offset", "offset0", "offset1")
    operands = list(inst.operands)
    if not (found := LDS.fullmatch(inst.name)):
        _lds_atomic(transfers, inst)
        return
    if not (data := Payload.named(found[4])):
        raise inst.unsupported()
    offsets, count = [inst.number("offset")], -(-data.size // 4)
    if found[2]:
        offsets = [
            inst.number(f"offset{n}") * data.size * (64 if found[3] else 1) for n in range(2)
        ]
    is_load = found[1] in ("read", "load")
    base = operands.pop(is_load)
    if is_load and found[2]:
        operands = [operands[0].slice(at, count) for at in (0, count)]
    places = [
        (each, _lds_address(transfers, base, at))
        for each, at in zip(operands, offsets, strict=True)
    ]
    (transfers.load if is_load else transfers.store)(inst, data, places, ["dscnt"])


def _lds_atomic(transfers: Transfers, inst: Instruction) -> None:
    operands = list(inst.operands)
    if not (atomic := Atomic.named(inst.name.removeprefix("ds_"))):
        raise inst.unsupported()
    result = operands.pop(0) if "_rtn" in inst.name else None
    address = _lds_address(transfers, operands.pop(0), inst.number("offset"))
    values = [transfers.wave.read(operand) for operand in operands]
    if "cmpst_" in inst.name:  # it has what it expects first
        values.reverse()
    transfers.update(inst, atomic, address, values, result, ["dscnt"])
