"""Entering and leaving a function: the one that is judged, and those that it calls."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from harness.ir.tokens import Attributes
from harness.ir.types import PointerType
from harness.ir.values import Inst
from harness.verify.interpreter import library, promises
from harness.verify.interpreter.allocation import allocate
from harness.verify.interpreter.constants import constant
from harness.verify.interpreter.control import MAX_STEPS, Walk
from harness.verify.interpreter.state import Frame, Scalars, State
from harness.verify.interpreter.unknown import find_escapes
from harness.verify.langref import rights, vocabulary
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, any_in_row, filled
from harness.verify.model.behaviour import Behaviour, Event, View
from harness.verify.model.choices import POISON
from harness.verify.model.places import NULL, Allocation, Kind
from harness.verify.verdicts import NotChecked

MAX_DEPTH = 12  # of calls


def interpret(state: State) -> Behaviour:
    environment, objects, behaviour = (
        state.frame.environment,
        state.heap.objects,
        state.observer.behaviour,
    )
    function, signature = environment.function, environment.signature
    vocabulary.check_function(environment)
    state.evaluate = partial(constant, state)
    if library.is_known(state, function.name):
        state.doubt(f"the compiler may know what @{function.name} must do")
    objects.outside_rights = rights.ANY_USE & (
        state.observer.rights.general | ~(rights.ACCESS | rights.FREE)
    )
    dead_at_the_end: dict[str, list[Allocation]] = {"dead_on_return": [], "dead_on_unwind": []}
    for number, (_, attributes) in enumerate(signature.parameters):
        values = state.world.argument(function, number)
        for allocation in _allocations(state, values):
            _restrict(state, allocation, attributes)
            for name in dead_at_the_end.keys() & attributes.keys():
                dead_at_the_end[name].append(allocation)
        state.frame.values[function.arguments[number]] = _received(state, number, values)
    walk = _run(state)
    _leave(state, walk)
    ends = behaviour.returned | behaviour.unwound
    reach = objects.reach(ends, ends, is_caller=True)
    for name, inputs in (("dead_on_return", ends), ("dead_on_unwind", behaviour.unwound)):
        for allocation in dead_at_the_end[name]:
            reach.leave_out(allocation, inputs)
    live = objects.live() if state.observer.comparison else list(objects.escaped())
    behaviour.end = View(state.heap.memory, reach, live)
    if state.observer.comparison:
        state.observer.comparison.ends(behaviour)
    elif not state.world.inputs.is_for_code:
        _stop_in_last_call(behaviour)
    return behaviour


def _allocations(state: State, values: Scalars) -> list[Allocation]:
    origins = (value.origin.max() for value in values if value.origin is not None)
    return [state.world.places.allocations[number] for number in origins if number > NULL]


def _restrict(state: State, allocation: Allocation, attributes: Attributes) -> None:
    objects = state.heap.objects
    if "byval" not in attributes:
        objects.rights[allocation] = state.observer.rights.arguments & rights.of_pointer(attributes)
    if "noalias" in attributes:
        state.heap.exclusions.restricted.append(allocation.number)
        objects.private[allocation] = ~state.nobody
    if attributes.keys() & {"writable", "sret"}:
        objects.writable.append(allocation)
    if "initializes" in attributes:
        state.doubt("cannot model what `initializes` leaves undefined")


def _received(state: State, number: int, values: Scalars) -> Scalars:
    environment = state.frame.environment
    type_, attributes = environment.signature.parameters[number]
    if "byval" not in attributes:
        return promises.under(state, attributes, type_, values)
    (original,) = promises.under(state, {"byval": attributes["byval"]}, type_, values)
    pointee = environment.module.type(attributes["byval"])
    size = filled(state.count, state.layout.allocation_size(pointee))
    align = int(attributes.get("align", 0)) or state.layout.alignment(pointee)
    site = environment.function.name if state.frame.depth else "", number
    name = f"%{environment.function.arguments[number].name or number}"
    own = allocate(state, site, name, Kind.STACK, type_, size, align)
    state.heap.memory.copy("byval", own.low, original.first, size, state.active)
    state.heap.objects.rights[own] = (
        rights.of_pointer(attributes)
        & rights.of_function(environment.signature.attributes).arguments
    )
    return [own.pointer]


def _run(state: State) -> Walk:
    """Afterwards, the inputs that have returned are the active ones."""
    environment, first, walk = state.frame.environment, len(state.heap.objects.own), Walk(state)
    function, signature = environment.function, environment.signature
    walk.run()
    for allocation in state.heap.objects.own[first if state.frame.depth else 0 :]:
        if allocation.kind is Kind.STACK:
            state.heap.objects.set_dead(allocation, ~state.nobody)
            state.heap.objects.popped.add(allocation)
    state.frame.inst = Inst("ret", function.result_type)
    state.frame.inst.text = f"ret {function.result_type}"
    if "noreturn" in signature.attributes:
        state.undefined_for(state.active, "returns from a function that is noreturn")
    if walk.results:
        values, of = [seen.value for seen in walk.results], walk.results[0].of
        values = promises.under(state, signature.keywords, function.result_type, values, of)
        walk.results = [replace(seen, value=value) for seen, value in zip(walk.results, values)]
    for argument, (type_, attributes) in zip(function.arguments, signature.parameters):
        if "returned" in attributes and type_ is function.result_type:
            for seen, given in zip(walk.results, state[argument]):
                is_other = (
                    seen.value.is_settled & given.is_settled & (seen.value.first != given.first)
                )
                state.undefined_for(is_other, "does not return the `returned` argument")
    return walk


def _leave(state: State, walk: Walk) -> None:
    behaviour, objects = state.observer.behaviour, state.heap.objects
    for seen in walk.results:
        if isinstance(seen.type, PointerType) and seen.type.bits <= 64:
            for allocation, inputs in objects.owners(
                seen.value, state.active & ~seen.value.has(POISON)
            ):
                objects.escape(allocation, inputs)
                if (
                    seen.value.origin is not None
                    and not objects.rights_of(allocation) & rights.HAND_BACK
                ):
                    state.undefined_for(
                        inputs & (seen.value.origin == allocation.number),
                        f"captures {allocation.name}",
                    )
    returned, state.active = state.active, state.active | behaviour.unwound
    if (
        "nounwind" in state.frame.environment.signature.attributes
        and not state.world.inputs.is_for_code
    ):
        state.undefined_for(behaviour.unwound, "unwinds from a function that is nounwind")
    find_escapes(state)
    _check_captures(state)
    _check_invariants(state)
    behaviour.returned, behaviour.unwound = (
        returned & state.active,
        behaviour.unwound & state.active,
    )
    behaviour.results = walk.results


def _check_captures(state: State) -> None:
    kept_from = [
        each for each, allowed in state.heap.objects.rights.items() if not allowed & rights.KEEP
    ]
    reach, everyone = (
        state.heap.objects.reach(state.active, state.active, True),
        np.arange(state.count),
    )
    for address, size, inputs in state.heap.pointers if kept_from else ():
        inputs = inputs & reach.covers(everyone, address)
        origin = state.heap.memory.read(address, size, inputs).origin
        for allocation in kept_from:
            state.undefined_for(
                inputs & (origin == allocation.number), f"leaves {allocation.name} captured"
            )


def _check_invariants(state: State) -> None:
    for text, address, size, inputs in state.heap.invariants:
        addresses = address[:, None] + np.arange(size, dtype=WORD)
        is_written = any_in_row(
            state.heap.memory.is_written(addresses, (inputs & state.active)[:, None])
        )
        state.undefined_for(is_written, f"leaves memory changed that '{text}' takes for invariant")


def _stop_in_last_call(source: Behaviour) -> None:
    """What comes after a call cannot excuse what came before, if the call need not return."""
    left = source.undefined | source.abandoned
    later: list[Event] = []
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
    source.undefined, source.abandoned = source.undefined & left, source.abandoned & left


def run_callee(state: State, site: Site, arguments: list[Scalars]) -> Scalars:
    """A function that the module defines. Its own cell holds it to its promises about memory."""
    inst, caller = site.inst, state.frame.environment
    callee = replace(caller, function=caller.module.functions[site.callee])
    if inst.op == "invoke" or site.call.bundles or callee.signature.is_variadic:
        raise NotChecked("cannot model '{}'", inst.text)
    vocabulary.check_function(callee)
    stated = (*site.function, *(each for own in site.parameters for each in own))
    if found := set().union(*stated) & vocabulary.ABOUT_MEMORY:
        state.doubt(f"cannot hold the call of @{site.callee} to its `{min(found)}`")
    if state.frame.depth >= MAX_DEPTH or state.observer.behaviour.steps > MAX_STEPS:
        state.abandon(state.active, f"its calls go more than {MAX_DEPTH} deep, or on for too long")
    if not state.active.any():
        return list(map(state.poison, scalars.scalar_types(inst.type)))
    outer, state.frame = state.frame, Frame(callee, state.frame.depth + 1)
    state.frame.terms, state.frame.quotients = outer.terms, outer.quotients
    for number, argument in enumerate(callee.function.arguments):
        state.frame.values[argument] = _received(state, number, arguments[number])
    walk = _run(state)
    state.frame = outer
    poison = list(map(state.poison, scalars.scalar_types(inst.type)))
    return [seen.value for seen in walk.results] or poison
