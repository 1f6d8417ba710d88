"""All that decides how a function is called: its convention, its types, and how each is passed."""

from __future__ import annotations

from typing import NamedTuple

from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.ir.types import ArrayType, StructType, Type, array, struct
from harness.verify.langref.environment import Environment
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import is_convention

_FLAGS = ("zeroext", "signext", "inreg", "nest", "swiftself", "swiftasync")
_OF_THE_CALLER = (
    "target-cpu",
    "target-features",
    "use-soft-float",
    "min-legal-vector-width",
    "prefer-vector-width",
)
_OF_THE_CALLEE = ("no_caller_saved_registers", "no_callee_saved_registers")


class Passed(NamedTuple):
    """A parameter or a result."""

    type: Type
    attributes: str = ""
    copied: int | None = None  # the size of what goes `byval`

    def __str__(self) -> str:
        return f"{self.type} {self.attributes}"


class Shape(NamedTuple):
    convention: str
    result: Passed
    parameters: tuple[Passed, ...]
    named: int | None  # how many of those a variadic function declares
    attributes: str

    @staticmethod
    def of_function(source: Environment) -> Shape:
        signature, module = source.signature, source.module
        return Shape(
            _convention(signature.keywords, source),
            _passed(signature.result, signature.keywords, module),
            tuple(_passed(*each, module) for each in signature.parameters),
            len(signature.parameters) if signature.is_variadic else None,
            _attributes(source.function.attributes, source.function.attributes),
        )

    @staticmethod
    def of_call(site: Site, caller: Environment) -> Shape:
        module, types = caller.module, [each.type for each in site.arguments]
        of_callee = {
            name.lstrip('"'): value for each in site.function for name, value in each.items()
        }
        return Shape(
            _convention(site.result[0], caller),
            _passed(site.inst.type, site.returned, module),
            tuple(_passed(type_, site.parameter(n), module) for n, type_ in enumerate(types)),
            site.call.named,
            _attributes(caller.function.attributes, of_callee),
        )


def _convention(keywords: Attributes, source: Environment) -> str:
    words = (f"{word} {value}".strip() for word, value in keywords.items() if is_convention(word))
    found = next(words, "ccc")
    return "tailcc" if found == "fastcc" and source.command.switch("tailcallopt") else found


def _passed(type_: Type, attributes: Attributes, module: Symbols) -> Passed:
    words, copied = [name for name in _FLAGS if name in attributes], None
    if "alignstack" in attributes:
        words.append(f"alignstack({attributes['alignstack']})")
    for name in attributes.keys() & {"byval", "sret"}:
        pointee = module.type(attributes[name])
        words.append(f"{name}({_unnamed(pointee)})")
        if name == "byval":
            copied = module.layout.allocation_size(pointee)
            words += [f"align {attributes['align']}"] if "align" in attributes else []
    return Passed(_unnamed(type_), " ".join(words), copied)


def _unnamed(type_: Type) -> Type:
    if isinstance(type_, StructType):
        return struct(tuple(map(_unnamed, type_.fields)), type_.packed)
    return array(_unnamed(type_.element), type_.length) if isinstance(type_, ArrayType) else type_


def _attributes(of_caller: Attributes, of_callee: Attributes) -> str:
    pairs = [(name, of_caller[name]) for name in _OF_THE_CALLER if name in of_caller]
    pairs += [(name, of_callee[name]) for name in _OF_THE_CALLEE if name in of_callee]
    return " ".join(f'"{name}"="{value}"' for name, value in pairs)
