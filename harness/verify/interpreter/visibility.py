"""Which objects code elsewhere can reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from harness.verify.interpreter.state import State
from harness.verify.langref import rights
from harness.verify.model.arrays import Mask
from harness.verify.model.choices import Choices
from harness.verify.model.objects import Reach, Span
from harness.verify.model.places import Kind


def find_escapes(state: State, handed_over: Sequence[Span] = ()) -> None:
    """Others can reach an object if they can read a pointer to it, also in what a call is given."""
    objects = state.heap.objects
    has_changed = any((inputs & state.active).any() for inputs in objects.private.values())
    while has_changed:
        has_changed, reach = False, objects.reach(state.active, state.active, is_caller=True)
        reach.spans += handed_over
        for stored, inputs in stored_pointers(state, reach):
            for allocation, found in objects.owners(stored, inputs):
                has_changed |= bool((objects.private.get(allocation, False) & found).any())
                objects.escape(allocation, found)


def stored_pointers(state: State, reach: Reach) -> Iterator[tuple[Choices, Mask]]:
    """Those that the run has put within that reach, each with the inputs for which it has."""
    everyone = np.arange(state.count)
    for address, size, inputs in state.heap.pointers:
        if (inputs := inputs & state.active & reach.covers(everyone, address)).any():
            yield state.heap.memory.read(address, size, inputs), inputs


def check_published(state: State, reach: Reach, uses: int) -> None:
    """Somebody who can read that memory may use the pointers in it in those ways."""
    restricted = {
        each: uses & ~own for each, own in state.heap.objects.rights.items() if uses & ~own
    }
    for pointer, inputs in stored_pointers(state, reach) if restricted else ():
        origin = state.world.places.root(pointer)
        for allocation, denied in restricted.items():
            why = f"lets others {rights.verb(denied)} through {allocation.name}"
            state.breaks(denied, inputs & (origin == allocation.number), why)


def is_shared(state: State, pointer: Choices, even_if_restricted: bool = False) -> Mask:
    """Whether another thread may access what it points to. A `noalias` argument is restricted."""
    objects, found = state.heap.objects, state.nobody
    for allocation, inputs in objects.owners(pointer, state.active):
        is_constant = allocation.kind is Kind.CONSTANT or state.platform.is_constant(
            allocation.space
        )
        if allocation.is_new or not even_if_restricted:
            inputs = inputs & ~objects.private.get(allocation, state.nobody)
        if not is_constant and allocation not in objects.inert:
            found = found | inputs
    return found


def open_to_writes(state: State, reach: Reach, may_enter: Mask | bool = True) -> Reach:
    """Without the address spaces that never change, and with what the module's functions write."""
    entering = reach.outside & may_enter
    shifting = [(each.low, each.high, entering) for each in state.heap.objects.shifting]
    reach = replace(reach, spans=[*reach.spans, *shifting], exceptions=[*reach.exceptions])
    for allocation in () if state.world.inputs.is_for_code else state.world.places.aliased:
        if state.platform.is_constant(allocation.space):
            reach.leave_out(allocation, ~state.nobody)
    return reach
