"""Encodes the function that is judged, from its caller's arguments to its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from harness.ir.types import PointerType
from harness.verify.encoding import promises
from harness.verify.encoding.calls import encode_call
from harness.verify.encoding.givens import Givens, Taint
from harness.verify.encoding.objects import has_valid_null, may_escape
from harness.verify.encoding.run import Reading, Run
from harness.verify.encoding.values import NO_ORIGIN, Scalar, Scalars
from harness.verify.langref import rights
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among, reachable
from harness.verify.langref.vocabulary import UNPROVABLE_OF_CALLS
from harness.verify.model import scalars
from harness.verify.smt.terms import TRUE


def givens_for(
    sides: Sequence[Environment], keys: Mapping[tuple[int, str], str], taint: Taint
) -> Givens:
    givens = Givens(sides, keys, taint)
    for side in sides:
        functions = functions_among(side.module, reachable(side.module, [side.function.name]))
        allocas = (inst for function in functions for inst in function if inst.op == "alloca")
        givens.has_escaping_allocas |= any(map(may_escape, allocas))
    return givens


def encode(run: Run) -> None:
    numbers = range(len(run.entry.function.arguments))
    run.results = encode_call(run, [_argument(run, number) for number in numbers])
    run.end_path()


def _argument(run: Run, number: int) -> Scalars:
    givens, argument = run.givens, run.entry.function.arguments[number]
    stated, found = run.entry.signature.parameters[number][1], []
    for element, scalar in enumerate(scalars.scalar_types(argument.type)):
        name = f"argument {number} {element}"
        value = givens.input(name, scalars.width(scalar), [], run.new_uses())
        if "noundef" in givens.sides[0].signature.parameters[number][1]:
            value = Scalar(value.without_undef.bits)
        origin = givens.origin(name) if isinstance(scalar, PointerType) else NO_ORIGIN
        if origin is not NO_ORIGIN:
            own = givens.foreign(origin, scalar.bits, has_valid_null(run, scalar))
            own.rights = promises.rights_through(run.entry, number)
            own.is_noalias, own.may_escape = "noalias" in stated, may_escape(argument)
            run.objects[origin] = own
            if own.rights != rights.ANY_USE or stated.keys() & {"sret", *UNPROVABLE_OF_CALLS}:
                givens.leave_out("some promises about its arguments")
        found.append((scalar, value._replace(origin=origin)))
    run.readings.append(Reading(number, TRUE, found))
    return [value for _, value in found]
