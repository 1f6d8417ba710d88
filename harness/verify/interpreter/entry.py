"""Runs the function that is judged, from its caller's arguments to what that caller then sees."""

from __future__ import annotations

from functools import partial

import numpy as np

from harness.ir.types import PointerType
from harness.verify.interpreter import frames, library
from harness.verify.interpreter.constants import constant, start_variables
from harness.verify.interpreter.control import Walk
from harness.verify.interpreter.state import Scalars, State
from harness.verify.interpreter.visibility import find_escapes, stored_pointers
from harness.verify.langref import rights, vocabulary
from harness.verify.model.arrays import WORD, Mask, any_in_row
from harness.verify.model.behaviour import Behaviour, Event, View
from harness.verify.model.choices import POISON, Choices
from harness.verify.model.places import NULL, Allocation, Kind
from harness.verify.verdicts import unproven


def interpret(state: State) -> Behaviour:
    environment, objects = state.frame.environment, state.heap.objects
    behaviour = state.observer.behaviour
    function, signature = environment.function, environment.signature
    vocabulary.check_function(environment)
    state.evaluate = partial(constant, state)
    if library.is_known(state, function.name):
        state.doubt(f"the compiler may know what @{function.name} must do")
    objects.outside_rights = rights.outside(state.frame.rights)
    start_variables(state)
    dead_at_the_end: dict[str, list[Allocation]] = {"dead_on_return": [], "dead_on_unwind": []}
    for number, (_, attributes) in enumerate(signature.parameters):
        values = state.world.argument(function, number)
        for allocation in _allocations(state, values):
            _restrict(state, number, allocation, values[0])
            for name in dead_at_the_end.keys() & attributes.keys():
                dead_at_the_end[name].append(allocation)
        state.frame.values[function.arguments[number]] = frames.received(state, number, values)
    _leave(state, frames.run(state))
    ends = behaviour.returned | behaviour.unwound
    reach = objects.reach(ends, ends, is_caller=True)
    for name, inputs in (("dead_on_return", ends), ("dead_on_unwind", behaviour.unwound)):
        for allocation in dead_at_the_end[name]:
            reach.leave_out(allocation, inputs)
    live = objects.live() if state.observer.comparison else list(objects.escaped())
    behaviour.end = View(state.heap.memory, reach, live)
    behaviour.tagged = list(state.heap.tags.footprints())
    if comparison := state.observer.comparison:
        comparison.ends(behaviour)
        if not all(state.observer.traced_tags.values()):
            comparison.give_up(comparison.judged, unproven("!tbaa"))
    elif not state.world.inputs.is_for_code:
        _stop_in_last_call(behaviour)
    return behaviour


def _allocations(state: State, values: Scalars) -> list[Allocation]:
    origins = (value.origin.max() for value in values if value.origin is not None)
    return [state.world.places.allocations[number] for number in origins if number > NULL]


def _restrict(state: State, number: int, allocation: Allocation, pointer: Choices) -> None:
    objects, signature = state.heap.objects, state.frame.environment.signature
    attributes = signature.parameters[number][1]
    if "byval" not in attributes:
        allowed = rights.of_function(signature.attributes).arguments
        objects.rights[allocation] = allowed & rights.of_pointer(attributes)
        if attributes.keys() & {"noalias", "initializes"}:
            frames.watch(state, number, allocation.number, rights.ANY_USE, attributes, pointer)
    if "noalias" in attributes:
        objects.private[allocation] = ~state.nobody
    if attributes.keys() & {"writable", "sret"}:
        objects.writable.append(allocation)


def _leave(state: State, walk: Walk) -> None:
    behaviour, objects = state.observer.behaviour, state.heap.objects
    signature, behaviour.unwound = state.frame.environment.signature, walk.unwound
    for seen in walk.results:
        if isinstance(seen.type, PointerType) and seen.type.bits <= 64:
            if "noalias" in signature.keywords:
                frames.check_fresh(state, seen.value)
            inputs = state.active & ~seen.value.has(POISON)
            for allocation, own in objects.owners(seen.value, inputs):
                objects.escape(allocation, own)
            _check_capture(state, seen.value, inputs, rights.HAND_BACK, rights.RETURNING)
    returned, state.active = state.active, state.active | behaviour.unwound
    if "nounwind" in signature.attributes and not state.world.inputs.is_for_code:
        state.undefined_for(behaviour.unwound, "unwinds from a function that is nounwind")
    find_escapes(state)
    _check_stored_pointers(state)
    _check_invariants(state)
    behaviour.returned = returned & state.active
    behaviour.unwound = behaviour.unwound & state.active
    behaviour.results = walk.results


def _check_stored_pointers(state: State) -> None:
    objects = state.heap.objects
    if any(rights.STORING & ~allowed for allowed in objects.rights.values()):
        reach = objects.reach(state.active, state.active, is_caller=True)
        reach.spans += [(each.low, each.high, state.active) for each in objects.unseen]
        for stored, inputs in stored_pointers(state, reach):
            _check_capture(state, stored, inputs, rights.KEEP, rights.STORING)


def _check_capture(state: State, pointer: Choices, inputs: Mask, least: int, whole: int) -> None:
    """It leaves the function with its address and all its provenance."""
    origin = state.world.places.root(pointer)
    for allocation, allowed in state.heap.objects.rights.items():
        if whole & ~allowed:
            own, why = inputs & (origin == allocation.number), f"captures {allocation.name}"
            state.breaks(whole & ~allowed, own, why)
            state.undefined_for(own & (not allowed & least), why)


def _check_invariants(state: State) -> None:
    comparison = state.observer.comparison
    for text, address, size, inputs in state.observer.behaviour.invariants:
        if comparison:  # it also speaks of what happens before and after the function
            is_new = inputs & ~state.world.places.is_local(address)
            for _, at, length, own in comparison.source.invariants:
                is_new &= ~(own & (address - at < length))
            for each in state.world.globals.values():
                is_new &= (each.kind is not Kind.CONSTANT) | (
                    address - each.low >= each.high - each.low
                )
        addresses = address[:, None] + np.arange(size, dtype=WORD)
        is_written = any_in_row(
            state.heap.memory.is_written(addresses, (inputs & state.active)[:, None])
        )
        state.undefined_for(is_written, f"leaves memory changed that '{text}' takes for invariant")
        if comparison:
            state.give_up(is_new, unproven("!invariant.load"))


def _stop_in_last_call(source: Behaviour) -> None:
    """What comes after a call cannot excuse what came before, if the call need not return."""
    left = source.undefined | source.abandoned
    source.paths.cut_short, later = source.abandoned, list[Event]()
    for event in reversed(source.trace):
        if callee := event.callee:
            may_end = callee.rights[0] & (rights.HALT | rights.UNWIND) != 0
            stops = left & event.active & may_end & callee.is_needed
            if stops.any():
                callee.halts, callee.unwinds = callee.halts | stops, callee.unwinds & ~stops
                source.halted, left = source.halted | stops, left & ~stops
                for other in later:
                    other.active = other.active & ~stops
        later.append(event)
    source.paths.is_undefined_later = bool((source.undefined & ~left).any())
    source.undefined, source.abandoned = source.undefined & left, source.abandoned & left
