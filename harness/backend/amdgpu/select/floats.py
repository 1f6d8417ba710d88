"""Floating-point instructions, and the bit operations on signs and halves."""

from __future__ import annotations

from harness.backend.amdgpu.machine.conditions import FLOAT_CONDITIONS
from harness.backend.amdgpu.machine.details import Attribute
from harness.backend.amdgpu.machine.registers import Imm, Modified
from harness.backend.amdgpu.machine.words import V2F16
from harness.backend.amdgpu.select.integers import word_op
from harness.backend.amdgpu.select.selector import Selector, Words, is_undefined, split
from harness.ir.types import F32, F64, I32, Type
from harness.ir.values import Const, Inst, Value

ARITHMETIC = {
    "fadd": "add",
    "fsub": "sub",
    "fmul": "mul",
    "fmul_legacy": "mul_legacy",
    "fma": "fma",
    "fmad": "mad",
    "fmin": "min",
    "fmax": "max",
    "ftrunc": "trunc",
    "floor": "floor",
    "ceil": "ceil",
    "rint": "rndne",
    "fract": "fract",
    "rcp": "rcp",
    "sin_hw": "sin",
    "cos_hw": "cos",
    "ldexp": "ldexp",
    "sqrt_hw": "sqrt",
    "rsq": "rsq",
    "exp2_hw": "exp",
    "log2_hw": "log",
    "rcp_iflag": "rcp_iflag",
    "fmed3": "med3",
    "frexp_mant": "frexp_mant",
}


def opcode_for(stem: str, type_: Type) -> str:
    return f"v_pk_{stem}_f16" if type_ is V2F16 else f"v_{stem}_f{type_.bits}"


def arithmetic(node: Inst, s: Selector) -> Words:
    if node.op == "fsub" and node.type in (F64, V2F16):
        x, y = node.operands
        return s.result(opcode_for("add", node.type), s.modified(x), s.modified(y, neg=True))
    return s.result(opcode_for(ARITHMETIC[node.op], node.type), *map(s.modified, node.operands))


def compare(node: Inst, s: Selector) -> Words:
    name = opcode_for(f"cmp_{FLOAT_CONDITIONS[node.predicate]}", node.operands[0].type)
    return s.result(name, *map(s.modified, node.operands))


def of_operand_type(stem: str, node: Inst, s: Selector) -> Words:
    """An instruction that is named for its first operand, and gives no float."""
    return s.result(opcode_for(stem, node.operands[0].type), *map(s.modified, node.operands))


def canonicalize(node: Inst, s: Selector) -> Words:
    """`canonicalize` and `clamp` become an operation that leaves a number as it is."""
    x = s.modified(node.operands[0])
    must_flush = node.type is F32 or s.unit.mode.flushes(node.type)
    if node.op == "canonicalize" and must_flush and not s.subtarget.min_max_flush:
        sign = Const.of_float(node.type, -1 if x.neg else 1)
        return s.result(opcode_for("mul", node.type), sign, x._replace(neg=False))
    inst = s.emit(opcode_for("max", node.type), x, x)
    inst.clamp = node.op == "clamp"
    return split(inst.results[0])


def convert(node: Inst, s: Selector) -> Words:
    (x,) = node.operands
    integer = "u32" if "ui" in node.op else "i32"
    result, source = (integer if t is I32 else f"f{t.bits}" for t in (node.type, x.type))
    return s.result(f"v_cvt_{result}_{source}", s.modified(x))


def convert_byte(node: Inst, s: Selector) -> Words:
    x, index = node.operands
    assert isinstance(index, Const)
    word, byte = divmod(index.bits, 4)
    return s.result(f"v_cvt_f32_ubyte{byte}", s.words(x)[word : word + 1])


def convert_short(node: Inst, s: Selector) -> Words:
    (word,) = s.words(node.operands[0])
    # A 32-bit constant would not be read as its low half.
    source = Modified(s.gather((word,), "v") if isinstance(word, Imm) else word)
    return s.result(f"v_cvt_f16_{node.op[-3:]}", source)


def sign_mask(type_: Type) -> int:
    """The sign bits in the value's last word."""
    return 0x80008000 if type_ is V2F16 else 1 << min(type_.bits, 32) - 1


def change_sign(s: Selector, op: str, x: Value, mask: int) -> Words:
    words = s.words(x)
    return words[:-1] + word_op(s, op, words[-1:], mask)


def sign_operation(node: Inst, s: Selector) -> Words:
    x, sign = node.operands[0], sign_mask(node.type)
    magnitude = ~sign & (1 << min(node.type.bits, 32)) - 1
    if node.op == "copysign":
        words = s.words(x)
        return words[:-1] + s.result(
            "v_bfi_b32", magnitude, words[-1:], s.words(node.operands[1])[-1:]
        )
    if node.op == "fneg":
        return change_sign(s, "xor", x, sign)
    return change_sign(s, "and", x, magnitude)


def lane(node: Inst, s: Selector) -> Words:
    pair, index = node.operands
    return s.words(pair) if index == Const(I32, 0) else word_op(s, "lshr", pair, 16)


def pack(node: Inst, s: Selector) -> Words:
    (low,), (high,) = map(s.words, node.operands)
    if is_undefined(high):
        return (low,)
    shifted = (
        (Imm(high.bits << 16 & 0xFFFFFFFF),)
        if isinstance(high, Imm)
        else word_op(s, "shl", (high,), 16)
    )
    if is_undefined(low):
        return shifted
    masked = (
        (Imm(low.bits & 0xFFFF),) if isinstance(low, Imm) else word_op(s, "and", (low,), 0xFFFF)
    )
    return word_op(s, "or", masked, shifted)


def interpolate(node: Inst, s: Selector) -> Words:
    *values, channel, attribute, parameters = node.operands
    assert isinstance(channel, Const) and isinstance(attribute, Const)
    s.set_m0(parameters)
    # The accumulator comes first in the intrinsic, and last in the instruction.
    coordinate = Modified(s.gather(s.words(values[-1]), "v"))
    inst = s.emit(f"v_{node.op}_f32", coordinate, *values[:-1])
    inst.detail = Attribute(attribute.bits % 64, channel.bits % 4)
    inst.early_clobber = node.op == "interp_p1" and s.subtarget.interp_reads_twice
    return split(inst.results[0])
