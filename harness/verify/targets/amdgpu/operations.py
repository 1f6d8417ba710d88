"""What each vector ALU instruction computes, apart from how its operands reach it.

A signature lists the result's kind, then the sources'. A kind is `f`, `i` (signed) or `u` with a
width, or `mask` for a lane mask. Floats arrive as doubles, and `b` is a float left as its bits.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from harness.verify.model import arrays, ieee
from harness.verify.model.arrays import RELATIONS, Numbers, ones, unsigned
from harness.verify.model.ieee import DOUBLE, HALF, SINGLE, Format
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.gcn import bit_field, first_one, median, permute
from harness.verify.targets.amdgpu.wave import FORMATS


@dataclass(frozen=True)
class Operation:
    result: str
    sources: tuple[str, ...]
    compute: Callable[..., Any]
    accumulates: bool = False  # its result register is also its last source
    always_flushes: bool = False  # whatever the mode says about denormals
    takes_turns: bool = False  # a sine or cosine
    selects: bool = False  # min, max or median, which flush only from gfx9 on
    reads_denormals: bool = False  # whatever the mode says
    moves_floats: bool = False  # as bits, but the mode flushes them on the way in


OPERATIONS: dict[str, Operation] = {}

_FLOAT_RELATIONS = {name: RELATIONS[name] for name in ("eq", "lt", "le", "gt", "ge")} | {
    "lg": lambda a, b: (a < b) | (a > b),
    "o": lambda a, b: ~(np.isnan(a) | np.isnan(b)),
}


def _add(names: str, signature: str, compute: Callable[..., Any], **traits: bool) -> None:
    result, *sources = signature.split()
    for name in names.split():
        OPERATIONS[f"v_{name}"] = Operation(result, tuple(sources), compute, **traits)


def unfused(a: Numbers, b: Numbers, c: Numbers, format_: Format) -> Numbers:
    return format_.decode(format_.flushed(format_.encode(a * b))) + c


def _of_turns(curve: Callable[[Numbers], Numbers], turns: Numbers) -> Numbers:
    return curve(2 * np.pi * np.where(np.abs(turns) <= 0.5, turns, turns - np.rint(turns)))


def _or_nan(pick: Callable[..., Numbers], *numbers: Numbers) -> Numbers:
    return np.where(np.isnan(numbers).any(0), np.nan, reduce(pick, numbers))


def _to_integer(numbers: Numbers, low: int, high: int) -> Numbers:
    return np.clip(np.trunc(np.where(np.isnan(numbers), 0, numbers)), low, high).astype(np.int64)


def _add_floats(f: str, format_: Format) -> None:
    unary, binary, ternary = (" ".join([f] * count) for count in (2, 3, 4))
    for name, compute in {"trunc": np.trunc, "floor": np.floor, "ceil": np.ceil}.items():
        _add(f"{name}_{f}", unary, compute)
    _add(f"rndne_{f}", unary, np.rint)
    _add(f"fract_{f}", unary, partial(ieee.fract, format_=format_))
    for name, curve in gcn.APPROXIMATIONS.items():
        name = name.removesuffix("2")
        if format_ is DOUBLE:
            _add(f"{name}_{f}", unary, lambda a, curve=curve: gcn.rough(curve(a)))
        else:
            _add(f"{name}_{f} s_{name}_{f}", unary, curve, always_flushes=format_ is SINGLE)
    _add(f"frexp_mant_{f}", unary, ieee.mantissa)
    _add(
        f"frexp_exp_i{min(format_.width, 32)}_{f}", f"i{min(format_.width, 32)} {f}", ieee.exponent
    )
    for name, pick in (("min", ieee.minimum), ("max", ieee.maximum)):
        _add(f"{name}imum_{f}", binary, partial(_or_nan, pick))
        _add(f"{name}imum3_{f}", ternary, partial(_or_nan, pick))
    _add(f"sin_{f}", unary, partial(_of_turns, np.sin), takes_turns=True)
    _add(f"cos_{f}", unary, partial(_of_turns, np.cos), takes_turns=True)
    _add(f"add_{f}", binary, operator.add)
    _add(f"sub_{f}", binary, operator.sub)
    _add(f"subrev_{f}", binary, lambda a, b: b - a)
    _add(f"mul_{f}", binary, operator.mul)
    _add(f"min_{f}", binary, ieee.minimum, selects=True)
    _add(f"max_{f}", binary, ieee.maximum, selects=True)
    _add(f"min3_{f}", ternary, lambda a, b, c: ieee.minimum(ieee.minimum(a, b), c), selects=True)
    _add(f"max3_{f}", ternary, lambda a, b, c: ieee.maximum(ieee.maximum(a, b), c), selects=True)
    _add(f"minmax_{f}", ternary, lambda a, b, c: ieee.maximum(ieee.minimum(a, b), c), selects=True)
    _add(f"maxmin_{f}", ternary, lambda a, b, c: ieee.minimum(ieee.maximum(a, b), c), selects=True)
    _add(f"med3_{f}", ternary, median, selects=True)
    for name in ("min", "max", "min3", "max3", "minmax", "maxmin", "med3"):
        OPERATIONS[f"v_{name}_num_{f}"] = OPERATIONS[f"v_{name}_{f}"]
    exponent = f"i{min(format_.width, 32)}"
    _add(f"ldexp_{f}", f"{unary} {exponent}", lambda a, n: np.ldexp(a, np.clip(n, -9999, 9999)))
    fma, mad = partial(ieee.fma, format_=format_), partial(unfused, format_=format_)
    _add(f"fma_{f} fmaak_{f} fmamk_{f}", ternary, fma)
    _add(f"fmac_{f}", ternary, fma, accumulates=True)
    _add(f"mad_{f} madak_{f} madmk_{f}", ternary, mad, always_flushes=True)
    _add(f"mac_{f}", ternary, mad, always_flushes=True, accumulates=True)
    for name, holds in _FLOAT_RELATIONS.items():
        _add(f"cmp_{name}_{f}", f"mask {f} {f}", holds)
        opposite = "u" if name == "o" else f"n{name}"
        _add(f"cmp_{opposite}_{f}", f"mask {f} {f}", lambda a, b, holds=holds: ~holds(a, b))
    _add(f"cmp_class_{f}", f"mask b{format_.width} u32", format_.is_in_class)

    for other in {"f16": ["f32"], "f32": ["f16", "f64"], "f64": ["f32"]}[f]:
        _add(f"cvt_{f}_{other}", f"{f} {other}", operator.pos)
    n = min(format_.width, 32)
    for kind, low in ((f"i{n}", -(1 << n - 1)), (f"u{n}", 0)):
        _add(f"cvt_{f}_{kind}", f"{f} {kind}", lambda integer: integer.astype(np.float64))
        _add(f"cvt_{kind}_{f}", f"{kind} {f}", partial(_to_integer, low=low, high=low + ones(n)))


def _add_integers(n: int) -> None:
    u, i, mask = f"u{n}", f"i{n}", n - 1
    for kind in (u, i):
        for name, holds in RELATIONS.items():
            _add(f"cmp_{name}_{kind}", f"mask {kind} {kind}", holds)
        _add(f"min_{kind}", f"{kind} " * 3, np.minimum)
        _add(f"max_{kind}", f"{kind} " * 3, np.maximum)
        _add(f"minmax_{kind}", f"{kind} " * 4, lambda a, b, c: np.maximum(np.minimum(a, b), c))
        _add(f"maxmin_{kind}", f"{kind} " * 4, lambda a, b, c: np.minimum(np.maximum(a, b), c))
        _add(f"add_{kind} add_nc_{kind}", f"{kind} " * 3, operator.add)
        _add(f"sub_{kind} sub_nc_{kind}", f"{kind} " * 3, operator.sub)
        _add(f"mad_{kind} mad_legacy_{kind}", f"{kind} " * 4, lambda a, b, c: a * b + c)
        for name, rank in (("min3", 0), ("med3", 1), ("max3", 2)):
            _add(f"{name}_{kind}", f"{kind} " * 4, lambda *all, n=rank: np.sort(all, axis=0)[n])
    shifts = {f"lshl%s_b{n}": operator.lshift, f"lshr%s_b{n}": operator.rshift}
    for name, shift in (shifts | {f"ashr%s_i{n}": operator.rshift}).items():
        kind = i if name.startswith("ashr") else u
        amount = f"{kind[0]}{min(n, 32)}"
        _add(name % "", f"{kind} {kind} {amount}", lambda a, by, f=shift: f(a, by & mask))
        _add(name % "rev", f"{kind} {amount} {kind}", lambda by, a, f=shift: f(a, by & mask))
    binary = f"{u} {u} {u}"
    for name in ("and", "or", "xor"):
        _add(f"{name}_b{n}", binary, getattr(operator, f"__{name}__"))
    _add(f"not_b{n}", f"{u} {u}", operator.invert)
    _add(f"mov_b{n}", f"{u} b{n}", operator.pos)
    _add(f"cndmask_b{n}", f"{u} b{n} b{n} mask", lambda no, yes, mask: np.where(mask, yes, no))
    _add(f"subrev_{u} subrev_nc_{u}", binary, lambda a, b: b - a)
    _add(f"mul_lo_{u} mul_lo_{i}", binary, operator.mul)


def _pair(convert: Callable[[Numbers], Numbers]) -> Callable[..., Numbers]:
    return lambda low, high: unsigned(convert(low), 16) | unsigned(convert(high), 16) << 16


_to_word = partial(_to_integer, low=-(1 << 31), high=ones(31))


def _add_words() -> None:
    unary, binary, ternary = ("u32 " * count for count in (2, 3, 4))
    _add("accvgpr_read_b32 accvgpr_write_b32 accvgpr_mov_b32", unary, operator.pos)
    _add("lshl_add_u64", "u64 u64 u32 u64", lambda a, by, c: (a << (by & 7)) + c)
    for name, compute in gcn.SUMS.items():
        _add(name.replace(".", "_").replace("lerp", "lerp_u8"), ternary, compute)
    for name, compute in gcn.CUBE.items():
        _add(f"{name}_f32", "f32 " * 4, compute)
    _add("rcp_iflag_f32", "f32 f32", np.reciprocal, always_flushes=True)
    _add(
        "cvt_rpi_i32_f32 cvt_nearest_i32_f32",
        "i32 f32",
        lambda a: _to_word(np.floor(SINGLE.rounded(a + 0.5))),
    )
    _add("cvt_flr_i32_f32 cvt_floor_i32_f32", "i32 f32", lambda a: _to_word(np.floor(a)))
    _add(
        "cvt_pkrtz_f16_f32 cvt_pk_rtz_f16_f32",
        "u32 f32 f32",
        _pair(lambda a: HALF.encode(gcn.half_toward_zero(a))),
    )
    _add("bfrev_b32", unary, partial(arrays.reversed_bits, width=32))
    _add("ffbh_u32 clz_i32_u32", unary, first_one)
    _add("ffbh_i32 cls_i32", "u32 i32", gcn.first_unlike_sign)
    _add(
        "ffbl_b32 ctz_i32_b32", unary, lambda a: np.where(a, arrays.trailing_zeros(a, 32), ones(32))
    )
    _add("bcnt_u32_b32", binary, lambda a, b: np.bitwise_count(a) + b)
    _add("xnor_b32", binary, lambda a, b: ~(a ^ b))
    _add("bfm_b32", binary, lambda length, start: (1 << (length & 31)) - 1 << (start & 31))
    _add("bfi_b32", ternary, lambda mask, a, b: mask & a | ~mask & b)
    _add("perm_b32", ternary, permute)
    _add("alignbit_b32", ternary, lambda high, low, by: (high << 32 | low) >> (by & 31))
    _add("alignbyte_b32", ternary, lambda high, low, by: (high << 32 | low) >> 8 * (by & 3))
    _add("add3_u32", ternary, lambda a, b, c: a + b + c)
    _add("or3_b32", ternary, lambda a, b, c: a | b | c)
    _add("xor3_b32", ternary, lambda a, b, c: a ^ b ^ c)
    _add("xad_u32", ternary, lambda a, b, c: (a ^ b) + c)
    _add("and_or_b32", ternary, lambda a, b, c: a & b | c)
    _add("lshl_or_b32", ternary, lambda a, by, c: a << (by & 31) | c)
    _add("lshl_add_u32", ternary, lambda a, by, c: (a << (by & 31)) + c)
    _add("add_lshl_u32", ternary, lambda a, b, by: a + b << (by & 31))
    for sign in "ui":
        word, short = f"{sign}32", f"{sign}24"
        normalized = _pair(partial(gcn.normalized, is_signed=sign == "i"))
        _add(f"cvt_pknorm_{sign}16_f32 cvt_pk_norm_{sign}16_f32", "u32 f32 f32", normalized)
        clamped = _pair(partial(arrays.clamped, width=16, is_signed=sign == "i"))
        _add(f"cvt_pk_{sign}16_{word}", f"u32 {word} {word}", clamped)
        _add(f"cvt_{word}_{sign}16", f"{word} {sign}16", operator.pos)
        _add(f"mad_{word}_{sign}16", f"{word} {sign}16 {sign}16 {word}", lambda a, b, c: a * b + c)
        _add(f"bfe_{word}", f"{word} " * 4, lambda a, at, n: bit_field(a, at & 31, n & 31))
        _add(f"mul_hi_{word}", f"{word} " * 3, lambda a, b: a * b >> 32)
        _add(f"mul_{word}_{short}", f"{word} {short} {short}", operator.mul)
        _add(f"mul_hi_{word}_{short}", f"{word} {short} {short}", lambda a, b: a * b >> 32)
        _add(f"mad_{word}_{short}", f"{word} {short} {short} {word}", lambda a, b, c: a * b + c)
    for byte in range(4):
        _add(f"cvt_f32_ubyte{byte}", "f32 u32", lambda a, n=byte: (a >> 8 * n & 0xFF) * 1.0)
    _add("mul_legacy_f32 mul_dx9_zero_f32", "f32 " * 3, gcn.legacy_product)
    _add("fma_legacy_f32 fma_dx9_zero_f32", "f32 " * 4, gcn.legacy_fma)
    _add("fmac_legacy_f32 fmac_dx9_zero_f32", "f32 " * 4, gcn.legacy_fma, accumulates=True)
    # A failed comparison, as with a NaN, gives the second operand.
    _add("min_legacy_f32", "f32 " * 3, lambda a, b: np.where(a < b, a, b), selects=True)
    _add("max_legacy_f32", "f32 " * 3, lambda a, b: np.where(a >= b, a, b), selects=True)
    OPERATIONS["v_mad_legacy_f16"] = OPERATIONS["v_mad_f16"]
    _add("pack_b32_f16", "u32 b16 b16", lambda low, high: low | high << 16, moves_floats=True)


for _width, _format in FORMATS.items():
    _add_floats(f"f{_width}", _format)
    _add_integers(_width)
_add_words()
