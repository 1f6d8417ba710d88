"""A call, with all that it and its callee's declaration say about it."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from functools import reduce
from operator import and_

from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.ir.types import PointerType
from harness.ir.values import Inst, Value
from harness.verify.langref import rights
from harness.verify.langref.libc import Guarantees
from harness.verify.langref.vocabulary import UNPROVABLE_OF_CALLS, is_convention, passing


class Site:
    """Each list of attributes has the call's, then the declaration's."""

    def __init__(self, inst: Inst, callee: str, module: Symbols) -> None:
        assert inst.call
        self.inst, self.call, self.callee = inst, inst.call, callee
        first = 0 if inst.callee else 1
        self.pointer = inst.operands[0] if first else None
        self.arguments = inst.operands[first : first + len(self.call.argument_attributes)]
        self._bundled = inst.operands[first + len(self.arguments) :]
        self.signature = signature = module.signature(callee)
        self.result = [module.attributes(self.call.result_attributes)]
        self.function = [module.attributes(self.call.function_attributes)]
        self.parameters = [[module.attributes(text)] for text in self.call.argument_attributes]
        if signature:
            self.result.append(signature.keywords)
            self.function.append(signature.attributes)
            for own, (_, declared) in zip(self.parameters, signature.parameters):
                own.append(declared)

    @property
    def fits_declaration(self) -> bool:
        if not (signature := self.signature):
            return True
        declared, given = [t for t, _ in signature.parameters], [a.type for a in self.arguments]
        own, expected = ([w for w in passing(each) if is_convention(w)] for each in self.result)
        given = given[: len(declared)] if signature.is_variadic else given
        return (given, self.inst.type, own) == (declared, signature.result, expected)

    def add(self, known: Guarantees) -> None:
        self.result.append(known.result)
        self.function.append(known.function)
        for own, operand, attributes in zip(self.parameters, self.arguments, known.parameters):
            own += [attributes] if isinstance(operand.type, PointerType) else []

    def bare(self) -> Site:
        """The same call, with nothing said about it."""
        site = copy(self)
        site.result, site.function, site.parameters = [{}], [{}], [[{}] for _ in self.parameters]
        return site

    def forget_declaration(self) -> None:
        for attributes in (self.result, self.function, *self.parameters):
            del attributes[1:]

    @property
    def bundles(self) -> Iterator[tuple[str, list[Value]]]:
        operands = iter(self._bundled)
        for tag, count in self.call.bundles:
            yield tag, [next(operands) for _ in range(count)]

    @property
    def rights(self) -> rights.Rights:
        """A bundle may make a call do more than its callee does."""
        stated = self.function[:1] if self.call.bundles else self.function
        found = reduce(and_, map(rights.of_function, stated))
        merged = {name: value for each in stated for name, value in each.items()}
        return found & rights.of_function(merged)

    def pointer_rights(self, number: int) -> int:
        return reduce(and_, map(rights.of_pointer, self.parameters[number]), self.rights.arguments)

    def has(self, attribute: str) -> bool:
        return any(attribute in each for each in self.function)

    @property
    def unprovable(self) -> set[tuple[int, str, str]]:
        """Its promises that no run can bear out, each with its place."""
        places = [self.result, self.function, *self.parameters]
        about_aliases = self.inst.attachments.keys() & {"tbaa", "noalias", "alias.scope"}
        return {(0, f"!{kind}", "") for kind in about_aliases} | {
            (number, name, each[name])
            for number, place in enumerate(places)
            for each in place
            for name in each.keys() & UNPROVABLE_OF_CALLS
        }

    def parameter(self, number: int) -> Attributes:
        return {name: value for each in self.parameters[number] for name, value in each.items()}

    @property
    def returned(self) -> Attributes:
        return {name: value for each in self.result for name, value in each.items()}
