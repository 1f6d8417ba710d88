"""Arguments, results and the values that the hardware supplies, according to the convention."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from harness.backend.amdgpu.graph.lower import memory
from harness.backend.amdgpu.graph.lower.scalars import (
    Scalars,
    by_member,
    extend,
    from_words,
    held_as,
    members,
    to_words,
)
from harness.backend.amdgpu.graph.nodes import Flag, Graph, GraphBuilder, LiveIn
from harness.backend.amdgpu.llvm_order import in_order
from harness.backend.amdgpu.machine.details import Access, Space
from harness.backend.amdgpu.machine.registers import TTMP
from harness.backend.amdgpu.machine.words import word_count
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.unit import Convention, Unsupported
from harness.ir.layout import AMDGPU
from harness.ir.types import F16, F32, I32, I64, VOID, IntType, Type
from harness.ir.values import Argument, Const, Undef, Value

_IN_MEMORY = {"byval", "byref", "inalloca", "preallocated"}
_SCALAR_LOAD_SIZES = (8, 4, 2, 1)
_WORKITEM_ID_BITS = 10


class Signature:
    def __init__(self, b: GraphBuilder, graph: Graph) -> None:
        self.b = b
        self.unit = b.unit
        self.graph = graph
        self._live_ins: dict[tuple[str, int], LiveIn] = {}

    def arguments(self) -> dict[Value, Scalars]:
        arguments = self.unit.function.arguments
        for argument in arguments:
            if passing := argument.attributes & _IN_MEMORY:
                raise Unsupported(f"a '{min(passing)}' argument")
        if self.unit.convention is Convention.KERNEL:
            return self._kernel_arguments(arguments)
        sgprs, vgprs = abi.argument_registers(self.unit)
        is_pixel = self.unit.stage == "ps"
        enabled = abi.pixel_inputs(self.unit) if is_pixel else -1
        received = []
        for argument in arguments:
            if "inreg" not in argument.attributes:
                is_present, enabled = enabled & 1, enabled >> 1
                if not is_present:
                    continue
            count = sum(self._register_count(type_) for type_, _ in members(argument.type))
            received.append((argument, [*islice(self._registers(argument, sgprs, vgprs), count)]))
        self.unit.argument_registers = list(self._live_ins)
        values: dict[Value, Scalars] = {}
        for _, (argument, live_ins) in in_order("arguments", received, self.b.board):
            registers = iter(live_ins)
            values[argument] = [
                scalar
                for type_, _ in members(argument.type)
                for scalar in self._receive(type_, registers, "zeroext" in argument.attributes)
            ]
        return values

    def ret(self, scalars: Scalars) -> None:
        function, words = self.unit.function, []
        sgprs, vgprs = abi.result_registers(self.unit)
        for type_, _, lanes in by_member(function.result_type, scalars):
            is_scalar = self.unit.convention is Convention.SHADER and type_.scalar not in (F16, F32)
            for word in self._send(type_, lanes):
                index = next(sgprs if is_scalar else vgprs, None)
                if index is None:
                    raise Unsupported("a result too large for the return registers")
                self.graph.results.append(("s" if is_scalar else "v", index))
                words.append(word)
        self.b.make("ret", VOID, words)

    def workitem_id(self, dimension: int) -> Value:
        is_kernel = self._is_kernel("a workitem id")
        if is_kernel and not self.unit.subtarget.packed_workitem_ids:
            return self._live_in("v", dimension, _WORKITEM_ID_BITS)
        ids = self._live_in("v", 0 if is_kernel else abi.WORKITEM_IDS_VGPR)
        shifted = self.b.op("lshr", ids, _WORKITEM_ID_BITS * dimension) if dimension else ids
        return extend(self.b, shifted, _WORKITEM_ID_BITS, signed=False)

    def workgroup_id(self, dimension: int) -> Value:
        is_kernel = self._is_kernel("a workgroup id")
        if self.unit.subtarget.workgroup_ids_in_ttmp:
            ids = self._live_in("s", TTMP.offset + (7 if dimension else 9))
            if not dimension:
                return ids
            return self.b.op("lshr", ids, 16) if dimension == 2 else self.b.op("and", ids, 0xFFFF)
        first = abi.user_sgprs(self.unit)["end"] if is_kernel else abi.WORKGROUP_IDS_SGPR
        return self._live_in("s", first + dimension)

    def dispatch_input(self, name: str) -> Value:
        """A pointer or the id of the dispatch. One that the function has renounced is poison."""
        is_kernel = self._is_kernel(f"the {name.replace('_', ' ')}")
        if is_kernel and name == "implicitarg_ptr":
            self.unit.uses_implicit_arguments = True
            segment = self.dispatch_input("kernarg_segment_ptr")
            return self.b.op("add", segment, abi.implicit_arguments_offset(self.unit))
        first = (abi.user_sgprs(self.unit) if is_kernel else abi.CALLABLE_INPUTS).get(name)
        if first is None:
            return Const(I64, 0) if name == "kernarg_segment_ptr" else Undef(I64)
        return self.b.build([self._live_in("s", first), self._live_in("s", first + 1)])

    def _is_kernel(self, wanted: str) -> bool:
        if self.unit.convention is Convention.SHADER:
            raise Unsupported(f"{wanted} in a shader")
        return self.unit.convention is Convention.KERNEL

    def _live_in(self, bank: str, index: int, significant_bits: int = 32) -> LiveIn:
        if (bank, index) not in self._live_ins:
            self._live_ins[bank, index] = LiveIn(I32, bank, index, significant_bits)
            self.graph.function.arguments.append(self._live_ins[bank, index])
        return self._live_ins[bank, index]

    def _registers(
        self, argument: Argument, sgprs: Iterator[int], vgprs: Iterator[int]
    ) -> Iterator[LiveIn]:
        if "inreg" in argument.attributes:
            for index in sgprs:
                yield self._live_in("s", index)
        for index in vgprs:
            yield self._live_in("v", index)
        raise Unsupported("an argument on the stack")

    def _is_packed(self, type_: Type) -> bool:
        """Whether two lanes share a register. Otherwise each has its own."""
        return type_.scalar.bits == 16 and self.unit.subtarget.half_insts

    def _register_count(self, type_: Type) -> int:
        return (
            word_count(type_) if self._is_packed(type_) else type_.lanes * word_count(type_.scalar)
        )

    def _receive(self, type_: Type, registers: Iterator[LiveIn], zero_extended: bool) -> Scalars:
        b, scalar = self.b, type_.scalar
        held_as(scalar)
        whole = type_ if self._is_packed(type_) else scalar
        scalars: Scalars = []
        while len(scalars) < type_.lanes:
            words = [next(registers) for _ in range(word_count(whole))]
            if zero_extended and type_.bits < 32 and isinstance(type_, IntType):
                words[0].significant_bits = type_.bits
            if scalar is F16 and not self._is_packed(type_):
                as_float = b.cast("bitcast", words[0], F32)
                scalars.append(b.cast("fptrunc", as_float, F16, frozenset({Flag.EXACT})))
            else:
                scalars += from_words(b, whole, words)
        return scalars

    def _send(self, type_: Type, lanes: Scalars) -> Scalars:
        b, keywords = self.b, self.unit.function.keywords
        if isinstance(type_, IntType) and keywords & {"zeroext", "signext"}:
            return b.parts(extend(b, lanes[0], type_.bits, "signext" in keywords))
        if self._is_packed(type_):
            return to_words(b, type_, lanes)
        if type_.scalar is F16:
            return [b.cast("half_result", lane, F32) for lane in lanes]
        return [word for lane in lanes for word in to_words(b, type_.scalar, [lane])]

    def _kernel_arguments(self, arguments: list[Argument]) -> dict[Value, Scalars]:
        placed = [
            (argument, type_, start + offset)
            for argument, start in zip(arguments, abi.kernel_argument_offsets(self.unit))
            if argument.users
            for type_, offset in members(argument.type)
        ]
        spans = [
            range(at // 4, (at + AMDGPU.store_size(type_) + 3) // 4) for _, type_, at in placed
        ]
        segment = self._load_segment({index for span in spans for index in span})
        values: dict[Value, Scalars] = {argument: [] for argument in arguments}
        for (argument, type_, at), span in zip(placed, spans):
            words = [segment[index] for index in span]
            if at % 4:
                if len(words) > 1:
                    raise Unsupported("a misaligned kernel argument")
                words = [self.b.op("lshr", words[0], at % 4 * 8)]
            values[argument] += from_words(self.b, type_, words)
        return values

    def _load_segment(self, wanted: set[int]) -> dict[int, Value]:
        """Those words of the kernarg segment, read with as few loads as cover them exactly."""
        b, base = self.b, self.dispatch_input("kernarg_segment_ptr")
        words: dict[int, Value] = {}
        for index in sorted(wanted):
            if index not in words:
                size = next(n for n in _SCALAR_LOAD_SIZES if wanted >= set(range(index, index + n)))
                address = b.op("add", base, 4 * index)
                loaded = memory.load_node(b, [address], Access(Space.CONSTANT, 32 * size))
                words |= dict(enumerate(b.parts(loaded), index))
        return words
