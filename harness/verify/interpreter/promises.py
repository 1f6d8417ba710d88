"""What the attributes of a value do to it: make it poison, or the behaviour undefined."""

from __future__ import annotations

from harness.ir.tokens import Attributes
from harness.ir.types import Type
from harness.ir.values import Value
from harness.verify.interpreter.addresses import is_dereferenceable
from harness.verify.interpreter.state import Scalars, State
from harness.verify.langref import limits
from harness.verify.model import scalars
from harness.verify.model.allowed import ruled_out
from harness.verify.model.choices import PARTIAL, POISON, RISKY, UNDEF, Choices


def under(
    state: State,
    attributes: Attributes,
    type_: Type,
    values: Scalars,
    of: Value | None = None,
    lasts: bool = True,
) -> Scalars:
    """What is dereferenceable stays so, unless it is only said of a call's argument."""
    if not attributes:
        return values
    if lasts and attributes.keys() & {*limits.DEREFERENCEABLE, *limits.POINTEES}:
        for allocation, _ in state.heap.objects.owners(values[0], state.active):
            state.heap.objects.lasting[allocation] = None
    pairs = zip(scalars.scalar_types(type_), values)
    return [_under(state, attributes, scalar, value, of) for scalar, value in pairs]


def _under(
    state: State, attributes: Attributes, scalar: Type, value: Choices, of: Value | None
) -> Choices:
    if "sret" in attributes and "align" not in attributes:
        pointee = state.module.type(attributes["sret"])
        attributes = {**attributes, "align": str(state.layout.alignment(pointee))}
    if attributes.keys() & limits.POISONING:
        rows = value.sampled()
        marks = rows.poisoned(ruled_out(attributes, scalar, rows.bits)).marks
        value = value.marked(marks & (POISON | RISKY))
    sizes = {name: int(attributes[name]) for name in limits.DEREFERENCEABLE if name in attributes}
    for name in attributes.keys() & limits.POINTEES:
        sizes[name] = state.layout.allocation_size(state.module.type(attributes[name]))
    if sizes or "noundef" in attributes:
        name = min(sizes, default="noundef")
        state.undefined_for(value.has(POISON), f"has poison for what is {name}", of)
        state.undefined_for(value.is_undef, f"has undef for what is {name}")
        state.depends_on(value.has(RISKY) | value.has(PARTIAL) & value.has(UNDEF))
    for name, size in sizes.items():
        with state.only((value.first != 0) | (name != "dereferenceable_or_null")):
            is_broken = ~is_dereferenceable(state, value, scalar, size)
            state.undefined_for(is_broken, f"has a pointer to less than the {size} bytes of {name}")
    return value
