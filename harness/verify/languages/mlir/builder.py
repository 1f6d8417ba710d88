"""What a dialect's operations are translated with: their operands, types and regions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harness.verify.languages.mlir.emitter import Emitter, Label, Typed
from harness.verify.languages.mlir.syntax import Block, Operation, Region
from harness.verify.languages.mlir.types import (
    POINTER,
    Elements,
    MemRef,
    MemRefType,
    Numeric,
    Operand,
    Scalar,
    Type,
    Value,
    elements,
    type_of,
)
from harness.verify.verdicts import NotChecked

Meaning = Callable[["Builder", Operation], Sequence[Value]]
Elementwise = Callable[..., Operand | tuple[Operand, ...]]
_HINTS = {"nontemporal", "isDataCache", "isWrite", "localityHint", "no_inline"}


class Reading(NamedTuple):
    """How to settle what MLIR leaves open."""

    is_source: bool = True
    is_reversed: bool = False  # the iterations of parallel loops
    is_exact: bool = False  # only numbers whose sums and products no order can change are reduced
    starts_with_poison: bool = False  # new memory, which otherwise has any value
    are_apart: bool = False  # the memrefs that are arguments
    are_lent: bool = False  # the memrefs that unknown callees get, so that those keep none


@dataclass
class Findings:
    """About all the functions that are translated for one side of a cell."""

    symbols: set[tuple[str, ...]] = field(default_factory=set)  # that they refer to
    declarations: set[str] = field(default_factory=set)  # of LLVM IR
    # The operations that have no exact result, with their type and whether their operands vary.
    approximate: set[tuple[str, str, bool]] = field(default_factory=set)
    moderate_bits: int = 0  # if it is judged only where its bounds and maps have no more
    allocates: bool = False
    is_parallel: bool = False
    reorders_floats: bool = False


class Table(dict[str, Meaning]):
    """The operations of one dialect, by their names without its own."""

    def __init__(self, dialect: str) -> None:
        super().__init__()
        self._dialect = dialect

    def means(self, *names: str) -> Callable[[Meaning], Meaning]:
        def register(meaning: Meaning) -> Meaning:
            self.update({f"{self._dialect}.{name}": meaning for name in names})
            return meaning

        return register

    def elementwise(self, *names: str) -> Callable[[Elementwise], Elementwise]:
        """For a function of the builder, the operation, its last operand's scalar type, and one
        element of each operand."""

        def register(compute: Elementwise) -> Elementwise:
            def meaning(b: Builder, op: Operation) -> list[Value]:
                type_, arrays = b.numeric(op.operand_types[-1]).element, b.arrays(op)
                apply = np.frompyfunc(
                    lambda *own: compute(b, op, type_, *own), len(arrays), len(op.results)
                )
                results = apply(*arrays) if op.results[1:] else [apply(*arrays)]
                return [elements(each, b.numeric(op.result_types[0]).shape) for each in results]

            self.means(*names)(meaning)
            return compute

        return register


class Builder(Emitter):
    def __init__(
        self,
        prefix: str,
        index: Scalar,
        function: Operation,
        meanings: Mapping[str, Meaning],
        reading: Reading,
        findings: Findings,
        look_up: Callable[[str], tuple[str, bool]],
    ) -> None:
        """`look_up` gives LLVM's name for a symbol, and whether that has a body."""
        super().__init__(prefix, index, function)
        self.look_up = look_up
        self.reading, self.findings, self._meanings = reading, findings, meanings
        self._values: dict[str, Value] = {}
        self._labels: dict[str, tuple[Label, list[str]]] = {}  # of the region that is open
        self.alignments: dict[Operand, int] = {}  # of the memory that it has allocated
        self.mask: Elements | None = None  # of the `vector.mask` around the operation
        self.stack: list[Operand] | None = None  # the allocas of the `alloca_scope` around it
        # When each parallel loop around it began, and when its iteration did.
        self.iterations: list[tuple[Operand, Operand]] = []
        self.clock = ""

    # Types.

    def type(self, text: str) -> Type:
        return type_of(text, self.index.bits)

    def numeric(self, text: str) -> Numeric:
        if not isinstance(found := self.type(text), Numeric):
            raise NotChecked(f"cannot model {self.origin.name} on {text}")
        return found

    def memref_type(self, text: str) -> MemRefType:
        if not isinstance(found := self.type(text), MemRefType):
            raise NotChecked(f"cannot model {self.origin.name} on {text}")
        return found

    # Operands.

    def values(self, op: Operation) -> list[Value]:
        return [self._values[name] for name in op.operands]

    def arrays(self, op: Operation, which: slice = slice(None)) -> list[Elements]:
        return [each for each in self.values(op)[which] if not isinstance(each, MemRef)]

    def scalars(self, op: Operation, which: slice = slice(None)) -> list[Operand]:
        return [each.item() for each in self.arrays(op, which)]

    def memref(self, op: Operation, number: int = 0) -> MemRef:
        found = self.values(op)[number]
        assert isinstance(found, MemRef)
        return found

    # A value as a list of operands, which leaves out all that its type says.

    def part_types(self, texts: Iterable[str]) -> list[Scalar]:
        found: list[Scalar] = []
        for type_ in map(self.type, texts):
            if isinstance(type_, Numeric):
                found += [type_.element] * type_.length
            else:
                found += [POINTER, *[self.index] * _numbers(type_).count(None)]
        return found

    def parts(self, texts: Iterable[str], values: Iterable[Value]) -> list[Operand]:
        found: list[Operand] = []
        for text, value in zip(texts, values):
            if isinstance(value, MemRef):
                pairs = zip(
                    _numbers(self.memref_type(text)), (value.offset, *value.sizes, *value.strides)
                )
                found += [value.base, *(own for stated, own in pairs if stated is None)]
            else:
                found += value.flat
        return found

    def typed(self, texts: Sequence[str], values: Iterable[Value]) -> list[Typed]:
        return list(zip(self.part_types(texts), self.parts(texts, values)))

    def assembled(self, texts: Iterable[str], parts: Iterable[Operand]) -> list[Value]:
        rest, found = iter(parts), list[Value]()
        for type_ in map(self.type, texts):
            if isinstance(type_, Numeric):
                found.append(elements([next(rest) for _ in range(type_.length)], type_.shape))
                continue
            base = next(rest)
            offset, *numbers = (next(rest) if n is None else n for n in _numbers(type_))
            sizes, strides = numbers[: len(type_.sizes)], numbers[len(type_.sizes) :]
            found.append(
                MemRef(type_.item, base, offset, sizes, strides or self.dense_strides(sizes))
            )
        return found

    def dense_strides(self, sizes: Sequence[Operand]) -> list[Operand]:
        strides: list[Operand] = [1]
        for size in reversed(sizes[1:]):
            strides.insert(0, self.multiply(strides[0], size))
        return strides[: len(sizes)]

    # Regions.

    def run(self, region: Region, arguments: Sequence[Value] = ()) -> tuple[Operation, list[Value]]:
        """The operation that ends it, with the values that it has. It is not translated."""
        outer = self.origin
        if len(region) == 1 and not region[0].operations[-1].successors:
            last = self._run_block(region[0], arguments)
            values = self.values(last)
        else:
            last, values = self._run_blocks(region, arguments)
        self.origin = outer
        return last, values

    def way_to(self, successor: str, values: Sequence[Value]) -> tuple[Label, list[Operand]]:
        label, texts = self._labels[successor]
        return label, self.parts(texts, values)

    def translate(self, op: Operation) -> None:
        self.origin, op.unread = op, op.properties.keys() - _HINTS
        if op.name not in self._meanings:
            raise NotChecked(f"cannot model {op.name}")
        for text in (*op.operand_types, *op.result_types):
            self.type(text)  # which refuses what we cannot model
        results = self._meanings[op.name](self, op)
        for name in sorted(op.unread - {"operandSegmentSizes"}):
            raise NotChecked(f"cannot model {op.name} with {name}")
        self._values.update(zip(op.results, results, strict=True))

    def _run_block(self, block: Block, arguments: Sequence[Value]) -> Operation:
        self._values.update(zip((name for name, _, _ in block.arguments), arguments, strict=True))
        for op in block.operations[:-1]:
            self.translate(op)
        self.origin = last = block.operations[-1]
        if last.name not in self._meanings:
            raise NotChecked(f"cannot model {last.name}")
        return last

    def _run_blocks(
        self, region: Region, arguments: Sequence[Value]
    ) -> tuple[Operation, list[Value]]:
        blocks, outer = _in_order(region), self._labels
        ends = [each.operations[-1] for each in blocks if not each.operations[-1].successors]
        if not (leaving := [each for each in ends if each.name != "ub.unreachable"]):
            raise NotChecked("cannot model a region that nothing leaves")
        texts = {each.label: [text for _, text, _ in each.arguments] for each in blocks}
        self._labels = {n: (self.label(self.part_types(own)), own) for n, own in texts.items()}
        done = self.label(self.part_types(results := leaving[0].operand_types))
        self.jump(*self.way_to(blocks[0].label, arguments))
        for block in blocks:
            label, own = self._labels[block.label]
            last = self._run_block(block, self.assembled(own, self.start(label)))
            if last in leaving:
                self.jump(done, self.parts(results, self.values(last)))
            else:
                self.translate(last)
        self._labels = outer
        return leaving[0], self.assembled(results, self.start(done))


def _numbers(type_: MemRefType) -> list[int | None]:
    return [type_.offset, *type_.sizes, *(type_.strides or ())]


def _in_order(region: Region) -> list[Block]:
    """Those that can be reached, each after one that leads to it."""
    by_label, found = {block.label: block for block in region}, [region[0]]
    for block in found:
        following = dict.fromkeys(by_label[name] for name in block.operations[-1].successors)
        found += [each for each in following if each not in found]
    return found
