"""The run-time helpers that compiled code may call, though its IR does not. Each is a little IR.

LLVM compiles that for a processor with the instruction, or else for an integer so wide that it has
no helper to call. What would still need one is left out.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from harness.verify.targets.cpu.memory_map import HELPER_SP, STATE

PREFIX = "harness.helper."
GARBLE = "harness.garble"
_INTEGERS = {"si": "i32", "di": "i64", "ti": "i128"}
_FLOATS = {"sf": "float", "df": "double"}
_WIDE = "i129"
_UNARY = "fabs floor ceil trunc rint round roundeven sqrt".split()
_OF_LIBM = {name: (name, 1) for name in _UNARY}
_OF_LIBM |= {"copysign": ("copysign", 2), "fmin": ("minimumnum", 2), "fmax": ("maximumnum", 2)}
_OF_LIBM |= {"fma": ("fma", 3), "nearbyint": ("rint", 1)}
# What a comparison gives if its operands are unordered. Otherwise it is -1, 0 or 1.
_IF_UNORDERED = {"eq": 1, "ne": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1}


class Helper(NamedTuple):
    result: str
    parameters: str  # `%a`, `%b` and `%c`
    body: str  # computes `%r`; `;` ends a line
    has_floats: bool = False

    def module(self, name: str, word: str) -> str:
        """It notes its stack pointer, and spoils every register that a real one may."""
        extended = "signext " * (self.result == "i32")
        return f"""
            declare void @{GARBLE}()
            define {extended}{self.result} @{PREFIX}{name}({self.parameters}) nounwind {{
            entry:
              {self.body.replace(";", chr(10))}
              %stack = call ptr @llvm.stacksave()
              store volatile ptr %stack, ptr inttoptr (i32 {STATE + HELPER_SP} to ptr)
              %place = alloca {self.result}
              store volatile {self.result} %r, ptr %place
              call void @{GARBLE}()
              %result = load volatile {self.result}, ptr %place
              ret {self.result} %result
            }}""".replace("iWORD", word)


@cache
def table() -> dict[str, Helper]:
    floats = {name: each._replace(has_floats=True) for name, each in _of_floats()}
    return dict(_of_integers()) | floats | dict(_of_memory())


def _of_integers() -> Iterator[tuple[str, Helper]]:
    for mode, type_ in _INTEGERS.items():
        pair = f"{type_} %a, {type_} %b"
        yield f"__mul{mode}3", Helper(type_, pair, f"%r = mul {type_} %a, %b")
        for name, op in {"div": "sdiv", "udiv": "udiv", "mod": "srem", "umod": "urem"}.items():
            cast = "sext" if op[0] == "s" else "zext"
            widened = (f"%{x}.w = {cast} {type_} %{x} to {_WIDE}" for x in "ab")
            body = f"{';'.join(widened)}; %w = {op} {_WIDE} %a.w, %b.w"
            body += f"; %r = trunc {_WIDE} %w to {type_}"
            yield f"__{name}{mode}3", Helper(type_, pair, body)
        for name, op in {"ashl": "shl", "lshr": "lshr", "ashr": "ashr"}.items():
            body = f"%n = trunc i32 %b to i8; %w = zext i8 %n to {type_}; %r = {op} {type_} %a, %w"
            yield f"__{name}{mode}3", Helper(type_, f"{type_} %a, i32 %b", body)


def _of_formats() -> Iterator[tuple[str, Helper]]:
    # LLVM passes a half to these without boxing it, so they take it from the low bits of a float.
    half = "%bits = bitcast float %a to i32; %low = trunc i32 %bits to i16"
    half += "; %half = bitcast i16 %low to half"
    for mode, type_ in _FLOATS.items():
        body = f"{half}; %r = fpext half %half to {type_}"
        yield f"__extendhf{mode}2", Helper(type_, "float %a", body)
    yield "__extendsfdf2", Helper("double", "float %a", "%r = fpext float %a to double")
    yield "__truncdfsf2", Helper("float", "double %a", "%r = fptrunc double %a to float")
    # A double goes through a float that is rounded to odd, which no second rounding can spoil.
    singles = {
        "sf": "%single = bitcast float %a to float",
        "df": """%near = fptrunc double %a to float; %back = fpext float %near to double
            %size = call double @llvm.fabs(double %a); %other = call double @llvm.fabs(double %back)
            %is.away = fcmp ogt double %other, %size; %away = zext i1 %is.away to i32
            %is.inexact = fcmp one double %back, %a; %inexact = zext i1 %is.inexact to i32
            %rounded = bitcast float %near to i32; %cut = sub i32 %rounded, %away
            %odd = or i32 %cut, %inexact; %single = bitcast i32 %odd to float""",
    }
    brain = """%bits = bitcast float %single to i32; %high = lshr i32 %bits, 16
        %last = and i32 %high, 1; %bias = add i32 %last, 32767; %sum = add i32 %bits, %bias
        %number = lshr i32 %sum, 16; %quiet = or i32 %high, 64
        %is.nan = fcmp uno float %single, 0.0; %word = select i1 %is.nan, i32 %quiet, i32 %number
        %short = trunc i32 %word to i16; %r = bitcast i16 %short to bfloat"""
    for mode, single in singles.items():
        given = f"{_FLOATS[mode]} %a"
        body = f"{single}; %r = fptrunc float %single to half"
        yield f"__trunc{mode}hf2", Helper("half", given, body)
        yield f"__trunc{mode}bf2", Helper("bfloat", given, f"{single}; {brain}")


def _to_integer(type_: str, integer: str) -> str:
    """Signed or not: what does not fit is poison in the source."""
    widen = "bitcast" if type_ == "double" else "fpext"
    return f"""%double = {widen} {type_} %a to double; %bits = bitcast double %double to i64
        %wide = zext i64 %bits to i128; %high = lshr i128 %wide, 52
        %exponent = and i128 %high, 2047
        %raised = shl i128 %wide, 75; %fraction = or i128 %raised, {-(1 << 127)}
        %gap = sub i128 1150, %exponent; %is.small = icmp ugt i128 %gap, 127
        %shifted = lshr i128 %fraction, %gap; %size = select i1 %is.small, i128 0, i128 %shifted
        %negated = sub i128 0, %size; %is.negative = icmp slt i64 %bits, 0
        %whole = select i1 %is.negative, i128 %negated, i128 %size
        %r = {_resize(integer, "trunc")} i128 %whole to {integer}"""


def _from_integer(type_: str, integer: str, is_signed: bool) -> str:
    width, digits, bias = (32, 24, 127) if type_ == "float" else (64, 53, 1023)
    return f"""%wide = {_resize(integer, "sext" if is_signed else "zext")} {integer} %a to i128
        %is.negative = icmp {"slt" if is_signed else "ult"} i128 %wide, 0
        %minus = sub i128 0, %wide
        %size = select i1 %is.negative, i128 %minus, i128 %wide
        %zeros = call i128 @llvm.ctlz(i128 %size, i1 true); %normal = shl i128 %size, %zeros
        %kept = lshr i128 %normal, {128 - digits}; %rest = shl i128 %normal, {digits}
        %last = and i128 %kept, 1; %tied = or i128 %rest, %last
        %is.up = icmp ugt i128 %tied, {-(1 << 127)}; %up = zext i1 %is.up to i128
        %exponent = sub i128 {bias + 126}, %zeros; %field = shl i128 %exponent, {digits - 1}
        %down = add i128 %field, %kept; %sum = add i128 %down, %up
        %is.zero = icmp eq i128 %size, 0; %number = select i1 %is.zero, i128 0, i128 %sum
        %bits = trunc i128 %number to i{width}; %positive = bitcast i{width} %bits to {type_}
        %negative = fneg {type_} %positive
        %r = select i1 %is.negative, {type_} %negative, {type_} %positive"""


def _resize(integer: str, cast: str) -> str:
    return "bitcast" if integer == "i128" else cast


def _of_floats() -> Iterator[tuple[str, Helper]]:
    yield from _of_formats()
    for mode, suffix in (("sf", "f"), ("df", "")):
        type_ = _FLOATS[mode]
        pair = f"{type_} %a, {type_} %b"
        for name in ("add", "sub", "mul", "div"):
            yield f"__{name}{mode}3", Helper(type_, pair, f"%r = f{name} {type_} %a, %b")
        is_unordered = f"%u = fcmp uno {type_} %a, %b"
        yield f"__unord{mode}2", Helper("iWORD", pair, f"{is_unordered}; %r = zext i1 %u to iWORD")
        for name, answer in _IF_UNORDERED.items():
            body = f"""%less = fcmp olt {type_} %a, %b; %more = fcmp ogt {type_} %a, %b
                %one = zext i1 %more to iWORD; %sign = select i1 %less, iWORD -1, iWORD %one
                {is_unordered}; %r = select i1 %u, iWORD {answer}, iWORD %sign"""
            yield f"__{name}{mode}2", Helper("iWORD", pair, body)
        for name, (intrinsic, count) in _OF_LIBM.items():
            operands = ", ".join(f"{type_} %{letter}" for letter in "abc"[:count])
            yield (
                name + suffix,
                Helper(type_, operands, f"%r = call {type_} @llvm.{intrinsic}({operands})"),
            )
        for (size, integer), is_signed in product(_INTEGERS.items(), (True, False)):
            to_integer = Helper(integer, f"{type_} %a", _to_integer(type_, integer))
            to_float = Helper(type_, f"{integer} %a", _from_integer(type_, integer, is_signed))
            yield f"__fix{'uns' * (not is_signed)}{mode}{size}", to_integer
            yield f"__float{'un' * (not is_signed)}{size}{mode}", to_float


def _of_memory() -> Iterator[tuple[str, Helper]]:
    def for_each_byte(step: str, result: str) -> str:
        return f"""br label %loop
            loop:; %i = phi iWORD [ 0, %entry ], [ %next, %again ]
            %has.more = icmp ult iWORD %i, %c; br i1 %has.more, label %step, label %done
            step:; {step}
            again:; %next = add iWORD %i, 1; br label %loop
            done:; {result}"""

    def byte(name: str, index: str) -> str:
        return f"%{name}.at = getelementptr i8, ptr %{name}, iWORD {index}"

    itself, two = "%r = bitcast ptr %a to ptr", "ptr %a, ptr %b, iWORD %c"
    move = """%is.down = icmp ugt ptr %a, %b; %last = sub iWORD %c, 1; %back = sub iWORD %last, %i
        %j = select i1 %is.down, iWORD %back, iWORD %i"""
    copy = "%x = load volatile i8, ptr %b.at; store volatile i8 %x, ptr %a.at; br label %again"
    for name, first, index in (("memcpy", "", "%i"), ("memmove", move, "%j")):
        step = f"{first}; {byte('a', index)}; {byte('b', index)}; {copy}"
        yield name, Helper("ptr", two, for_each_byte(step, itself))
    fill = f"{byte('a', '%i')}; %x = trunc i32 %b to i8; store volatile i8 %x, ptr %a.at"
    yield (
        "memset",
        Helper(
            "ptr", "ptr %a, i32 %b, iWORD %c", for_each_byte(f"{fill}; br label %again", itself)
        ),
    )
    compare = f"""{byte("a", "%i")}; {byte("b", "%i")}
        %x = load i8, ptr %a.at; %y = load i8, ptr %b.at
        %x.w = zext i8 %x to i32; %y.w = zext i8 %y to i32; %gap = sub i32 %x.w, %y.w
        %is.same = icmp eq i8 %x, %y; br i1 %is.same, label %again, label %done"""
    for name in ("memcmp", "bcmp"):
        yield (
            name,
            Helper(
                "i32", two, for_each_byte(compare, "%r = phi i32 [ 0, %loop ], [ %gap, %step ]")
            ),
        )
