"""Holds what the code has done at each stop to what the source did, and to its convention."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.ir.types import I8
from harness.verify.compare import differences
from harness.verify.compare.differences import Difference
from harness.verify.model.arrays import Bits, Mask, Numbers, ones
from harness.verify.model.behaviour import Differs, View
from harness.verify.model.choices import MOVABLE, PADDED, PAYLOAD, POISON, UNDEF, Choices, Seen
from harness.verify.targets.cpu import detours
from harness.verify.targets.cpu.calling import STACK_ALIGNMENT
from harness.verify.targets.cpu.conventions import IN_REGISTERS, ON_STACK, Place
from harness.verify.targets.cpu.frames import Placing
from harness.verify.targets.cpu.memory_map import EXIT, HELPER_SP, SP
from harness.verify.targets.cpu.platform import on_stack
from harness.verify.targets.cpu.program import Program
from harness.verify.targets.cpu.run import Stop, Trace
from harness.verify.verdicts import Why

_LISTED = UNDEF | PADDED | PAYLOAD | MOVABLE  # marks with which a byte's choices are all it has
_VECTOR_ARGUMENTS = 8


class Inspection:
    def __init__(self, program: Program, comparison: Placing, trace: Trace) -> None:
        self._program, self._comparison, self._trace = program, comparison, trace
        self._machine, self._row = program.machine, program.machine.architecture
        self._count = len(comparison.judged)
        self.notes: list[str] = []  # on the fault that is about to be raised

    def finish(self) -> None:
        for stop in self._trace.stops:
            self._arrive(stop)
            if stop.convention and (self._all(stop.inputs) & self._comparison.judged).any():
                (self._call if stop.event else self._return)(stop)
        status = self._trace.status
        for input_ in np.flatnonzero(status.stray[: self._count])[:1].tolist():
            self._comparison.complain(
                status.stray[: self._count] != 0, self._stray(int(status.stray[input_]))
            )
        if (address := int(status.stray[self._count :].max())) and not self._comparison.unsure:
            raise Differs(self._stray(address))

    def _arrive(self, stop: Stop) -> None:
        state, comparison = stop.rooms[0].words, self._comparison
        exits = self._spread(stop.inputs, state[:, EXIT // 8])
        astray = self._all(stop.inputs, state[:, EXIT // 8] != stop.exit) & comparison.judged
        for inputs, outcome in detours.outcomes(
            self._program, stop, exits, self._trace.status, astray
        ):
            if outcome is detours.QEMUS_FAULT:
                comparison.leave_out(inputs)
            elif isinstance(outcome, Why):
                comparison.give_up(inputs, outcome)
            else:
                for why, own in comparison.movable.items():
                    comparison.give_up(inputs & own & (exits != 0), why)
                comparison.complain(inputs, outcome)
        # A helper's own frame keeps the alignment that it is called with, or the lack of it.
        self._require(
            stop,
            state[:, HELPER_SP // 8] % STACK_ALIGNMENT == 0,
            "it calls a run-time helper with a misaligned stack",
        )

    def _call(self, stop: Stop) -> None:
        assert stop.event and stop.event.callee and stop.convention
        callee = stop.event.callee
        text, convention, state = f"'{stop.event.text}'", stop.convention, stop.rooms[0].words
        sp = state[:, SP // 8]
        is_aligned = (sp + self._row.return_slot) % STACK_ALIGNMENT == 0
        self._require(
            stop, is_aligned, f"the stack is not aligned to {STACK_ALIGNMENT} bytes at {text}"
        )
        self._require_controls(stop, f"at {text}")
        if callee.site.call.tail == "musttail":
            link = self._row.link
            back = (
                state[:, self._machine.file.at[link] // 8] if link else stop.frame[ON_STACK][:, 0]
            )
            self._require(stop, back == self._program.back, f"{text} is no tail call")
        lost = self._comparison.doubt_unplaced(callee.before, stop.event.active)
        parameters = enumerate(convention.arguments)
        places = [
            p
            for n, own in parameters
            for p in self._passed(own, callee.site.parameter(n).get("byval"))
        ]
        self._values(stop, stop.event.values[1:], places, f"{text} has the wrong {{}}")
        for each in on_stack(self._machine, [each for each, _ in callee.before.objects]):
            is_gone = (each.high > each.low)[stop.inputs] & (
                each.low[stop.inputs] < sp + self._row.return_slot
            )
            self._require(stop, ~is_gone, f"{each.name} lies below the stack pointer at {text}")
            entry = self._trace.entered[IN_REGISTERS][0, SP // 8]
            is_across = (each.low < entry + self._row.return_slot) & (each.high > entry)
            self._require(
                stop, ~is_across[stop.inputs], f"{each.name} reaches beyond the frame at {text}"
            )
        if self._row.vector_count_register and callee.site.call.named is not None:
            self._vector_count(stop, places, text)
        self._memory(stop, callee.before, f"at {text}, ")
        for why, inputs in lost:
            self._comparison.give_up(inputs, why)

    def _passed(self, places: Sequence[Place], copied: str | None) -> Sequence[Place]:
        """Of a copy, the source has no bytes of the padding at its end."""
        module = self._program.module
        return places[: module.layout.store_size(module.type(copied))] if copied else places

    def _return(self, stop: Stop) -> None:
        convention = stop.convention
        assert convention
        source, state, file = self._comparison.source, stop.rooms[0].words, self._machine.file
        rows = np.searchsorted(self._trace.inputs, stop.inputs)
        entered = [area[rows] for area in self._trace.entered]
        self._values(stop, source.results, convention.results, "the {} is wrong")
        is_balanced = state[:, SP // 8] == entered[IN_REGISTERS][:, SP // 8] + convention.popped
        self._require(stop, is_balanced, "it returns with the wrong stack pointer")
        changes = (state ^ entered[IN_REGISTERS]) & convention.saved
        for word in np.flatnonzero(changes.any(0)).tolist():
            what = f"it does not preserve {file.holder(8 * word).name}, which is callee-saved"
            self._require(stop, changes[:, word] == 0, what)
        self._require_controls(stop, "at the return")
        if convention.handed_back:
            name = self._row.sret_register
            is_back = state[:, file.at[name] // 8] == convention.handed_back.get(entered)
            self._require(stop, is_back, f"it does not return the address of its result in {name}")
        self._memory(stop, source.end, "")

    def _values(
        self, stop: Stop, expected: Sequence[Seen], places: Sequence[Place], what: str
    ) -> None:
        frame, comparison, inputs = stop.frame, self._comparison, self._all(stop.inputs)
        assert len(expected) == len(places)
        for seen, place in zip(expected, places):
            self.notes = [f"the {seen.name} is {self._where(place)}"]
            bits = place.get(frame)
            actual = replace(seen, value=Choices.exactly(self._spread(stop.inputs, bits)), of=None)
            text = (
                what.replace("{}", seen.name)
                if what.count("{}") == 1
                else seen.name.join(what.rsplit("{}", 1))
            )
            comparison.note(
                differences.of_values(
                    text, seen, actual, inputs & comparison.judged, comparison.places
                )
            )
            if place.padding:
                is_defined = ~seen.value.has(POISON | UNDEF)[stop.inputs]
                at = f" of '{stop.event.text}'" if stop.event else ""
                self._require(
                    stop,
                    ~(place.is_ill_padded(frame, bits) & is_defined),
                    f"the {seen.name}{at} is not {place.fill}",
                )
        self.notes = []

    def _vector_count(self, stop: Stop, places: Sequence[Place], text: str) -> None:
        file, name = self._machine.file, self._row.vector_count_register
        parts = (part for place in places for part in place.parts if part.area == IN_REGISTERS)
        used = {each for part in parts if (each := file.holder(part.position // 8)).size > 8}
        count = stop.rooms[0].words[:, file.at[name] // 8] & ones(8)
        if "win64cc" not in text:
            is_bound = (len(used) <= count) & (count <= _VECTOR_ARGUMENTS)
            self._require(stop, is_bound, f"{name} does not count the vector registers of {text}")

    def _require_controls(self, stop: Stop, when: str) -> None:
        file = self._machine.file
        changes = (stop.rooms[0].words ^ file.default) & file.kept
        for word in np.flatnonzero(changes.any(0)).tolist():
            self._require(
                stop, changes[:, word] == 0, f"{file.holder(8 * word).name} has changed {when}"
            )

    def _memory(self, stop: Stop, view: View, when: str) -> None:
        """Byte by byte. Where that leaves a doubt, the stores are compared by their types."""
        tracked, given, comparison = stop.tracked, stop.bytes.rows[0], self._comparison
        if not len(tracked):
            return
        allowed = tracked.in_memory(view.memory)
        fits = allowed.inputs_with((allowed.bits ^ given[allowed.owner]) & ~allowed.loose == 0)
        is_doubtful = (~fits | (allowed.sizes > 1)) & ~allowed.has(POISON)
        if not (inputs := self._all(tracked.inputs[is_doubtful]) & comparison.judged).any():
            return
        actual = replace(
            view, memory=view.memory.with_bytes(tracked.inputs, tracked.addresses, given)
        )
        comparison.note(differences.of_views(view, actual, inputs, when, {}))
        is_wrong = ~fits & (allowed.marks | _LISTED == _LISTED)
        owners = tracked.inputs[is_wrong][::-1]  # so that each input's first byte is the one shown
        for address in tracked.addresses[is_wrong & comparison.judged[tracked.inputs]][:1].tolist():
            shown = (
                Seen(
                    "byte",
                    I8,
                    Choices.exactly(self._spread(owners, bits[is_wrong][::-1].astype(np.uint64))),
                )
                for bits in (allowed.first, given)
            )
            comparison.note(
                [
                    Difference(
                        self._all(owners),
                        f"memory is wrong {when}in the byte at {address:#x}",
                        next(shown),
                        next(shown),
                    )
                ]
            )

    def _stray(self, noted: int) -> str:
        address = noted - 1
        where = (
            "its caller's stack"
            if address in self._machine.stack.span
            else f"the word at {address:#x}"
        )
        return f"it writes to {where}, where the IR does not"

    def _where(self, place: Place) -> str:
        names = (
            self._machine.file.holder(part.position // 8).name
            if part.area == IN_REGISTERS
            else f"the stack, {part.position // 8} bytes up"
            if part.area == ON_STACK
            else "memory of the caller's"
            for part in place.parts
        )
        return "in " + " and ".join(dict.fromkeys(names))

    def _require(self, stop: Stop, holds: Mask, what: str) -> None:
        if not holds.all():
            self._comparison.complain(self._all(stop.inputs, ~holds), what)

    def _all(self, inputs: Numbers, which: Mask | bool = True) -> Mask:
        found = np.zeros(self._count, bool)
        found[inputs] = which
        return found

    def _spread(self, inputs: Numbers, bits: Bits) -> Bits:
        found = np.zeros(self._count, bits.dtype)
        found[inputs] = bits
        return found
