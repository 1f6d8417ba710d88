"""Entering and leaving a function, and running one that the module defines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.ir.tokens import Attributes
from harness.ir.types import PointerType
from harness.ir.values import Inst
from harness.verify.interpreter import promises
from harness.verify.interpreter.allocation import allocate
from harness.verify.interpreter.control import Walk, most_steps
from harness.verify.interpreter.parameters import Parameter
from harness.verify.interpreter.state import Frame, Scalars, State
from harness.verify.interpreter.visibility import find_escapes
from harness.verify.langref import rights, vocabulary
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask, filled
from harness.verify.model.choices import POISON, Choices
from harness.verify.model.places import NULL, Allocation, Kind
from harness.verify.verdicts import NotChecked

MAX_DEPTH = 12  # of calls
_NEEDS_WATCHING = {"noalias", "initializes"}


def name_of(state: State, number: int) -> str:
    return f"%{state.frame.environment.function.arguments[number].name or number}"


def received(state: State, number: int, values: Scalars) -> Scalars:
    environment = state.frame.environment
    type_, attributes = environment.signature.parameters[number]
    if "byval" not in attributes:
        return promises.under(state, attributes, type_, values)
    (original,) = promises.under(state, {"byval": attributes["byval"]}, type_, values)
    pointee = environment.module.type(attributes["byval"])
    size = filled(state.count, state.layout.allocation_size(pointee))
    align = int(attributes.get("align", 0)) or state.layout.alignment(pointee)
    site = environment.function.name if state.frame.depth else "", number
    own = allocate(state, site, name_of(state, number), Kind.STACK, type_, size, align)
    state.heap.memory.copy("byval", own.low, original.first, size, state.active)
    allowed = rights.of_function(environment.signature.attributes).arguments
    state.heap.objects.rights[own] = rights.of_pointer(attributes) & allowed
    return [own.pointer]


def watch(
    state: State, number: int, origin: int, allowed: int, attributes: Attributes, pointer: Choices
) -> None:
    start, bases = pointer.first, state.world.unknown.own_bases
    parameter = Parameter.of(name_of(state, number), origin, allowed, attributes, start, bases)
    state.frame.parameters.append(parameter)


def run(state: State) -> Walk:
    """Afterwards, the inputs that have returned are the active ones."""
    frame, walk = state.frame, Walk(state)
    function, signature = frame.environment.function, frame.environment.signature
    walk.run()
    gone = state.heap.objects.pop(frame.first_allocation, is_last=not frame.depth)
    state.heap.pointers = [each for each in state.heap.pointers if not _lies_in(gone, *each)]
    frame.inst = Inst("ret", function.result_type)
    frame.inst.text = f"ret {function.result_type}"
    if "noreturn" in signature.attributes:
        state.undefined_for(state.active, "returns from a function that is noreturn")
    if walk.results:
        values, of = [seen.value for seen in walk.results], walk.results[0].of
        values = promises.under(state, signature.keywords, function.result_type, values, of)
        walk.results = [replace(seen, value=value) for seen, value in zip(walk.results, values)]
    for argument, (type_, attributes) in zip(function.arguments, signature.parameters):
        if "returned" in attributes and type_ is function.result_type:
            _check_returned(state, [seen.value for seen in walk.results], state[argument])
    for parameter in frame.parameters:
        if parameter.unwritten:
            remains = parameter.unwritten.remains
            state.breaks(rights.LEAVE_UNWRITTEN, remains, f"has not initialized {parameter.name}")
            state.doubt("cannot model what `initializes` leaves undefined", remains)
    return walk


def _check_returned(state: State, results: Scalars, argument: Scalars) -> None:
    for result, given in zip(results, argument):
        is_other = result.is_settled & given.is_settled & (result.first != given.first)
        state.undefined_for(is_other, "does not return the `returned` argument")


def _lies_in(objects: Sequence[Allocation], address: Bits, size: int, inputs: Mask) -> bool:
    return any(((address - each.low < each.high - each.low) >= inputs).all() for each in objects)


def check_fresh(state: State, result: Choices) -> None:
    """A `noalias` result is null, or an object of its own making to which nothing else leads."""
    find_escapes(state)
    objects, is_pointer = state.heap.objects, ~result.has(POISON) & (result.first != 0)
    for allocation, inputs in objects.owners(result, state.active & is_pointer):
        if allocation.is_new and allocation.number >= state.frame.first_allocation:
            inputs = inputs & ~objects.private.get(allocation, state.nobody)
        if allocation.number != NULL and allocation.kind is not Kind.STACK:
            state.breaks(rights.RETURN_KNOWN, inputs, "returns what is not new, though `noalias`")


def run_callee(state: State, site: Site, arguments: list[Scalars]) -> Scalars:
    """It is held to its own promises and to those of the call."""
    inst, outer, heap = site.inst, state.frame, state.heap
    callee = replace(outer.environment, function=state.module.functions[site.callee])
    if site.call.bundles or callee.signature.is_variadic:
        raise NotChecked("cannot model '{}'", inst.text)
    vocabulary.check_function(callee)
    if outer.depth >= MAX_DEPTH:
        state.abandon(state.active, f"its calls go more than {MAX_DEPTH} deep")
    if state.observer.behaviour.steps > (most := most_steps(state)):
        state.run_out(state.active, f"it runs more than {most:,} steps")
    _check_recursion(state, site.callee)
    poison = list(map(state.poison, scalars.scalar_types(inst.type)))
    if not state.active.any():
        return poison
    state.frame, stack_used = Frame(callee, outer), dict(heap.stack_used)
    state.frame.first_allocation = len(state.world.places.allocations)
    state.frame.rights &= site.rights.general | rights.SYNCHRONIZE * (not site.has("nosync"))
    _pass(state, site, arguments)
    walk = run(state)
    results, returned, state.active = (
        [seen.value for seen in walk.results],
        state.active,
        walk.unwound,
    )
    if not state.frame.rights & rights.UNWIND and not state.world.inputs.is_for_code:
        state.undefined_for(state.active, "unwinds from a function that is nounwind")
    unwound, state.active = state.active, returned
    if results and "noalias" in site.returned:
        check_fresh(state, results[0])
    for number, operand in enumerate(site.arguments):
        if "returned" in site.parameter(number) and operand.type is inst.type:
            _check_returned(state, results, arguments[number])
    if loans := state.frame.parameters:
        _check_captures(state, results)
        results = [state.world.places.repaid(each, loans[0].origin) for each in results]
    state.frame, heap.stack_used = outer, stack_used
    state.unwinding = unwound if unwound.any() else state.nobody
    return results or poison


def _check_recursion(state: State, callee: str) -> None:
    names = [frame.environment.function.name for frame in state.frame.stack]
    for frame in state.frame.stack[names.index(callee) :] if callee in names else ():
        if not frame.rights & rights.RECURSE:
            why = f"recurses, which @{frame.environment.function.name} must not"
            state.breaks(rights.RECURSE, state.active, why)


def _pass(state: State, site: Site, arguments: list[Scalars]) -> None:
    """A callee that has promised something gets each pointer as a loan, which we can follow."""
    frame, places = state.frame, state.world.places
    stated = [site.parameter(number) for number in range(len(arguments))]
    limits = [rights.outside(frame.rights), *map(site.pointer_rights, range(len(arguments)))]
    frame.is_restricted = any(each != rights.ANY_USE for each in limits)
    is_watched = frame.is_restricted or any(each.keys() & _NEEDS_WATCHING for each in stated)
    for number, argument in enumerate(frame.environment.function.arguments):
        values = list(received(state, number, arguments[number]))
        for n, scalar in enumerate(scalars.scalar_types(argument.type) if is_watched else ()):
            if isinstance(scalar, PointerType) and "byval" not in stated[number]:
                loan, values[n] = places.lend(values[n])
                watch(state, number, loan, limits[number + 1], stated[number], values[n])
        frame.values[argument] = values


def _check_captures(state: State, results: Scalars) -> None:
    places, loans = state.world.places, state.frame.parameters
    for lineage in map(places.lineage, results):
        for loan in loans:
            if loan.origin in lineage and rights.RETURNING & ~loan.rights:
                state.breaks(rights.RETURNING, lineage[loan.origin], f"captures {loan.name}")
    unkept = [loan for loan in loans if rights.STORING & ~loan.rights]
    for address, size, inputs in state.heap.pointers if unkept else ():
        if (inputs := inputs & state.active).any():
            lineage = places.lineage(state.heap.memory.read(address, size, inputs))
            for loan in unkept:
                found = inputs & lineage.get(loan.origin, np.False_)
                state.breaks(rights.STORING, found, f"leaves {loan.name} captured")
