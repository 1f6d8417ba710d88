"""What the interpreter does differently for a CPU: it notes which bytes the code will need."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from harness.ir.values import Inst
from harness.verify.interpreter import intrinsics, library
from harness.verify.interpreter.meanings import LANGREF
from harness.verify.interpreter.state import Meaning, Platform, Scalars, State, Table
from harness.verify.langref.sites import Site
from harness.verify.model.arrays import WORD, Bits, Mask
from harness.verify.model.choices import Choices
from harness.verify.model.places import Allocation, Kind, local_span, outside_end
from harness.verify.targets.cpu import helpers
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.memory_map import (
    ANSWERS,
    LARGEST_FRAME,
    ORDERS,
    PAGE,
)
from harness.verify.verdicts import NotChecked

TRAPS = ("llvm.trap", "llvm.ubsantrap")
# Over all the inputs of a run, but never so few for one that a run of many gives all up.
_MOST_BYTES, _FEWEST_BYTES = 2_000_000, 1024
_MOST_CALLS, _FEWEST_CALLS = 32_000, 16


class NotedAccess(NamedTuple):
    start: Bits
    size: Bits | int
    inputs: Mask


def can_be_mapped(machine: Machine, start: Bits, end: Bits) -> Mask:
    """Whether the process has nothing of its own there."""
    bits = machine.architecture.word_bits
    last = (1 << bits) - 16 * PAGE if bits == 32 else outside_end()
    found = (start <= end) & (end <= last)
    for taken in (machine.image, machine.externals, ORDERS, ANSWERS, local_span(bits)):
        found &= (end <= taken.start) | (start >= taken.stop)
    return found


def _alloca(state: State, inst: Inst) -> Scalars:
    pointer, platform = LANGREF["alloca"](state, inst), state.platform
    assert isinstance(platform, CpuPlatform)
    new = state.heap.objects.own[-1]
    platform.stack_used = platform.stack_used + (new.high - new.low + inst.align) * state.active
    state.abandon(
        platform.stack_used > LARGEST_FRAME, f"it needs over {LARGEST_FRAME >> 10} KB of stack"
    )
    return pointer


def _vector_length(state: State, inst: Inst) -> Scalars:
    """Of the lengths that the LangRef allows, the one that QEMU gives."""
    count, factor, is_scalable = (state.settle(each).bits for each in inst.operands)
    most = factor * np.where(is_scalable, state.layout.vscale, 1).astype(WORD)
    return [Choices.exactly(np.minimum(count, most))]


class CpuPlatform(Platform):
    runs_callees = False
    meanings = Table(LANGREF, alloca=_alloca)
    meanings.means("llvm.experimental.get.vector.length")(_vector_length)
    meanings.means("llvm.sideeffect")(LANGREF["llvm.donothing"])

    def __init__(self, machine: Machine, count: int) -> None:
        self._machine = machine
        self.accesses: list[NotedAccess] = []
        self.stack_used = self._bytes = self._calls = np.zeros(count, WORD)

    def meaning_of(self, state: State, site: Site) -> Meaning | None:
        if site.callee in helpers.table() and site.callee not in state.module.functions:
            return library.meaning_of(state, site)  # the compiler may call it, or do its work
        own = super().meaning_of(state, site)
        is_unknown = site.callee.startswith("llvm.") and not own and site.callee not in TRAPS
        if is_unknown and not intrinsics.unconstrained(state, site.inst):
            raise NotChecked("cannot model '{}'", site.inst.text)
        return own

    def note_access(
        self, state: State, pointer: Choices, space: int, size: Bits | int, right: int
    ) -> None:
        start, machine = pointer.bits, self._machine
        is_on_stack = start - machine.stack.span.start < len(machine.stack.span)
        is_needed = can_be_mapped(machine, start, start + size) | is_on_stack
        is_known = state.world.places.is_local(start)
        for each in state.world.globals.values():
            is_inside = (each.low <= start) & (start + size <= each.high)
            is_linked = each.kind is Kind.CONSTANT and int(each.low[0]) in machine.image
            is_known |= is_inside
            is_needed |= is_inside & (not is_linked)
        state.abandon(
            ~(is_needed | is_known), "it accesses an address that the emulator cannot give it"
        )
        self._bytes = self._bytes + np.asarray(size, WORD) * (state.active & is_needed)
        most = max(_MOST_BYTES // state.count, _FEWEST_BYTES)
        state.run_out(self._bytes > most, f"it accesses more than {most:,} bytes")
        self._keep_apart(state)
        self.accesses.append(NotedAccess(start, size, state.active & is_needed))

    def before_call(self, state: State) -> None:
        self._calls, most = (
            self._calls + state.active,
            max(_MOST_CALLS // state.count, _FEWEST_CALLS),
        )
        state.run_out(self._calls > most, f"it makes more than {most:,} calls")
        self._keep_apart(state)

    def _keep_apart(self, state: State) -> None:
        """A compiler may share a slot until the second object is first used, which we cannot."""
        objects = state.heap.objects
        for one, other in overlapping(self._machine, objects.own):
            are_live = ~(objects.is_dead(one) | objects.is_dead(other)) & (one.low < other.high)
            state.abandon(
                are_live & (other.low < one.high), f"{one.name} and {other.name} share a slot"
            )


def on_stack(machine: Machine, objects: list[Allocation]) -> list[Allocation]:
    """Those whose place in the output we know."""
    return [each for each in objects if int(each.low.max()) in machine.stack.span]


def overlapping(
    machine: Machine, objects: list[Allocation]
) -> Iterator[tuple[Allocation, Allocation]]:
    for one, other in combinations(on_stack(machine, objects), 2):
        if max(one.low.max(), other.low.max()) < min(one.high.max(), other.high.max()):
            yield one, other
