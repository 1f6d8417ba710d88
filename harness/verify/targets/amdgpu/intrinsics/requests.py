"""Images, buffers and exports, in the terms in which assembly can be held to them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from harness.ir.types import I32, I64, VOID, Type
from harness.ir.values import Inst, Undef, Value
from harness.verify.interpreter import access, updates
from harness.verify.interpreter.state import Meaning, Scalars, State
from harness.verify.langref.names import operation
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, scramble
from harness.verify.model.behaviour import BufferAccess, Event, ResourceRequest
from harness.verify.model.choices import POISON, UNKNOWN, Choices, Seen
from harness.verify.model.ieee import HALF, SINGLE
from harness.verify.targets.amdgpu import requests
from harness.verify.targets.amdgpu.intrinsics.context import gpu
from harness.verify.targets.amdgpu.intrinsics.lanes import immediate
from harness.verify.targets.amdgpu.intrinsics.resources import IMAGE, SWIZZLED, VOLATILE
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.verdicts import NotChecked

_BUFFER = re.compile(
    r"llvm\.amdgcn\.(s|raw|struct)(?:\.ptr)?\.(t?)buffer\.(load|store|atomic\.[a-z.32]+?)(\.format)?"
)
_ATOMICS = {
    "cond.sub.u32": "usub_cond",
    "swap": "xchg",
    "smin": "min",
    "smax": "max",
    "inc": "uinc_wrap",
    "dec": "udec_wrap",
}
_ATOMICS |= {name: name for name in "add sub umin umax and or xor fadd fmin fmax cmpswap".split()}


def meaning_of(inst: Inst) -> Meaning | None:
    name = operation(inst)
    if IMAGE.fullmatch(name):
        return _image
    if found := _BUFFER.fullmatch(name):
        if "atomic" in name and found[3].partition(".")[2] not in _ATOMICS:
            return None
        return _formatted if found[2] or found[4] else _plain
    return _export if name in ("llvm.amdgcn.exp", "llvm.amdgcn.exp.compr") else None


def _words(state: State, name: str, descriptor: Value) -> list[Seen]:
    values = state[descriptor]
    width = descriptor.type.scalar.bits
    words = [scalars.bit_field(values, width, at, 32) for at in range(0, descriptor.type.bits, 32)]
    return [Seen(f"{name}[{n}]", I32, word) for n, word in enumerate(words)]


def _seen(state: State, name: str, operands: Iterable[Value]) -> list[Seen]:
    return [seen for n, each in enumerate(operands) for seen in state.seen(f"{name} {n}", each)]


def _is_volatile(inst: Inst) -> bool:
    """The bit means nothing to a query."""
    is_volatile = ".image.get" not in inst.callee and bool(immediate(inst, -1) & VOLATILE)
    if is_volatile and ".s.buffer" in inst.callee:
        raise NotChecked("cannot model a volatile scalar load")
    return is_volatile


def _request(
    state: State, inst: Inst, kind: str, values: list[Seen], writes: bool, is_needed: bool
) -> Choices:
    """The key to what it reads."""
    if not re.match("export|image get", kind):
        values = [
            *values,
            Seen("number of earlier stores", I64, Choices.exactly(gpu(state).stores)),
        ]
    key = scramble(
        state.world.inputs.uniform(state.world.inputs.noise(kind)),
        *(seen.value.first for seen in values),
    )
    policy = 0 if re.match("export|image get", kind) else immediate(inst, -1)
    request = ResourceRequest(key, is_ordered=writes, is_needed=writes or is_needed, policy=policy)
    if writes:
        gpu(state).note(state, Kind.STORE)
    state.observer.behaviour.trace.append(
        Event(kind, inst.text, state.active, values, request=request)
    )
    gpu(state).stores = gpu(state).stores + (state.active & writes)
    found = Choices.exactly(key)
    for seen in values:  # an undef operand is one that does not matter
        if not isinstance(seen.of, Undef) and not seen.name.startswith(("resource", "sampler")):
            found = found.marked(seen.value.marks & (POISON | UNKNOWN))
    return found


def _texels(state: State, type_: Type, key: Choices, channels: Sequence[int]) -> Scalars:
    if type_ is VOID:
        return []
    data, *status = scalars.members(type_)
    words = [requests.texel(key.bits, channel) for channel in channels[: data.lanes]]
    if data.scalar.bits == 16:
        words = [HALF.encode(SINGLE.decode(word)) for word in words]
    elif data.scalar.bits != 32:
        raise NotChecked(f"cannot model a texel of the type {data}")
    values = [*map(key.with_bits, words), *[state.poison(data.scalar)] * (data.lanes - len(words))]
    return values + [key.with_bits(requests.texel(key.bits, requests.STATUS))] * len(status)


def _image(state: State, inst: Inst) -> Scalars:
    found = IMAGE.fullmatch(operation(inst))
    assert found
    kind, modifiers, dimension = found[1], found[2], found[3]
    count = 2 if "cmpswap" in modifiers else kind in ("store", "atomic")
    dmask = 0 if kind == "atomic" else immediate(inst, count)
    operands = inst.operands[count + (kind != "atomic") :]
    end = len(operands) - (5 if kind in ("sample", "gather4", "getlod") else 3)
    values = _seen(state, "address", operands[:end]) + _words(state, "resource", operands[end])
    if len(operands) - end == 5:
        values += _words(state, "sampler", operands[end + 1])
        values += state.seen("unorm", operands[end + 2])
    if dimension.endswith("msaa") and kind == "load":
        state.doubt("cannot follow loads of samples that are merged")
    data = _seen(state, "data", inst.operands[:count])
    if kind == "store":
        data = data[: dmask.bit_count()]
        values.append(Seen("dmask", I32, state.constant(dmask)))
    name = f"image {kind}{modifiers.removesuffix('.x')} {dimension}"
    is_needed = bool(dmask) and _is_volatile(inst)
    key = _request(state, inst, name, values + data, bool(count), is_needed)
    if not dmask and not count:
        return list(map(state.poison, scalars.scalar_types(inst.type)))
    return _texels(
        state, inst.type, key, requests.channels("" if modifiers == ".x" else kind, dmask)
    )


def _buffer_operands(inst: Inst) -> tuple[Sequence[Value], Value, Value | None, Sequence[Value]]:
    """The data, the descriptor, the index, and the offsets."""
    name = operation(inst)
    count = 2 if "cmpswap" in name else "load" not in name
    descriptor, *rest = inst.operands[count : -2 if "tbuffer" in name else -1]
    index = rest.pop(0) if ".struct." in name else None
    return inst.operands[:count], descriptor, index, rest


def _sum(state: State, offsets: Sequence[Value]) -> Choices:
    total = state.constant(0)
    for offset in offsets:
        total = state.compute("add", I32, (I32, total), (I32, state[offset][0]))
    return total


def _formatted(state: State, inst: Inst) -> Scalars:
    data, descriptor, index, offsets = _buffer_operands(inst)
    values = [
        Seen("offset", I32, _sum(state, offsets)),
        *(state.seen("index", index) if index else ()),
    ]
    values += _words(state, "resource", descriptor) + _seen(state, "data", data)
    kind = f"{'tbuffer' if 'tbuffer' in inst.callee else 'buffer'} {'store' if data else 'load'}"
    if kind.startswith("tbuffer"):
        values += state.seen("format", inst.operands[-2])
        if sum(each.kind.startswith(kind) for each in state.observer.behaviour.trace):
            state.doubt("cannot follow typed accesses that are merged")
    kind += " indexed" * bool(index)
    key = _request(state, inst, kind, values, bool(data), _is_volatile(inst))
    return _texels(state, inst.type, key, range(4))


def _address(state: State, inst: Inst, size: int) -> Bits:
    _, descriptor, index, offsets = _buffer_operands(inst)
    parts = [seen.value for seen in _words(state, "", descriptor)]
    parts += [_sum(state, offsets), *(state[index] if index else ())]
    state.abandon(
        ~np.logical_and.reduce([each.is_settled for each in parts]), "a buffer's address is undef"
    )
    key = requests.descriptor_key([each.first for each in parts[:4]])
    address = requests.buffer_address(key, parts[5].first if index else None, parts[4].first)
    policy = immediate(inst, -1) & (~SWIZZLED if ".s.buffer" in inst.callee else ~0)
    state.observer.behaviour.buffer_accesses.append(
        BufferAccess(key, address, size, policy, state.active)
    )
    return address


def _plain(state: State, inst: Inst) -> Scalars:
    data, name = _buffer_operands(inst)[0], operation(inst)
    type_ = data[0].type if data else inst.type
    address = _address(state, inst, size := state.layout.store_size(type_))
    # The hardware drops the low bits of what is not aligned, and does not wrap within an access.
    is_odd = (address % min(size & -size, 8 if "atomic" in name else 4) != 0) | (
        address & 1 << 31 != 0
    )
    state.abandon(is_odd, "a buffer's offset is misaligned or negative")
    if inst.type.depth:
        raise NotChecked("cannot model '{}'", inst.text)
    logged = Kind.UPDATE if "atomic" in name else Kind.STORE if data else Kind.LOAD
    gpu(state).note(state, logged, address, size).is_movable = ".s.buffer" in name
    if "cmpswap" in name:
        return updates.exchange(state, address, data[1], data[0])[:1]
    if "atomic" in name:
        return updates.update(state, address, _ATOMICS[name.partition("atomic.")[2]], data[0])
    if data:
        kind, values = "store", state[data[0]]
        access.write(state, address, type_, values, data[0])
    else:
        kind, values = "load", access.read(state, address, type_, {})
    if _is_volatile(inst):
        access.record_volatile(state, inst, kind, type_, address, values)
    return [] if data else values


def _export(state: State, inst: Inst) -> Scalars:
    target, enabled = immediate(inst, 0), immediate(inst, 1)
    sources = inst.operands[2:-2]
    values = [seen for n, each in enumerate(sources) for seen in state.seen(f"source {n}", each)]
    values = [seen for n, seen in enumerate(values) if enabled >> n & 1]
    values += state.seen("done flag", inst.operands[-2]) + state.seen("vm flag", inst.operands[-1])
    if target > 63:
        raise NotChecked("it exports to a target that cannot exist")
    kind = f"export {target} {enabled & 15:04b}{' compr' if len(sources) == 2 else ''}"
    _request(state, inst, kind, values, writes=False, is_needed=True)
    return []
