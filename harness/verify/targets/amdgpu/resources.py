"""Images, formatted buffers and exports. Each must stand for one of the IR's requests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from harness.verify.model.arrays import Bits, Mask, filled, ones
from harness.verify.model.behaviour import Event, ResourceRequest
from harness.verify.model.choices import Choices, Seen
from harness.verify.model.ieee import HALF, SINGLE
from harness.verify.targets.amdgpu import requests
from harness.verify.targets.amdgpu.addressing import buffer_operands
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.memory_model.coherence import has_bits
from harness.verify.targets.amdgpu.syntax import Instruction, Operand
from harness.verify.targets.amdgpu.transfers import CACHE_POLICY, Transfers, returns_old_value
from harness.verify.verdicts import Reason, Why

FORMATTED = re.compile(r"(t?buffer)_(load|store)_(?:d16_)?format_(?:d16_)?(x|xy|xyz|xyzw)")
IMAGE = re.compile(
    r"image_(sample|gather4|get_lod|get_resinfo|load|store|msaa_load|atomic)(\w*?)(_g16)?"
)

_TARGETS = {
    "mrt": 0,
    "mrtz": 8,
    "null": 9,
    "pos": 12,
    "prim": 20,
    "dual_src_blend": 21,
    "param": 32,
}
_DIMENSIONS = {"2dmsaaarray": "2darraymsaa"}
_ATOMICS = {"min_int": "smin", "min_uint": "umin", "max_int": "smax", "max_uint": "umax"}
_LAYOUTS = "8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8 32_32".split()
_LAYOUTS += "16_16_16_16 32_32_32 32_32_32_32".split()
_NUMBERS = "UNORM SNORM USCALED SSCALED UINT SINT RESERVED_6 FLOAT".split()

Operands = dict[str, Iterator[Bits]]  # by the first word of the name that the IR's request has


def _layout(request: Event) -> tuple[object, ...]:
    return request.kind, *((seen.name, seen.type) for seen in request.values)


def _format(text: str, generation: int) -> int:
    words = re.findall(r"BUF_(?:FMT|DATA_FORMAT|NUM_FORMAT)_(\w+)", text)
    if text.isdigit() or not words:
        return int(text or 1)
    if generation < 10:
        layouts = ["INVALID", *_LAYOUTS, "RESERVED_15"]
        layout = next((layouts.index(word) for word in words if word in layouts), 1)
        return layout | next((_NUMBERS.index(word) for word in words if word in _NUMBERS), 0) << 4

    def exists(layout: str, number: str) -> bool:
        if number == "FLOAT":
            return bool(re.search("16|32|11", layout))
        is_dropped = "11" in layout or (layout == "10_10_10_2" and "SCALED" in number)
        is_dropped = (is_dropped and generation > 10) or ("32" in layout and "INT" not in number)
        return not is_dropped and "RESERVED" not in number

    names = [f"{a}_{b}" for a, b in product(_LAYOUTS, _NUMBERS) if exists(a, b)]
    return ["INVALID", *names].index(words[0])


class Resources:
    def __init__(self, transfers: Transfers, is_pixel_shader: bool) -> None:
        self._is_pixel_shader = is_pixel_shader
        self.transfers, self.wave = transfers, transfers.wave
        self._requests = [each for each in self.wave.comparison.source.trace if each.request]
        self._stores = filled(self.wave.count, 0)
        self.has_exported_last = np.zeros(self.wave.count, bool)  # the waves that have said "done"
        for request in self._requests if self.wave.generation >= 11 else ():  # it has no such flag
            request.values[:] = [seen for seen in request.values if seen.name != "vm flag"]

    def export(self, inst: Instruction) -> None:
        inst.allow("done", "vm", "compr")
        wave, (target, *sources) = self.wave, inst.operands
        name, number = re.findall(r"(\D+)(\d*)", target.text)[0]
        enabled = sum(bool(each.bank) << n for n, each in enumerate(sources))
        is_packed = "compr" in inst.modifiers
        kind = f"export {_TARGETS[name] + int(number or 0)} {enabled:04b}{' compr' * is_packed}"
        words = [
            wave.read(each) >> 16 * (n % 2) * is_packed
            for n, each in enumerate(sources)
            if each.bank
        ]
        # A pixel shader must export something, even if the IR does not.
        is_token = not enabled and not any(each.kind == kind for each in self._requests)
        for model in [] if is_token else self._models(kind)[:1] or [Event(kind, "", wave.live)]:
            flags = {flag: self._flag(inst, flag) for flag in ("done", "vm")}
            self._match(inst, model, {"source": iter(words), **flags}, may_be_new=False)
        self.has_exported_last |= wave.running & ("done" in inst.modifiers)
        registers = [register for each in sources for register in each.registers]
        self.transfers.send(inst, registers, ["expcnt"])

    def formatted(self, inst: Instruction) -> None:
        found = FORMATTED.fullmatch(inst.name)
        assert found
        inst.allow("offset", "offen", "idxen", "format", "tfe", *CACHE_POLICY)
        wave, (data, *operands) = self.wave, inst.operands
        index, offset, scalar = buffer_operands(wave, inst, operands)
        kind = f"{found[1]} {found[2]}" + ("" if index is None else " indexed")
        is_d16 = "d16" in inst.name

        def given() -> Operands:
            format_ = _format(inst.modifiers.get("format", ""), wave.generation)
            return {
                "offset": iter([offset + scalar]),
                "index": iter([offset if index is None else index]),
                "resource": iter(wave.words(operands[1])),
                "format": iter([filled(wave.count, format_)]),
                "data": self._unpacked(data, is_d16),
            }

        if found[2] == "store":
            models = [m for m in self._models(kind) if self._fits(m, len(found[3]), is_d16)]
            self._write(inst, kind, [(model, given()) for model in models])
            self._send(inst, data)
        else:
            key = self._read(inst, [(model, given()) for model in self._models(kind)], {})
            self._deliver(inst, data, key, range(len(found[3])), is_d16, "loadcnt")

    def image(self, inst: Instruction) -> None:
        found = IMAGE.fullmatch(inst.name)
        assert found
        inst.allow("dmask", "dim", "unorm", "da", "a16", "d16", "tfe", "lwe", *CACHE_POLICY)
        wave, (data, address, resource, *sampler) = self.wave, inst.operands
        verb = found[1].replace("get_", "get").replace("_", ".")
        rest = _ATOMICS.get(found[2][1:]) or found[2][1:].removesuffix("_uint").replace("_", ".")
        name = f"image {verb}.{rest}" if rest else f"image {verb}"
        dmask, is_d16 = inst.number("dmask"), "d16" in inst.modifiers
        writes, candidates, addresses = verb in ("store", "atomic"), [], {}
        if verb == "atomic" and dmask != ones(data.count):
            wave.complain(wave.running, f"the dmask of {wave.doing} does not cover its data")
        for model in self._models(name + " "):
            fields = self._address(inst, model, wave.words(address), bool(found[3]))
            if fields is not None and (verb != "store" or self._fits(model, None, is_d16)):
                given = {
                    "address": iter(fields),
                    "resource": iter(wave.words(resource)),
                    "sampler": iter(wave.words(sampler[0]) if sampler else ()),
                    "unorm": self._flag(inst, "unorm"),
                    "dmask": iter([filled(wave.count, dmask)]),
                    "data": self._unpacked(data, is_d16),
                }
                candidates.append((model, given))
                addresses[model] = fields
        has_derivatives = bool(sampler) and not {"l", "lz", "d", "cd"} & set(rest.split("."))
        quads = addresses if has_derivatives and self._is_pixel_shader else {}
        key = self._write(inst, name, candidates) if writes else self._read(inst, candidates, quads)
        if verb == "store" or (writes and not returns_old_value(inst)):
            self._send(inst, data)
        elif writes:
            self._deliver(inst, data.slice(0, 1), key, [0], False, "loadcnt")
        else:
            channels = requests.channels(
                "" if verb == "msaa.load" and wave.generation < 11 else verb, dmask
            )
            is_sampled = bool(sampler) or verb == "msaa.load"
            self._deliver(
                inst, data, key, channels, is_d16, "samplecnt" if is_sampled else "loadcnt"
            )

    def _send(self, inst: Instruction, data: Operand) -> None:
        issue = self.wave.note(Kind.STORE, inst)
        self.transfers.send(inst, data.registers, ["storecnt"], issues=[issue])

    def _check_helpers(self, request: Event, inputs: Mask, fields: list[Bits]) -> None:
        """Derivatives come from the other lanes of the quad, of which each helper is a copy."""
        wave = self.wave
        hosts = wave.waves.hosts(wave.live)
        is_helper = ~wave.live & inputs[hosts] & (wave.waves.lane[hosts] ^ wave.waves.lane < 4)
        addresses = (seen for seen in request.values if seen.name.startswith("address"))
        for seen, bits in zip(addresses, fields) if is_helper.any() else ():
            is_other = is_helper & ((bits ^ bits[hosts]) & ones(seen.type.bits) != 0)
            blamed = (np.bincount(hosts, is_other, wave.count) > 0) & seen.value.is_settled
            if wave.waves.shape.tells_lanes_apart:
                cause = "cannot model the derivatives of a sample whose lanes differ"
                wave.comparison.give_up(blamed, Why(Reason.UNMODELLED, cause))
            else:
                wave.complain(
                    blamed, f"the helper lanes have not computed the address of {wave.doing}"
                )

    def _address(
        self, inst: Instruction, model: Event, words: list[Bits], is_g16: bool
    ) -> list[Bits] | None:
        """The operands of the IR's request as they lie in the registers, if it can be this one."""
        _, name, dimension = model.kind.split()
        stated = inst.modifiers.get("dim", "").removeprefix("SQ_RSRC_IMG_").replace("_", "").lower()
        is_layered = "array" in dimension or dimension == "cube"
        if _DIMENSIONS.get(stated, stated or dimension) != dimension:
            return None
        if not stated and is_layered != ("da" in inst.modifiers):
            return None
        widths = [seen.type.bits for seen in model.values if seen.name.startswith("address")]
        modifiers = name.split(".")
        slopes = int(dimension.replace("cube", "2")[0]) if {"d", "cd"} & set(modifiers) else 0
        # Sixteen-bit values share a register only with the next of their own group.
        groups = [1 for each in modifiers if each in ("o", "b", "c")] + [slopes, slopes]
        is_a16, found, taken = "a16" in inst.modifiers, list[Bits](), 0
        has_short_slopes = slopes > 0 and widths[sum(groups) - 1] == 16
        if is_a16 != (widths[-1] == 16) or is_g16 != (
            has_short_slopes and self.wave.generation >= 10
        ):
            return None
        for length in (*groups, len(widths) - sum(groups)):
            places = [taken * 32 + n * widths[len(found)] for n in range(length)]
            taken = places[-1] // 32 + 1 if places else taken
            if taken > len(words):
                return None
            found += [words[at // 32] >> at % 32 for at in places]
        return found if taken == len(words) or len(words) in (4, 8, 16) else None

    def _models(self, kind: str) -> list[Event]:
        """One of the IR's requests for each layout that they have, the longest first."""
        alike = (
            e
            for e in self._requests
            if e.kind == kind or (kind[-1] == " " and e.kind.startswith(kind))
        )
        layouts = {_layout(each): each for each in alike}
        return sorted(layouts.values(), key=lambda each: -len(each.values))

    @staticmethod
    def _fits(model: Event, count: int | None, is_d16: bool) -> bool:
        widths = [seen.type.bits for seen in model.values if seen.name.startswith("data")]
        return count in (None, len(widths)) and all(
            each == (16 if is_d16 else 32) for each in widths
        )

    def _flag(self, inst: Instruction, name: str) -> Iterator[Bits]:
        return iter([filled(self.wave.count, name in inst.modifiers)])

    def _unpacked(self, data: Operand, is_d16: bool) -> Iterator[Bits]:
        for register in data.registers:
            yield (word := self.wave.word(register))
            if is_d16 and not self.wave.processor.has_unpacked_d16:
                yield word >> 16

    def _match(
        self,
        inst: Instruction,
        model: Event,
        given: Operands,
        may_be_new: bool,
        lanes: Bits | None = None,
    ) -> list[tuple[Event, Bits]]:
        wave, given = self.wave, {"number": iter([self._stores]), **given}

        def actual(seen: Seen) -> Seen:
            if (name := re.split(r"[ \[]", seen.name)[0]) not in given:
                return seen
            bits = next(given[name], wave.garbage("v", "missing"))
            return replace(seen, value=Choices.exactly(bits & ones(seen.type.bits)), of=None)

        lanes = wave.active & wave.comparison.judged if lanes is None else lanes
        request = model.request or ResourceRequest(self._stores, is_ordered=False, is_needed=True)
        event = Event(
            model.kind, inst.text, lanes, list(map(actual, model.values)), request=request
        )
        matches = wave.take_turns(wave.comparison.match(event, may_be_new)) if lanes.any() else []
        for found, inputs in matches:
            self._check_policy(inst, found, inputs)
        return matches

    def _check_policy(self, inst: Instruction, found: Event, inputs: Mask) -> None:
        """It has the cache bits of this request, or of another that reads the same."""
        wave, is_atomic = self.wave, "atomic" in inst.name
        assert found.request
        if not has_bits(inst, bits := wave.coherence.policy_bits(found.request.policy, is_atomic)):
            for other in filter(None, (each.request for each in self._requests)):
                if has_bits(inst, wave.coherence.policy_bits(other.policy, is_atomic)):
                    inputs = inputs & (other.key != found.request.key)
            wave.complain(inputs, f"{wave.doing} lacks the '{bits}' of the IR's cache policy")

    def _read(
        self,
        inst: Instruction,
        candidates: list[tuple[Event, Operands]],
        quads: Mapping[Event, list[Bits]],
    ) -> Bits:
        """One that the IR does not make reads garbage. Helpers need the addresses in `quads`."""
        wave = self.wave
        key, left = wave.garbage("v", inst.text), wave.active & wave.comparison.judged
        for model, given in candidates:
            for event, inputs in self._match(inst, model, given, True, left):
                assert event.request
                key, left = np.where(inputs, event.request.key, key), left & ~inputs
                if model in quads:
                    self._check_helpers(event, inputs, quads[model])
        # The IR is not run for helper lanes, so they get what a lane that it is run for does.
        return np.where(wave.live, key, key[wave.waves.hosts(wave.active & wave.live)])

    def _write(
        self, inst: Instruction, kind: str, candidates: list[tuple[Event, Operands]]
    ) -> Bits:
        wave = self.wave
        wave.complain(
            wave.active & ~wave.live, f"{wave.doing} stores for a lane that was not active on entry"
        )
        due = list(map(_layout, wave.comparison.expected_next(wave.active)))
        candidates.sort(key=lambda each: _layout(each[0]) not in due)
        other = Event(kind, "", wave.live, request=ResourceRequest(self._stores, True, True))
        model, given = candidates[0] if candidates else (replace(other, kind=f"other {kind}"), {})
        key = self._stores
        for event, inputs in self._match(inst, model, given, may_be_new=False):
            assert event.request
            key = np.where(inputs, event.request.key, key)
        self._stores = self._stores + wave.active
        return key

    def _deliver(
        self,
        inst: Instruction,
        data: Operand,
        key: Bits,
        channels: Sequence[int],
        is_d16: bool,
        counter: str,
    ) -> None:
        words = [requests.texel(key, channel) for channel in channels]
        if is_d16:
            words = [HALF.encode(SINGLE.decode(word)) for word in words]
        if is_d16 and not self.wave.processor.has_unpacked_d16:
            pairs = zip(words[::2], [*words[1::2], self.wave.garbage("v", "d16")])
            words = [low | high << 16 for low, high in pairs]
        if inst.modifiers.keys() & {"tfe", "lwe"}:
            # Only a fetch that fails writes it, so it must have been cleared.
            before = map(self.wave.peek, data.registers[len(words) :][:1])
            words.append(requests.texel(key, requests.STATUS) | next(before, 0))
        what = f"{self.wave.doing} writes {len(words)} registers, but names {data.count}"
        self.wave.complain(self.wave.running & (len(words) > data.count), what)
        issues = [self.wave.note(Kind.STORE, inst)] if "atomic" in inst.name else []
        registers = data.registers[: len(words)]
        self.transfers.deliver(inst, registers, words[: data.count], [counter], issues=issues)
