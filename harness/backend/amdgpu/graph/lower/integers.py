"""Integer operations, lowered for one element. The bits above its width hold anything."""

from __future__ import annotations

from collections.abc import Callable

from harness.backend.amdgpu.analysis.known_bits import all_ones
from harness.backend.amdgpu.graph.lower.scalars import Scalars, extend, resize
from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir import ops
from harness.ir.types import I1, I32, Type
from harness.ir.values import Const, Value


class _Element:
    """Builds one operation on integers of some width."""

    def __init__(self, b: GraphBuilder, op: str, width: int) -> None:
        self.b, self.op, self.width = b, op.removeprefix("llvm.").removeprefix("amdgcn."), width
        self.is_signed = self.op in _SIGNED

    def exact(self, x: Value, signed: bool | None = None) -> Value:
        return extend(self.b, x, self.width, self.is_signed if signed is None else signed)

    def plain(self, *operands: Value) -> Value:
        return self.b.op(self.op.replace(".", "_"), *operands)

    def on_exact(self, x: Value, y: Value) -> Value:
        return self.b.op(self.op, self.exact(x), self.exact(y))

    def shift(self, x: Value, amount: Value) -> Value:
        x = x if self.op == "shl" else self.exact(x)
        return self.b.op(self.op, x, resize(self.b, amount, self.width, I32))

    def absolute(self, x: Value, _: Value | None = None) -> Value:
        x = self.exact(x)
        return self.b.op("smax", x, self.b.op("sub", Const(x.type, 0), x))

    def signed_division(self, x: Value, y: Value) -> Value:
        b, x, y = self.b, self.exact(x), self.exact(y)
        x_sign, y_sign = (b.op("ashr", each, each.type.bits - 1) for each in (x, y))

        def signed(value: Value, sign: Value) -> Value:
            return b.op("sub", b.op("xor", value, sign), sign)

        result = b.op(f"u{self.op[1:]}", signed(x, x_sign), signed(y, y_sign))
        return signed(result, b.op("xor", x_sign, y_sign) if self.op == "sdiv" else x_sign)

    def count(self, x: Value, _: Value | None = None) -> Value:
        b, words = self.b, self.b.parts(self.exact(x))
        if self.op == "ctpop":
            counts = [b.op("ctpop", word) for word in words]
            total = b.op("add", *counts) if counts[1:] else counts[0]
        else:
            op, ordered = ("ffbh", words[::-1]) if self.op == "ctlz" else ("ffbl", words)
            total = b.op(op, ordered[0])
            if ordered[1:]:
                total = b.op("umin", total, b.op("or", b.op(op, ordered[1]), 32))
            if self.op == "cttz":
                total = b.op("umin", total, self.width)
            else:
                total = b.op("sub", b.op("umin", total, x.type.bits), x.type.bits - self.width)
        return b.cast("zext", total, x.type)

    def reverse(self, x: Value) -> Value:
        b = self.b

        def reversed_word(word: Value) -> Value:
            if self.op == "bitreverse":
                return b.op("bitreverse", word)
            even, odd = (b.op("fshr", word, word, amount) for amount in (24, 8))
            return b.op("or", b.op("and", even, 0x00FF00FF), b.op("and", odd, 0xFF00FF00))

        whole = b.build([reversed_word(word) for word in reversed(b.parts(x))])
        return b.op("lshr", whole, whole.type.bits - self.width)

    def funnel(self, high: Value, low: Value, amount: Value) -> Value:
        b = self.b
        if self.width == 32:
            if self.op == "fshl":  # by one bit first, since 32 - amount might be 32
                high, low = b.op("lshr", high, 1), b.op("fshr", high, low, 1)
                amount = b.op("xor", amount, -1)
            return b.op("fshr", high, low, amount)
        own = b.cast("trunc", b.op("urem", self.exact(amount), self.width), I32)
        other, low = b.op("sub", Const(I32, self.width - 1), own), self.exact(low)
        if self.op == "fshl":
            return b.op("or", b.op("shl", high, own), b.op("lshr", b.op("lshr", low, 1), other))
        return b.op("or", b.op("shl", b.op("shl", high, 1), other), b.op("lshr", low, own))

    def with_overflow(self, x: Value, y: Value) -> Scalars:
        b, op, x, y = self.b, self.op[1:4], self.exact(x), self.exact(y)
        whole = b.op(op, x, y)
        result = self.exact(whole)
        if op == "mul":
            high, expected = b.op("mul_high", x, y), Const(x.type, 0)
            if not self.is_signed:
                lost = b.compare("ne", high, expected)
            else:
                for factor, other in ((x, y), (y, x)):
                    sign = b.op("ashr", factor, x.type.bits - 1)
                    high = b.op("sub", high, b.op("and", sign, other))
                lost = b.compare("ne", high, b.op("ashr", whole, x.type.bits - 1))
            is_whole = self.width == x.type.bits
            return [result, lost if is_whole else b.op("or", lost, b.compare("ne", whole, result))]
        if not self.is_signed:
            return [result, b.compare("ult", result, x) if op == "add" else b.compare("ult", x, y)]
        should_fall = b.compare("slt" if op == "add" else "sgt", y, 0)
        return [result, b.op("xor", b.compare("slt", result, x), should_fall)]

    def saturating(self, x: Value, y: Value) -> Value:
        b, (result, overflows) = self.b, self.with_overflow(x, y)
        limit: Value = Const(result.type, all_ones(self.width) if self.op == "uadd.sat" else 0)
        if self.is_signed:  # a result that has wrapped has the wrong sign
            limit = b.op("xor", b.op("ashr", result, result.type.bits - 1), 1 << self.width - 1)
        return b.select(overflows, limit, result)

    def on_words(self, *operands: Value) -> Value:
        if self.width != 32 or (self.op == "perm" and not self.b.subtarget.byte_permute):
            raise Unsupported(f"'llvm.amdgcn.{self.op}' of i{self.width}")
        return self.plain(*operands)


_SIGNED = {*"ashr smin smax abs sdiv srem sadd.sat ssub.sat".split()}
_SIGNED |= {f"s{op}.with.overflow" for op in ("add", "sub", "mul")}
INTEGER_OPS: dict[str, Callable[..., Value | Scalars]] = {
    **dict.fromkeys(("add", "sub", "mul", *ops.BITWISE), _Element.plain),
    **dict.fromkeys(ops.SHIFTS, _Element.shift),
    **dict.fromkeys(("udiv", "urem"), _Element.on_exact),
    **dict.fromkeys(("sdiv", "srem"), _Element.signed_division),
    **{f"llvm.{name}": _Element.on_exact for name in ("umin", "umax", "smin", "smax")},
    "llvm.abs": _Element.absolute,
    **{f"llvm.{name}": _Element.count for name in ("ctpop", "ctlz", "cttz")},
    **{f"llvm.{name}": _Element.reverse for name in ("bitreverse", "bswap")},
    **{f"llvm.{name}": _Element.funnel for name in ("fshl", "fshr")},
    **{f"llvm.{s}{op}.sat": _Element.saturating for s in "us" for op in ("add", "sub")},
    **{
        f"llvm.{s}{op}.with.overflow": _Element.with_overflow
        for s in "us"
        for op in ("add", "sub", "mul")
    },
    **{
        f"llvm.amdgcn.{name}": _Element.on_words
        for name in ("ubfe", "sbfe", "perm", "mbcnt.lo", "mbcnt.hi")
    },
}


def lower_integer(b: GraphBuilder, op: str, type_: Type, operands: Scalars) -> Scalars:
    """The result, and after it any flag."""
    if type_ is I1 and op in ops.BITWISE:
        return [b.op(op, *operands)]
    if type_ is I1:
        operands = [extend(b, x, 1, signed=False) for x in operands]
    found = INTEGER_OPS[op](_Element(b, op, type_.bits), *operands)
    result, *flag = found if isinstance(found, list) else [found]
    return [resize(b, result, 32, I1) if type_ is I1 else result, *flag]
