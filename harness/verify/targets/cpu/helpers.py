"""The run-time helpers that compiled code may call, though its IR does not. Each is a line of IR.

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
_FLOATS = {"hf": "half", "bf": "bfloat", "sf": "float", "df": "double"}
_WIDE = "i129"
_UNARY = "fabs floor ceil trunc rint nearbyint round roundeven sqrt".split()
_OF_LIBM = {name: (name, 1) for name in _UNARY}
_OF_LIBM |= {"copysign": ("copysign", 2), "fmin": ("minnum", 2), "fmax": ("maxnum", 2)}
_OF_LIBM |= {"fma": ("fma", 3)}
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
              %kept = alloca {self.result}
              store volatile {self.result} %r, ptr %kept
              call void @{GARBLE}()
              %result = load volatile {self.result}, ptr %kept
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
            widened = (
                f"%{x}.w = {'sext' if op[0] == 's' else 'zext'} {type_} %{x} to {_WIDE}"
                for x in "ab"
            )
            body = f"{';'.join(widened)}; %w = {op} {_WIDE} %a.w, %b.w; %r = trunc {_WIDE} %w to {type_}"
            yield f"__{name}{mode}3", Helper(type_, pair, body)
        for name, op in {"ashl": "shl", "lshr": "lshr", "ashr": "ashr"}.items():
            body = f"%n = trunc i32 %b to i8; %w = zext i8 %n to {type_}; %r = {op} {type_} %a, %w"
            yield f"__{name}{mode}3", Helper(type_, f"{type_} %a, i32 %b", body)


def _of_floats() -> Iterator[tuple[str, Helper]]:
    for (narrow, short), (wide, long) in product(
        list(_FLOATS.items())[:3], list(_FLOATS.items())[2:]
    ):
        if narrow != wide:
            yield (
                f"__extend{narrow}{wide}2",
                Helper(long, f"{short} %a", f"%r = fpext {short} %a to {long}"),
            )
            yield (
                f"__trunc{wide}{narrow}2",
                Helper(short, f"{long} %a", f"%r = fptrunc {long} %a to {short}"),
            )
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
            sign, extend = ("s", "sext") if is_signed else ("u", "zext")
            body = f"%w = fpto{sign}i {type_} %a to {_WIDE}; %r = trunc {_WIDE} %w to {integer}"
            yield (
                f"__fix{'uns' * (not is_signed)}{mode}{size}",
                Helper(integer, f"{type_} %a", body),
            )
            body = f"%w = {extend} {integer} %a to {_WIDE}; %r = {sign}itofp {_WIDE} %w to {type_}"
            yield (
                f"__float{'un' * (not is_signed)}{size}{mode}",
                Helper(type_, f"{integer} %a", body),
            )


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
    compare = f"""{byte("a", "%i")}; {byte("b", "%i")}; %x = load i8, ptr %a.at; %y = load i8, ptr %b.at
        %x.w = zext i8 %x to i32; %y.w = zext i8 %y to i32; %gap = sub i32 %x.w, %y.w
        %is.same = icmp eq i8 %x, %y; br i1 %is.same, label %again, label %done"""
    for name in ("memcmp", "bcmp"):
        yield (
            name,
            Helper(
                "i32", two, for_each_byte(compare, "%r = phi i32 [ 0, %loop ], [ %gap, %step ]")
            ),
        )
