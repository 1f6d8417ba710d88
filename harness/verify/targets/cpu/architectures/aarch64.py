"""AArch64, with SVE. The driver has x16 and x17, which any call may change."""

from __future__ import annotations

import re

from harness.verify.model.arrays import ones
from harness.verify.targets.cpu.architectures.row import (
    GENERIC_CALLS,
    Architecture,
    Code,
    Extension,
    Features,
    Helpers,
    Register,
    control,
)
from harness.verify.targets.cpu.memory_map import THREAD

_BASE = "mov x16, #{base}"


def _registers(features: Features) -> list[Register]:
    def general(name: str) -> Register:
        load, save = f"ldr {name}, [x16, #{{at}}]", f"str {name}, [x16, #{{at}}]"
        if re.search(rf"reserve-{name}\b" + "|-(android|fuchsia)" * (name == "x18"), features.text):
            return control(name, load, save, THREAD, kept=ones(64))
        return Register(name, 8, load, save)

    def scalable(name: str, size: int) -> Register:
        address = "mov x17, #{at}; add x17, x16, x17"
        return Register(
            name, size, f"{address}; ldr {name}, [x17]", f"{address}; str {name}, [x17]"
        )

    def system(name: str, default: int = 0, garbage: int = 0, kept: int = 0) -> Register:
        load, save = (
            f"ldr x17, [x16, #{{at}}]; msr {name}, x17",
            f"mrs x17, {name}; str x17, [x16, #{{at}}]",
        )
        return control(name, load, save, default, garbage, kept)

    return [
        *(general(f"x{number}") for number in range(31) if number not in (16, 17)),
        system("nzcv", garbage=0xF000_0000),
        system("fpcr", kept=0xFFFF_FFFF),
        system("tpidr_el0", THREAD, kept=THREAD),
        *(scalable(f"z{number}", features.vector_bytes) for number in range(32)),
        *(scalable(f"p{number}", features.vector_bytes // 8) for number in range(16)),
    ]


def _lengths(features: str) -> range:
    least, most = (
        max(map(int, re.findall(rf"sve-vector-bits-{end}[= ](\d+)", features)), default=0)
        for end in ("min", "max")
    )
    return range(least or 128, (most or 2048) + 1)


def _helpers(features: Features) -> Helpers:
    return Helpers("+fullfp16,+bf16", has_floats="-fp-armv8" not in features.text)


AARCH64 = Architecture(
    names=("aarch64", "arm64"),
    word_bits=64,
    registers=_registers,
    code=Code(
        base=_BASE,
        own_stack="mov x16, #{DRIVER_STACK}; mov sp, x16; bl {to}",
        system_call="""
            mov x8, x0; mov x0, x1; mov x1, x2; mov x2, x3; mov x3, x4; mov x4, x5; mov x5, x6
            svc #0; ret""",
        stub="adr x17, .; mov x16, #{NOISE}; ldr x16, [x16, #{LEAVE} - {NOISE}]; br x16",
        leave=f"{_BASE}; str x17, [x16, #{{EXIT}}]; mov x17, sp; str x17, [x16, #{{SP}}]",
        enter="ldr x17, [x16, #{SP}]; mov sp, x17; ldr x17, [x16, #{PC}]; br x17",
    ),
    calls=GENERIC_CALLS,
    pc_in_context=440,
    processors=lambda features: [
        f"max,pauth-impdef=on,sve-default-vector-length={features.vector_bytes}"
    ],
    helpers=_helpers,
    extension=Extension(argument=32, result=32, boolean=8, is_on_stack=False),
    frame_pointer="x29",
    link="x30",
    saved_in_c=r"x(19|2\d)|z([89]|1[0-5])",
    trap=r"brk",
    system_call=r"\b(svc|hlt)\b",
    estimate=r"\bf(recpe|rsqrte)\b",
    system_call_bytes=rb"[\x01\x21\x41\x61\x81\xa1\xc1\xe1].[\x00-\x1f]\xd4|\x00\x00\x5e\xd4",
    driver_features="+sve",
    assembler_features="+all",
    vscale_bits=128,
    scalable=r"\b([zp]\d+|(add|rd)[vp]l|(cnt|inc|dec)[bhwd])\b",
    lengths=_lengths,
)
