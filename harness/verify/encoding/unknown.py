"""Operations that we do not look into: most calls, and volatile and atomic accesses.

One with effects is an event. The output must have the same events in the same order, and each then
gets the same arbitrary answer and leaves the same arbitrary memory. Any other is an arbitrary
function of its operands and of the memory that it may read.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence, Set

from harness.ir.types import I64, METADATA, PointerType, Type
from harness.ir.values import Inst, Undef, Value, Verbatim
from harness.verify.encoding.memory import Clobber
from harness.verify.encoding.run import Reading, Run, Typed
from harness.verify.encoding.values import NO_ORIGIN, Scalar, Scalars
from harness.verify.langref import libc, rights
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import HINTING_METADATA, passing
from harness.verify.model import scalars
from harness.verify.smt.terms import Term, Unsupported, either, truth, unknown

ANYTHING = rights.of_function({})
_ENDS = rights.HALT | rights.UNWIND
_LEAVE_UNDEFINED = {"initializes", "dead_on_return", "dead_on_unwind"}


def typed(operands: Sequence[Value], values: Sequence[Scalars]) -> Typed:
    return [
        pair
        for operand, own in zip(operands, values)
        if operand.type is not METADATA
        for pair in zip(scalars.scalar_types(operand.type), own)
    ]


def holds_pointers(type_: Type) -> bool:
    return any(isinstance(each, PointerType) for each in scalars.scalar_types(type_))


def answer(run: Run, name: str, place: Sequence[Term]) -> Scalars:
    """The result of the running instruction. It chooses among the run's uses."""
    found = []
    for element, scalar in enumerate(scalars.scalar_types(run.inst.type)):
        value = run.givens.input(f"{name} {element}", scalars.width(scalar), place, run.uses)
        is_pointer = isinstance(scalar, PointerType)
        found.append((scalar, value if is_pointer else value._replace(origin=NO_ORIGIN)))
    run.readings.append(Reading(run.inst, run.reach, found))
    return [value for _, value in found]


def access(run: Run, inst: Inst) -> Scalars:
    """A volatile or atomic one. Any thread or device may act meanwhile, so it is like a call."""
    if inst.operands and isinstance(inst.operands[-1], Undef):
        raise Unsupported("an access without an address")
    run.givens.leave_out("what a volatile or atomic access leaves alone")
    types = tuple(each.type for each in (inst, *inst.operands))
    kind = inst.op, inst.predicate, inst.ordering, inst.flags, inst.align, types
    values = typed(inst.operands, [run[each] for each in inst.operands])
    return _event(run, kind, values, ANYTHING, _metadata(run, inst))


def call(run: Run, site: Site, arguments: list[Scalars], callee: Scalar | None) -> Scalars:
    if any(_LEAVE_UNDEFINED & each.keys() for own in site.parameters for each in own):
        raise Unsupported("a call that leaves memory undefined")
    values: Typed = [(I64, callee)] if callee else []
    values += typed(
        site.arguments, arguments if _has_effects(site) else list(map(run.as_separate, arguments))
    )
    for _, operands in site.bundles:
        values += typed(operands, [run[each] for each in operands])
    kind, promises, allowed = _kind(run, site), _promises(run, site), site.rights
    is_known = site.callee.startswith(("llvm.", "asm ", "_Z")) or libc.guarantees(site.callee)
    if is_known or promises or site.pointer:
        name = f"@{site.callee}" if site.signature else "a callee"
        run.givens.leave_out(f"what {name} does", is_likely=bool(is_known))
    run.has_callees = True
    if _has_effects(site):
        return _event(run, kind, values, allowed, promises)
    return _function(run, site, f"{kind} {sorted(map(str, promises))}", values)


def _has_effects(site: Site) -> bool:
    general, arguments = site.rights
    is_ordered = site.has("convergent") or site.callee.startswith("asm sideeffect")
    return bool(is_ordered or general & (rights.ANY_WRITE | _ENDS) or arguments & rights.WRITE)


def _event(
    run: Run, kind: Hashable, values: Typed, allowed: rights.Rights, promises: Set[object]
) -> Scalars:
    general = allowed.general | allowed.arguments & rights.ACCESS
    writes = bool(general & rights.WRITE)
    own = general & rights.of_function(run.entry.signature.attributes).general
    may_end = either(run.givens.unwinds, truth(own & rights.UNWIND), truth(own & rights.HALT))
    run.undefined_if(either(run.is_last_event, ~may_end, truth(not general & rights.RETURN)))
    run.new_uses()
    results = answer(run, "answer", [run.events])
    # What it may write must be the same before it, and so must what a handler may find.
    run.record((kind, writes), values, promises, bool(general & (rights.ACCESS | rights.UNWIND)))
    if writes:
        run.memory.log.append(Clobber(run.reach, run.events))
    run.has_callees = True
    return results


def _function(run: Run, site: Site, name: str, values: Typed) -> Scalars:
    place = []
    for each in map(run.new_uses().take, (value for _, value in values)):
        place += [either(each.poison, each.bits.like(0), each.bits), each.poison, each.origin]
    if (site.rights.general | site.rights.arguments) & (rights.READ | rights.READ_HIDDEN):
        place += [run.memory.digest(run.uses), run.events]
    if not site.has("speculatable"):
        run.undefined_if(unknown(f"{name} is undefined", 1, *place))
    return answer(run, name, place)


def _kind(run: Run, site: Site) -> str:
    """Two calls can only be the same if this is."""
    parts: list[object] = [site.callee if site.callee.startswith(("llvm.", "asm ")) else ""]
    parts += [passing(site.returned), scalars.scalar_types(site.inst.type), site.call.bundles]
    parts += [site.call.tail == "musttail", site.signature and site.signature.is_variadic]
    for number, operand in enumerate(site.arguments):
        if operand.type is METADATA and isinstance(operand, Verbatim):
            is_node = operand.text[1:].isdigit()
            parts.append(run.module.expanded(operand.text) if is_node else operand.text)
        attributes = site.parameter(number)
        parts += [scalars.scalar_types(operand.type), passing(attributes)]
        parts += ["returned" in attributes, attributes.get("elementtype")]
    return str(parts)


def _metadata(run: Run, inst: Inst) -> set[object]:
    nodes = (item for item in inst.attachments.items() if item[0] not in HINTING_METADATA)
    return {(kind, run.module.expanded(node)) for kind, node in nodes}


def _promises(run: Run, site: Site) -> set[object]:
    """What it says that the callee does not do. The formula does not hold the callee to that."""
    denied = {-1: ANYTHING.general & ~(site.rights.general | _ENDS | rights.RETURN)}
    for number, operand in enumerate(site.arguments):
        if holds_pointers(operand.type):
            denied[number] = rights.ANY_USE & ~site.pointer_rights(number)
    found = _metadata(run, site.inst) | site.unprovable
    found |= {(place, bit) for place, bits in denied.items() for bit in rights.VERBS if bit & bits}
    found |= site.inst.flags & {"afn", "reassoc", "arcp", "contract"}
    return found | ({"tail"} if site.call.tail == "tail" and run.escaping_allocas else set())
