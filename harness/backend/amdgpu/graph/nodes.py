"""The graph that the first half of the pipeline works on: scalar IR, plus target nodes.

Values have one of these types:

    i1                  a lane mask
    i32, float          one register; narrower integers are i32s with unspecified high bits
    half                the low half of a register, whose high half is unspecified
    <2 x half>          one register
    i64, double         two registers
    <N x i32>           what a wide load or store moves

Nodes with effects keep their order in the block. The others may stand anywhere until
`linearize` puts each before its first user.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.backend.amdgpu.target.unit import Unit
from harness.backend.rewrite import Builder
from harness.backend.rules import RuleSet
from harness.ir import ops, types
from harness.ir.types import F16, I1, I32, I64, Type
from harness.ir.values import Argument, Block, Const, Function, Inst, Value

V2F16 = types.vector(F16, 2)

# Besides LLVM's instructions, and its intrinsics under their bare names, these ops exist.
TARGET_NODES = {
    "build": "words -> one wide value",
    "part": "(wide value, n) -> its word n",
    "pack": "(low, high) -> <2 x half>",
    "lane": "(<2 x half>, n) -> its half n",
    "sext_inreg": "(x, n) -> the low n bits of x, sign-extended",
    "mul_high": "the high word of an unsigned product",
    "ffbh": "the number of leading zeros, but -1 for 0",
    "cvt_ubyte": "(x, n) -> byte n of x as a float",
    "cvt_u16": "the low half of a word, unsigned, as a half",
    "cvt_i16": "likewise, signed",
    "fmad": "a * b + c, rounded twice, with denormals flushed",
    "fmin": "the hardware's minimum, which in IEEE mode propagates signalling NaNs",
    "fmax": "likewise",
    "clamp": "x limited to [0, 1], with NaN as 0",
    "ftrunc": "llvm.trunc",
    "sin_hw": "sin(2 pi x)",
    "cos_hw": "cos(2 pi x)",
    "half_result": "a half as a float for a caller that will round it",
}
EFFECTS = frozenset({"store", "asm", "ret"})
COMMUTATIVE = frozenset(
    "add mul and or xor smin smax umin umax fadd fmul fmul_legacy minnum maxnum fmin fmax".split()
)
NO_FLAGS = frozenset[str]()


class LiveIn(Argument):
    """A register that holds a value on entry."""

    def __init__(self, type_: Type, bank: str, index: int, significant_bits: int = 32) -> None:
        super().__init__(type_, f"{bank}{index}")
        self.bank = bank
        self.index = index
        self.significant_bits = significant_bits  # the bits above them are zero


@dataclass
class Graph:
    function: Function  # with one block, and `LiveIn`s for arguments
    results: list[tuple[str, int]] = field(default_factory=list)  # a register for each of ret's

    @property
    def block(self) -> Block:
        return self.function.blocks[0]


def word_count(type_: Type) -> int:
    return (type_.bits + 31) // 32


def words_type(count: int) -> Type:
    return {1: I32, 2: I64}.get(count) or types.vector(I32, count)


def has_effect(node: Inst) -> bool:
    return node.op in EFFECTS or "volatile" in node.flags


class GraphBuilder(Builder):
    """Makes nodes. Where an operand may be a number, it takes the first operand's type."""

    def __init__(self, unit: Unit) -> None:
        super().__init__()
        self.unit = unit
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


def linearize(block: Block) -> None:
    """Move each node that stands after one of its users to just before the first of them."""
    placed: set[Inst] = set()
    for root in list(block):
        pending = [root]
        while pending:
            node = pending[-1]
            missing = [x for x in node.operands if isinstance(x, Inst) and x not in placed]
            if missing:
                pending += reversed(missing)
            elif pending.pop() not in placed:
                placed.add(node)
                node.unlink()
                block.append(node)
