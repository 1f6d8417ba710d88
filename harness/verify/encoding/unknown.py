"""Operations that we do not look into: most calls, and volatile and atomic accesses.

One with effects is an event. The output must have the same events in the same order, and each then
gets the same arbitrary answer and leaves the same arbitrary memory. Any other is an arbitrary
function of its operands and of the memory that it may read.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from harness.ir.types import I64, METADATA, PointerType, Type
from harness.ir.values import Inst, Undef, Value
from harness.verify.encoding.memory import Change
from harness.verify.encoding.run import Reading, Run
from harness.verify.encoding.values import NO_ORIGIN, Scalar, Scalars
from harness.verify.langref import libc, rights
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import passing
from harness.verify.model import scalars
from harness.verify.smt.terms import Term, Unsupported, either, truth, unknown

_ENDS = rights.HALT | rights.UNWIND
_READS = rights.READ | rights.READ_HIDDEN

Typed = list[tuple[Type, Scalar]]


def typed(operands: Sequence[Value], values: Sequence[Scalars]) -> Typed:
    return [
        pair
        for operand, own in zip(operands, values)
        if operand.type is not METADATA
        for pair in zip(scalars.scalar_types(operand.type), own)
    ]


def answer(run: Run, name: str, type_: Type, place: Sequence[Term]) -> Scalars:
    found = []
    for element, scalar in enumerate(scalars.scalar_types(type_)):
        own = f"{name} {element}"
        version = run.givens.version(run.uses, unknown(own, 1, *place))
        value = run.givens.input(own, scalars.width(scalar), place, version)
        found.append(value if isinstance(scalar, PointerType) else value._replace(origin=NO_ORIGIN))
    run.readings.append(Reading(run.inst, run.reach, list(zip(scalars.scalar_types(type_), found))))
    return found


def event(
    run: Run, kind: Hashable, values: Typed, allowed: rights.Rights, promises: set[object]
) -> Scalars:
    """Memory counts as seen if it may be read or written, or if the function may unwind."""
    general, here, givens = (
        allowed.general | allowed.arguments & rights.ACCESS,
        run.is_here,
        run.givens,
    )
    run.new_uses()
    writes, results = (
        bool(general & rights.WRITE),
        answer(run, "answer", run.inst.type, [run.events]),
    )
    is_last = run.record(
        (kind, writes), values, promises, bool(general & (rights.ACCESS | rights.UNWIND))
    )
    own = general & rights.of_function(run.entry.signature.attributes).general
    may_end = either(givens.unwinds, truth(own & rights.UNWIND), truth(own & rights.HALT))
    run.undefined.append(here & either(is_last, ~may_end, truth(not general & rights.RETURN)))
    if writes:
        run.memory.log.append(Change(run.reach, run.events))
    run.has_callees = True
    return results


def access(run: Run, inst: Inst) -> Scalars:
    """A volatile or atomic one. Any thread or device may act meanwhile, so it is like a call."""
    if any(isinstance(each, Undef) for each in inst.operands[-1:]):
        raise Unsupported("an access without an address")
    run.givens.is_exact = False
    kind = (
        inst.op,
        inst.predicate,
        inst.ordering,
        inst.flags,
        inst.align,
        inst.type,
        metadata(run, inst),
    )
    values = typed(inst.operands, [run[each] for each in inst.operands])
    return event(
        run, (kind, *(each.type for each in inst.operands)), values, rights.of_function({}), set()
    )


def metadata(run: Run, inst: Inst) -> tuple[tuple[str, str], ...]:
    nodes = inst.attachments.items()
    return tuple((kind, run.module.expanded(node)) for kind, node in nodes if kind != "dbg")


def call(run: Run, site: Site, arguments: list[Scalars], callee: Scalar | None) -> Scalars:
    allowed = site.rights
    if (
        site.callee.startswith(("llvm.", "asm ", "_Z"))
        or libc.guarantees(site.callee)
        or site.pointer
    ):
        run.givens.is_exact = False  # the interpreter may know what it does
    if site.has("convergent") and len(run.environment.function.blocks) > 1:
        raise Unsupported("a convergent call among branches")
    values: Typed = [(I64, callee)] if callee else []
    values += typed(site.arguments, arguments)
    for _, operands in site.bundles:
        values += typed(operands, [run[each] for each in operands])
    kind, promises = _kind(run, site), _promises(run, site)
    if any(
        each.keys() & {"initializes", "dead_on_return", "dead_on_unwind"}
        for own in site.parameters
        for each in own
    ):
        raise Unsupported("a call that leaves memory undefined")
    has_effects = allowed.general & (rights.ANY_WRITE | _ENDS) or allowed.arguments & rights.WRITE
    if has_effects or site.has("convergent") or site.callee.startswith("asm sideeffect"):
        if (
            allowed != rights.of_function({}) and allowed.general & rights.ACCESS != rights.ACCESS
        ) or (promises and any(isinstance(t, PointerType) for t, _ in values[1:])):
            run.givens.is_exact = False
        return event(run, kind, values, allowed, promises)
    return _function(run, site, f"{kind} {sorted(map(str, promises))}", values)


def _function(run: Run, site: Site, name: str, values: Typed) -> Scalars:
    run.givens.is_exact, allowed = False, site.rights
    own = run.apart(*(value for _, value in values))
    place = [t for v in own for t in (either(v.poison, v.bits.like(0), v.bits), v.poison, v.origin)]
    if allowed.general & _READS or allowed.arguments & rights.READ:
        place += [run.memory.digest(run.uses), run.events]
        run.has_callees = True
    if not site.has("speculatable"):
        run.undefined_if(unknown(f"{name} is undefined", 1, *place))
    return answer(run, name, site.inst.type, place)


def _kind(run: Run, site: Site) -> str:
    """Two calls can only be the same if this is."""
    inst = site.inst
    parts: list[object] = [
        passing(site.returned),
        scalars.scalar_types(inst.type),
        site.call.bundles,
    ]
    parts.append(site.callee if site.callee.startswith(("llvm.", "asm ")) else "")
    for number, operand in enumerate(site.arguments):
        attributes, is_text = site.parameter(number), operand.type is METADATA
        parts.append(
            _node(run, getattr(operand, "text", ""))
            if is_text
            else scalars.scalar_types(operand.type)
        )
        parts += [passing(attributes), "returned" in attributes, attributes.get("elementtype")]
    return str(
        [*parts, site.call.tail == "musttail", site.signature and site.signature.is_variadic]
    )


def _node(run: Run, text: str) -> str:
    return run.module.expanded(text) if text[1:].isdigit() else text


def _promises(run: Run, site: Site) -> set[object]:
    """What it says that the callee does not do. The formula does not hold the callee to that."""
    numbers = [n for n, each in enumerate(site.arguments) if holds_pointers(each.type)]
    places = {
        -1: site.rights.general | _ENDS | rights.RETURN,
        **{n: site.pointer_rights(n) for n in numbers},
    }
    everything = {-1: rights.of_function({}).general}
    found: set[object] = {
        (place, right)
        for place, allowed in places.items()
        for right in rights.VERBS
        if right & everything.get(place, rights.ANY_USE) & ~allowed
    }
    found |= {*site.unprovable, *site.inst.flags & {"afn", "reassoc", "arcp", "contract"}}
    found |= {each for each in metadata(run, site.inst) if each[0] in ("callees", "fpmath", "tbaa")}
    return found | ({"tail"} if site.call.tail == "tail" and run.escaping_allocas else set())


def holds_pointers(type_: Type) -> bool:
    return type_ is not METADATA and any(
        isinstance(each, PointerType) for each in scalars.scalar_types(type_)
    )
