"""Which objects code elsewhere can reach."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from harness.verify.interpreter.state import State
from harness.verify.model.arrays import Mask
from harness.verify.model.choices import Choices
from harness.verify.model.objects import Reach
from harness.verify.model.places import Kind


def find_escapes(state: State) -> None:
    """Others can reach an object if they can read a pointer to it."""
    objects, everyone = state.heap.objects, np.arange(state.count)
    has_changed = any((inputs & state.active).any() for inputs in objects.private.values())
    while has_changed:
        has_changed, reach = False, objects.reach(state.active, state.active, is_caller=True)
        for address, size, inputs in state.heap.pointers:
            if (inputs := inputs & reach.covers(everyone, address)).any():
                stored = state.heap.memory.read(address, size, inputs)
                for allocation, found in objects.owners(stored, inputs):
                    has_changed |= bool((objects.private.get(allocation, False) & found).any())
                    objects.escape(allocation, found)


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


def open_to_writes(state: State, reach: Reach) -> Reach:
    """Without the address spaces that never change."""
    reach = replace(reach, exceptions=[*reach.exceptions])
    for allocation in () if state.world.inputs.is_for_code else state.world.places.aliased:
        if state.platform.is_constant(allocation.space):
            reach.leave_out(allocation, ~state.nobody)
    return reach
