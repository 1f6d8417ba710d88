"""What the attributes of a value do to it: make it poison, or the behaviour undefined."""

from __future__ import annotations

from harness.ir.tokens import Attributes
from harness.ir.types import Type
from harness.verify.encoding.formats import SolverFormat
from harness.verify.encoding.pointers import is_dereferenceable
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import Scalar, Scalars
from harness.verify.langref import limits
from harness.verify.model import scalars
from harness.verify.smt.terms import FALSE, Unsupported, any_of, equal, less


def under(run: Run, attributes: Attributes, type_: Type, values: Scalars) -> Scalars:
    if "byval" in attributes and not run.is_lenient:
        raise Unsupported("byval")
    if "sret" in attributes and "align" not in attributes:
        pointee = run.module.type(attributes["sret"])
        attributes = {**attributes, "align": str(run.layout.alignment(pointee))}
    pairs = zip(scalars.scalar_types(type_), values)
    return [_under(run, attributes, *pair) for pair in pairs] if attributes else values


def _under(run: Run, attributes: Attributes, scalar: Type, value: Scalar) -> Scalar:
    bits, is_ruled_out = value.bits, FALSE
    if "range" in attributes:
        spans = limits.ranges(attributes["range"], scalar.bits)
        is_ruled_out |= ~any_of(less(bits - start, length) for start, length in spans)
    if "nofpclass" in attributes:
        classes = limits.float_classes(attributes["nofpclass"])
        is_ruled_out |= SolverFormat.of(scalar).is_in_class(bits, classes)
    if "nonnull" in attributes:
        is_ruled_out |= equal(bits, 0)
    if "align" in attributes:
        is_ruled_out |= ~equal(bits & int(attributes["align"]) - 1, 0)
    value = value.poisoned(is_ruled_out)
    sizes = {name: int(attributes[name]) for name in limits.DEREFERENCEABLE if name in attributes}
    for name in filter(attributes.__contains__, limits.POINTEES):
        sizes[name] = run.layout.allocation_size(run.module.type(attributes[name]))
    if sizes or "noundef" in attributes:
        value = run.settle(value)
    for name, size in sizes.items():
        is_excused = equal(value.bits, 0) if name == "dereferenceable_or_null" else FALSE
        is_kept = is_dereferenceable(run, value, scalar, bits.like(size))
        run.undefined_if(~is_kept & ~is_excused)
    return value
