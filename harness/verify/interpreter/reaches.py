"""What a function that we know only by its attributes may do, and to which memory."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from harness.ir.types import VOID, PointerType
from harness.verify.interpreter import permissions
from harness.verify.interpreter.addresses import located
from harness.verify.interpreter.state import Scalars, State
from harness.verify.interpreter.visibility import open_to_writes
from harness.verify.langref import rights
from harness.verify.langref.rights import ACCESS, HALT, HIDDEN, LOCALS, READ, UNWIND, WRITE
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.model.arrays import Mask, Numbers, filled, ones
from harness.verify.model.choices import POISON, Choices
from harness.verify.model.objects import HIDDEN_ADDRESS, PROBED, Reach, Span
from harness.verify.model.places import Allocation, Kind
from harness.verify.verdicts import unproven

Given = list[tuple[Allocation, Mask, int]]  # what it may do with each object that it is given
_FREED_UNSEEN = 16  # of the caller's objects that it is not given


def rights_of(
    state: State, site: Site, arguments: list[Scalars]
) -> tuple[Numbers, list[Numbers], Given]:
    """By its own attributes, and by those of the functions that call it."""
    stated, objects = site.rights, state.heap.objects
    own_affair = rights.RETURN | rights.CALL_BACK | ACCESS << LOCALS
    own_affair |= UNWIND * _may_unwind(state)
    general = np.full(state.count, stated.general & (state.rights | own_affair))
    has_locals = state.nobody
    for allocation, inputs in objects.escaped():
        has_locals = has_locals | inputs & (not state.frame.is_barred(allocation))
    general &= ~0 if stated.general & WRITE else ~rights.FREE
    general &= ~0 if stated.general & rights.CALL_BACK else ~rights.RECURSE
    general = np.where(has_locals, general, general & ~(ACCESS << LOCALS))
    pointers, given = [], Given()
    for number, pointer in _pointers(state, site, arguments):
        own, inputs = np.zeros(state.count, int), state.active & ~pointer.has(POISON)
        inputs &= "byval" not in site.parameter(number)
        for allocation, found in objects.owners(pointer, inputs):
            # What becomes of a pointer that it hands back is the caller's affair.
            allowed = permissions.permitted(state, pointer, allocation) | rights.RETURNING
            allowed &= site.pointer_rights(number) & _usable(state, site, allocation)
            own[found] = allowed[found]
            given += [(allocation, found & (own == n), n) for n in np.unique(own[found]).tolist()]
            objects.show(allocation, found)
        pointers.append(own)
    return general, pointers, given


def handed_over(state: State, site: Site, arguments: list[Scalars]) -> list[Span]:
    """The objects that it can read through its arguments."""
    return [
        (allocation.low, allocation.high, inputs)
        for number, pointer in _pointers(state, site, arguments)
        if site.pointer_rights(number) & READ or "byval" in site.parameter(number)
        for allocation, inputs in state.heap.objects.owners(
            pointer, state.active & ~pointer.has(POISON)
        )
    ]


def _may_unwind(state: State) -> bool:
    """Whether an exception would be caught before it leaves a function that is nounwind."""
    for frame in reversed(state.frame.stack):
        if frame.inst.op == "invoke":
            return True
        if not frame.rights & UNWIND:
            return False
    return True


def _pointers(state: State, site: Site, arguments: list[Scalars]) -> Iterator[tuple[int, Choices]]:
    for number, (operand, values) in enumerate(zip(site.arguments, arguments)):
        for scalar, value in zip(scalars.scalar_types(operand.type) if values else (), values):
            if isinstance(scalar, PointerType) and scalar.bits <= 64:
                yield number, located(state, value, scalar)


def _usable(state: State, site: Site, allocation: Allocation) -> int:
    """The rights that mean anything for this call and this object."""
    if allocation.kind is Kind.NONE or state.platform.is_constant(allocation.space):
        return 0
    if allocation.kind is Kind.CONSTANT:
        return READ
    found, (general, arguments) = rights.ANY_USE, site.rights
    if site.inst.type is VOID:
        found &= ~rights.RETURNING
        if not (general & (rights.ANY_WRITE | HALT | UNWIND) or arguments & WRITE):
            found &= ~rights.STORING
    if allocation.kind in (Kind.STACK, Kind.GLOBAL):
        found &= ~rights.FREE
    if state.frame.is_barred(allocation):
        found &= ~ACCESS
    return found


def check_parameters(state: State, site: Site, arguments: list[Scalars]) -> None:
    """What the running functions have promised of theirs, which we cannot follow into the call."""
    if any(each.exclusions for frame in state.frame.stack[1:] for each in frame.parameters):
        state.doubt("cannot tell whether '{}' keeps to a `noalias`", instruction=site.inst.text)
    for number, pointer in _pointers(state, site, arguments):
        ranges = site.parameter(number).get("initializes", "")
        ends = list(map(int, re.findall(r"-?\d+", ranges)))
        if ends:
            state.doubt("cannot model what `initializes` leaves undefined")
        for parameter, inputs in permissions.through(state, pointer):
            if unwritten := parameter.unwritten:
                for start, end in zip(ends[::2], ends[1::2]):
                    first = pointer.first + (start & ones(64))
                    unwritten.among(first, end - start, state.active & inputs, writes=True)
                if site.pointer_rights(number) & READ and not ends:
                    state.doubt(
                        "a callee may read what is not initialized", inputs & unwritten.remains
                    )
                    state.give_up(inputs & unwritten.remains, unproven("initializes"))


def of(state: State, general: Numbers, given: Given, right: int) -> Reach:
    """The memory that it may read, or write."""
    active, objects = state.active, state.heap.objects
    reach = objects.reach(
        active & (general & right != 0), active & (general & right << LOCALS != 0)
    )
    stays_away = general & (rights.CALL_BACK | rights.SYNCHRONIZE) == 0
    for allocation in objects.hidden:
        reach.leave_out(allocation, stays_away)
    if (inputs := active & (general & right << HIDDEN != 0)).any():
        start = filled(state.count, HIDDEN_ADDRESS)
        reach.spans.append((start, start + PROBED, inputs))
    for allocation, inputs, allowed in given:
        if allowed & right:
            reach.add(allocation, inputs & ~objects.is_dead(allocation))
    return open_to_writes(state, reach, ~stays_away) if right == WRITE else reach


def own_objects(state: State, reach: Reach) -> list[tuple[Allocation, Mask]]:
    spans = {id(low): inputs for low, _, inputs in reach.spans}
    return [(each, spans[id(each.low)]) for each in state.heap.objects.own if id(each.low) in spans]


def freeable(
    state: State, general: Numbers, given: Given, inputs: Mask
) -> Iterator[tuple[Allocation, Mask]]:
    objects = state.heap.objects
    found = [(allocation, own) for allocation, own, allowed in given if allowed & rights.FREE]
    for allocation in state.world.places.aliased[:_FREED_UNSEEN]:
        if objects.rights_of(allocation) & rights.FREE and allocation not in objects.private:
            found.append((allocation, general & rights.FREE != 0))
    for allocation, own in found:
        is_heap = allocation.is_elastic & (allocation.kind is not Kind.GLOBAL)
        own = own & inputs & (is_heap | (allocation.kind is Kind.HEAP)) & (allocation.low != 0)
        for other in objects.lasting:
            own = own & (other.low != allocation.low)
        if own.any() and not state.platform.is_constant(allocation.space):
            yield allocation, own
