"""Translates one function, and all that it refers to, into a module of LLVM IR."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count

from harness.files import encode
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.verify.langref.modules import read
from harness.verify.languages.mlir import attributes, constants, interface
from harness.verify.languages.mlir.builder import Builder, Findings, Reading
from harness.verify.languages.mlir.dialects import MEANINGS, func, vector
from harness.verify.languages.mlir.emitter import Line
from harness.verify.languages.mlir.modules import Path, Symbol, referred_to
from harness.verify.languages.mlir.types import (
    POINTER,
    MemRefType,
    Operand,
    Value,
    integer,
    type_of,
)
from harness.verify.verdicts import NotChecked

ROOT = "judged"
LAYOUT = "e-i64:64-i128:128"
_LARGEST_GLOBAL = 1 << 16  # elements


class Translation:
    def __init__(
        self,
        symbols: Mapping[Path, Symbol],
        root: Path,
        reading: Reading,
        seen_as: tuple[list[str], list[str]] | None = None,
    ) -> None:
        """If the function is `seen_as` having another signature, its values keep their bits."""
        self.findings, self._symbols, self._reading = Findings(), symbols, reading
        self.reached = [root]
        self.parameters: list[tuple[str, int, int]] = []  # LLVM's name, MLIR's number, and the part
        self.lines: dict[str, list[Line]] = {}  # of each function, by LLVM's name
        self._prefixes = (f"{'s' if reading.is_source else 'o'}{number}." for number in count())
        texts = [self._function(symbols[root], ROOT, seen_as)]
        for path in self.reached:  # which grows meanwhile
            if path != root or path in self.findings.symbols:
                texts.append(self._symbol(symbols[path]))
        self.text = "\n".join(
            [f'target datalayout = "{LAYOUT}"', *texts, *sorted(self.findings.declarations)]
        )

    @cached_property
    def source(self) -> Source:
        return Source("the translation", encode(self.text), is_valid=True)

    @property
    def module(self) -> Symbols:
        return read(self.source)

    @property
    def symbols(self) -> list[Symbol]:
        return [self._symbols[path] for path in self.reached]

    def _symbol(self, symbol: Symbol) -> str:
        if symbol.op.name == "memref.global":
            return _variable(symbol)
        if symbol.has_body:
            return self._function(symbol, _spelt(symbol.path), None)
        b, (arguments, results) = self._builder(symbol), symbol.signature
        lent = "captures(none)" * self._reading.are_lent
        listed = ", ".join(f"{t} {lent * (t is POINTER)}" for t in b.part_types(arguments))
        result = func.result_type(b.part_types(results))
        return f"declare {result} @{_spelt(symbol.path)}({listed}) nounwind nofree"

    def _builder(self, symbol: Symbol) -> Builder:
        if symbol.op.name != "func.func":
            raise NotChecked(f"cannot model {symbol.op.name}")

        def refer_to(reference: str) -> tuple[str, bool]:
            path = referred_to(reference, symbol.path)
            if path not in self._symbols:
                raise NotChecked(f"cannot find {reference}")
            self.reached += [path] * (path not in self.reached)
            self.findings.symbols.add(path)
            return f"@{_spelt(path)}", self._symbols[path].has_body

        parts = symbol.op, MEANINGS, self._reading, self.findings, refer_to
        return Builder(next(self._prefixes), integer(symbol.index_bits), *parts)

    def _function(
        self, symbol: Symbol, name: str, seen_as: tuple[list[str], list[str]] | None
    ) -> str:
        b, own = self._builder(symbol), symbol.signature
        arguments, results = seen_as or own
        if name == ROOT:
            parameters, values = self._from_elsewhere(b, arguments, symbol)
        else:
            parts = [(type_, b.name()) for type_ in b.part_types(arguments)]
            parameters = [f"{type_} {part}" for type_, part in parts]
            values = b.assembled(arguments, [part for _, part in parts])
        last, returned = b.run(symbol.op.regions[0], _recast(b, values, arguments, own[0]))
        b.origin = last
        if last.name == "func.return":
            func.leave(b, results, _recast(b, returned, own[1], results))
        else:
            b.translate(last)
        self.lines[name] = lines = b.lines()
        header = f"{func.result_type(b.part_types(results))} @{name}({', '.join(parameters)})"
        linkage = "" if name == ROOT else "internal"
        return "\n".join([f"define {linkage} {header} {{", *(line.text for line in lines), "}"])

    def _from_elsewhere(
        self, b: Builder, texts: Sequence[str], function: Symbol
    ) -> tuple[list[str], list[Value]]:
        parameters, parts = list[str](), list[Operand]()
        for number, text in enumerate(texts):
            type_ = b.type(text)
            for part, scalar in enumerate(b.part_types([text])):
                promises = "noundef" * isinstance(type_, MemRefType)
                if isinstance(type_, MemRefType) and scalar is POINTER:
                    # MLIR has no rule against storing the value that is there already.
                    promises += f" nonnull writable align {type_.item.element.alignment}"
                    is_alone = (number, "llvm.noalias") in interface.promises(function)
                    promises += " noalias" * (is_alone or self._reading.are_apart)
                self.parameters.append((name := f"%a{len(parts)}", number, part))
                parameters.append(f"{scalar} {promises} {name}")
                parts.append(name)
        return parameters, func.received(b, texts, parts)


def _recast(
    b: Builder, values: Sequence[Value], old: Sequence[str], new: Sequence[str]
) -> list[Value]:
    found = []
    for value, *texts in zip(values, old, new):
        if texts[0] != texts[1]:
            value = vector.recast(b, b.parts(texts[:1], [value]), *map(b.numeric, texts))
        found.append(value)
    return found


def _spelt(path: Path) -> str:
    """With a start that no function of LLVM's or of C has."""
    return "mlir." + ".".join(encode(name).hex() for name in path[1:])


def _variable(symbol: Symbol) -> str:
    type_ = type_of(symbol.op["type"], symbol.index_bits)
    assert isinstance(type_, MemRefType)
    element, length = (
        type_.item.element,
        math.prod(size or 0 for size in type_.sizes) * type_.item.length,
    )
    if type_.strides or length > _LARGEST_GLOBAL:
        raise NotChecked(f"cannot model a memref.global of the type {symbol.op['type']}")
    kind = "global" if symbol.op.get("constant") is None else "constant"
    head, whole = f"@{_spelt(symbol.path)} =", f"[{length} x {element}]"
    align = f", align {attributes.number(symbol.op.get('alignment') or str(element.alignment))}"
    if not (initial := symbol.op.get("initial_value")):
        return f"{head} external {kind} {whole}{align}"
    listed = ", ".join(f"{element} {each}" for each in constants.operands(initial, element, length))
    linkage = "private unnamed_addr" * (symbol.is_private and kind == "constant")
    return f"{head} {linkage} {kind} {whole} [{listed}]{align}"
