"""The graph that the first half of the pipeline works on: scalar IR, plus target nodes.

Values have one of these types:

    i1                  a lane mask
    i32, float          one register; narrower integers are i32s with unspecified high bits
    half                the low half of a register, whose high half is unspecified
    <2 x half>          one register
    i64, double         two registers
    <N x i32>           what a wide load or store moves

Pinned nodes keep their block and their order. The others may stand anywhere until `placement`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from harness.backend.amdgpu.analysis.flow import Flow
from harness.backend.amdgpu.machine.details import Access, Detail, InlineAsm, Space
from harness.backend.amdgpu.machine.words import V2F16, word_count, words_type
from harness.backend.amdgpu.target.unit import Unit
from harness.backend.rewrite import Builder
from harness.backend.rules import RuleSet, Switchboard
from harness.ir import ops, types
from harness.ir.types import F16, I1, I32, Type
from harness.ir.values import Argument, Const, Function, Inst, Value

# Besides LLVM's instructions, and its intrinsics under their bare names, these ops exist:
#   build         words -> one wide value
#   part          (wide value, n) -> its word n
#   pack          (low, high) -> <2 x half>
#   lane          (<2 x half>, n) -> its half n
#   sext_inreg    (x, n) -> the low n bits of x, sign-extended
#   mul_high      the high word of an unsigned product
#   ffbh          the number of leading zeros, but -1 for 0
#   cvt_ubyte     (x, n) -> byte n of x as a float
#   cvt_u16       the low half of a word, unsigned, as a half
#   cvt_i16       likewise, signed
#   fmad          a * b + c, rounded twice, with denormals flushed
#   fmin          the hardware's minimum, which in IEEE mode propagates signalling NaNs
#   fmax          likewise
#   clamp         x limited to [0, 1], with NaN as 0
#   ftrunc        llvm.trunc
#   sin_hw        sin(2 pi x)
#   cos_hw        cos(2 pi x)
#   sqrt_hw       the hardware's square root, within 1 ULP; it flushes denormal floats
#   exp2_hw       likewise
#   log2_hw       likewise
#   rcp_iflag     a reciprocal that raises no floating-point exception
#   ffbl          the number of trailing zeros, but -1 for 0
#   per_lane      x as it was for each lane when that last came here
#   address       of the symbol in its detail
#   memory_fence  LLVM's fence; the op `fence` is llvm.arithmetic.fence
#   half_result   a half as a float for a caller that will round it

EFFECTS = frozenset({"store", "asm", "ret", "br", "export", "barrier", "memory_fence"})
_PINNED = EFFECTS | {"load", "phi", "readfirstlane"}
COMMUTATIVE = frozenset(
    "add mul and or xor smin smax umin umax fadd fmul fmul_legacy minnum maxnum fmin fmax".split()
)
NO_FLAGS = frozenset[str]()
Kind = TypeVar("Kind")


class Flag(StrEnum):
    """Besides the fast-math flags, these say more of a conversion between half and float."""

    EXACT = "exact"  # it truncates an argument, which its caller has made of a half
    PROMOTED = "promoted"  # it rounds the result of a half operation that was done in float
    LOSSLESS = "lossless"  # and that result is a half already
    RESULT = "result"  # it extends what is returned, which the caller will round


class Detailed(Inst):
    """A node that says more than its operands do."""

    detail: Detail
    origin: Inst | None = None  # the IR instruction, for a refusal to name

    @property
    def metadata(self) -> str:  # type: ignore[override]
        return f"  ; {self.detail}"

    @property
    def is_source_of_divergence(self) -> bool:
        if isinstance(self.detail, InlineAsm):
            return self.detail.output.endswith("v")
        return isinstance(self.detail, Access) and self.detail.space is Space.FLAT  # may be private


def detail_of(node: Value, kind: type[Kind]) -> Kind:
    assert isinstance(node, Detailed) and isinstance(node.detail, kind)
    return node.detail


class LiveIn(Argument):
    """A register that holds a value on entry."""

    def __init__(self, type_: Type, bank: str, index: int, significant_bits: int = 32) -> None:
        super().__init__(type_, f"{bank}{index}")
        self.bank = bank
        self.index = index
        self.significant_bits = significant_bits  # the bits above them are zero


@dataclass
class Graph:
    function: Function  # with `LiveIn`s for arguments, and at most one `ret`
    results: list[tuple[str, int]] = field(default_factory=list)  # a register for each of ret's

    @cached_property
    def flow(self) -> Flow:
        """No pass changes the blocks or their edges."""
        return Flow(self.function)


def has_effect(node: Inst) -> bool:
    return node.op in EFFECTS or (node.op == "load" and detail_of(node, Access).is_volatile)


def is_pinned(node: Inst) -> bool:
    return node.op in _PINNED


class GraphBuilder(Builder):
    """Makes nodes. Where an operand may be a number, it takes the first operand's type."""

    def __init__(self, unit: Unit, board: Switchboard) -> None:
        super().__init__()
        self.unit = unit
        self.board = board
        self.origin: Inst | None = None  # the IR instruction that is being lowered
        self.subtarget = unit.subtarget
        self.mode = unit.mode
        self.legalized = False
        self.expressions: dict[object, Inst] = {}  # for finding common subexpressions

    def is_removable(self, inst: Inst) -> bool:
        return not has_effect(inst)

    def op(self, op: str, x: Value, *rest: Value | float, flags: frozenset[str] = NO_FLAGS) -> Inst:
        """A node of its first operand's type."""
        number_type = I32 if op in ops.SHIFTS or op == "ldexp" else x.type
        return self.make(op, x.type, [x, *(_value(y, number_type) for y in rest)], flags)

    def detailed(self, op: str, type_: Type, operands: Sequence[Value], detail: Detail) -> Detailed:
        node = Detailed(op, type_, operands)
        node.detail, node.origin = detail, self.origin
        node.insert_before(self.position)
        self.revisit(node)
        return node

    def like(self, node: Inst, *operands: Value, op: str = "") -> Inst:
        """A node with the type, flags and predicate of another."""
        copy = self.make(op or node.op, node.type, operands, node.flags)
        copy.predicate = node.predicate
        return copy

    def cast(self, op: str, x: Value, type_: Type, flags: frozenset[str] = NO_FLAGS) -> Value:
        if x.type is type_:
            return x
        if op == "bitcast" and isinstance(x, Inst) and x.op == "bitcast":
            return self.cast(op, x.operands[0], type_)
        return self.make(op, type_, [x], flags)

    def compare(self, predicate: str, x: Value, y: Value | float) -> Inst:
        node = self.make(
            "icmp" if isinstance(x.type, types.IntType) else "fcmp", I1, [x, _value(y, x.type)]
        )
        node.predicate = predicate
        return node

    def select(self, condition: Value, if_true: Value, if_false: Value | float) -> Inst:
        return self.make(
            "select", if_true.type, [condition, if_true, _value(if_false, if_true.type)]
        )

    def negate(self, x: Value) -> Value:
        match x:
            case Inst("fneg", [negated]):
                return negated
            case Const(bits):
                return Const(x.type, bits ^ 1 << x.type.bits - 1)
        return self.op("fneg", x)

    def build(self, words: Sequence[Value]) -> Value:
        return words[0] if len(words) == 1 else self.make("build", words_type(len(words)), words)

    def part(self, x: Value, index: int) -> Value:
        if word_count(x.type) == 1:
            return self.cast("bitcast", x, I32)
        return self.make("part", I32, [x, Const(I32, index)])

    def parts(self, x: Value) -> list[Value]:
        return [self.part(x, index) for index in range(word_count(x.type))]

    def pack(self, low: Value, high: Value) -> Inst:
        return self.make("pack", V2F16, [low, high])

    def lane(self, x: Value, index: int) -> Inst:
        return self.make("lane", F16, [self.cast("bitcast", x, V2F16), Const(I32, index)])


def _value(operand: Value | float, type_: Type) -> Value:
    if isinstance(operand, Value):
        return operand
    if isinstance(type_, types.IntType):
        return Const.of_int(type_, int(operand))
    return Const.of_float(type_, operand)


combine = RuleSet[Inst, GraphBuilder, Value]("combine")
