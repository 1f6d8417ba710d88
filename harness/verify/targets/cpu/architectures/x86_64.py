"""x86-64, up to AVX2."""

from __future__ import annotations

import re

from harness.verify.targets.cpu.architectures.row import (
    Architecture,
    Code,
    Extension,
    Features,
    Helpers,
    Register,
    SystemCalls,
    control,
)
from harness.verify.targets.cpu.memory_map import THREAD

_GENERAL = ["rax", "rcx", "rdx", "rbx", "rbp", "rsi", "rdi", *(f"r{n}" for n in range(8, 16))]
_SLOT = "{base}+{at}"


def _registers(features: Features) -> list[Register]:
    def moved(name: str, size: int, move: str) -> Register:
        return Register(name, size, f"{move} {_SLOT}, %{name}", f"{move} %{name}, {_SLOT}")

    return [
        *(moved(name, 8, "movq") for name in _GENERAL),
        *(moved(f"ymm{number}", 32, "vmovdqu") for number in range(16)),
        control("rflags", f"pushq {_SLOT}; popfq", f"pushfq; popq {_SLOT}", 0x202, 0x8D5, 0x400),
        control("mxcsr", f"ldmxcsr {_SLOT}", f"stmxcsr {_SLOT}", 0x1F80, 0x3F, 0xFFC0),
        control(
            "the x87 control word", f"fninit; fldcw {_SLOT}", f"fnstcw {_SLOT}", 0x37F, 0, 0xF3F
        ),
        control("the x87's stack", "", f"fnstsw {_SLOT}", kept=0x3800),
        control(
            "fs",
            f"movq {_SLOT}, %rax; wrfsbase %rax",
            f"rdfsbase %rax; movq %rax, {_SLOT}",
            THREAD,
            kept=THREAD,
        ),
    ]


def _helpers(features: Features) -> Helpers:
    is_soft = re.search(r'\+soft-float|soft-float"="true|-sse2?\b(?!\.)', features.text)
    return Helpers("+sse4.2,+f16c,+fma,+lzcnt,+bmi", has_floats=not is_soft)


X86_64 = Architecture(
    names=("x86_64", "x86-64", "amd64"),
    word_bits=64,
    registers=_registers,
    code=Code(
        base="",
        own_stack="movq ${DRIVER_STACK}, %rsp; cld; callq {to}",
        system_call="""
            movq %rdi, %rax; movq %rsi, %rdi; movq %rdx, %rsi; movq %rcx, %rdx
            movq %r8, %r10; movq %r9, %r8; movq 8(%rsp), %r9
            syscall; retq""",
        stub="callq *{LEAVE}",
        leave="""
            popq {STATE}+{EXIT}; movq %rsp, {STATE}+{SP}; movq ${DRIVER_STACK}, %rsp
            subq $7, {STATE}+{EXIT}""",
        enter="movq {STATE}+{SP}, %rsp; jmpq *{STATE}+{PC}",
    ),
    calls=SystemCalls(0, 1, 231, 9, 11, 10, 13, 131, 38),
    pc_in_context=168,
    processors=lambda features: ["max"],
    helpers=_helpers,
    extension=Extension(argument=32, result=8, not_in=("win64cc", "x86_vectorcallcc")),
    frame_pointer="rbp",
    link="",
    saved_in_c="rbx|rbp|r1[2-5]",
    trap=r"ud[12]",
    system_call=r"\b(syscall|sysenter|int)\b",
    estimate=r"\bv?(rcp|rsqrt)[ps]s\b",
    system_call_bytes=rb"\x0f[\x05\x34]|\xcd\x80",
    misread=r"\b(xop|tbm|lwp|bdver\d)\b",
    overreads=r"vp?maskmov\w+ [^%]*\(",
    home_areas=("win64cc", "x86_vectorcallcc"),
    sret_register="rax",
    vector_count_register="rax",
)
