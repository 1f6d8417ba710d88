"""RISC-V, of 32 and 64 bits, with V. The driver has t1, which any call may change."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from harness.verify.model.arrays import ones
from harness.verify.targets.cpu.architectures.row import (
    GENERIC_CALLS,
    NEVER,
    Architecture,
    Code,
    Extension,
    Features,
    Helpers,
    Register,
    control,
)
from harness.verify.targets.cpu.memory_map import THREAD

_BASE = "lui t1, {base} >> 12"
_GENERAL = ["ra", "t0", *(f"t{n}" for n in range(2, 7))]
_GENERAL += [*(f"a{n}" for n in range(8)), *(f"s{n}" for n in range(12))]
_FLOATS = [
    f"{bank}{n}" for bank, count in (("fa", 8), ("ft", 12), ("fs", 12)) for n in range(count)
]
_OPTIONAL = "zba zbb zbc zbs zbkb zbkc zbkx zknd zkne zknh zksed zksh".split()
# The extensions that QEMU 7.2 has whole. In the listing each has its version behind it.
_EMULATED = re.compile(
    rf"(rv\d+i|[mafdcv]|zicsr|zifencei|zmmul|zaamo|zalrsc|zc[afd]|zv?fh(min)?|zve\d+[xfd]|zvl\d+b"
    rf"|{'|'.join(_OPTIONAL)})\dp\d"
)


def _has(features: Features, extension: str) -> bool:
    return bool(re.search(rf"[_+]({extension})(\dp\d|\b)", features.text))


def _registers(word: int, features: Features) -> list[Register]:
    load, store = ("ld", "sd") if word == 8 else ("lw", "sw")

    def moved(name: str, size: int, load: str, store: str) -> Register:
        return Register(name, size, f"{load} {name}, {{at}}(t1)", f"{store} {name}, {{at}}(t1)")

    def fixed(name: str, default: int) -> Register:
        register = moved(name, word, load, store)
        return register._replace(is_data=False, default=default, kept=ones(8 * word))

    def status(name: str, garbage: int, kept: int = 0) -> Register:
        write, read = f"lw t0, {{at}}(t1); csrw {name}, t0", f"csrr t0, {name}; sw t0, {{at}}(t1)"
        return control(name, write, read, 0, garbage, kept)

    def vector(name: str) -> Register:
        address = "li t0, {at}; add t0, t0, t1"
        moves = (f"{address}; {move}64.v {name}, (t0)" for move in ("vle", "vse"))
        return Register(name, features.vector_bytes, next(moves), next(moves))

    found = [moved(name, word, load, store) for name in _GENERAL]
    found += [fixed("gp", THREAD), fixed("tp", THREAD), status("fcsr", 0x1F, kept=0xE0)]
    if not _has(features, "zfinx|zdinx|zhinx\\w*"):
        found += [moved(name, 8, "fld", "fsd")._replace(is_boxed=True) for name in _FLOATS]
    if _has(features, r"v|zve\w+?"):
        # They are loaded in reverse, so the code starts with a type that is illegal.
        whole, unfit = "vsetvli t0, zero, e64, m1, ta, ma", "li t0, -1; vsetvl t0, t0, t0"
        found += [status("vcsr", 7), Register("vtype", 0, unfit, whole)]
        found += [*(vector(f"v{number}") for number in range(32)), Register("vl", 0, whole, "")]
    return found


def _processors(bits: int, features: Features) -> list[str]:
    """Agnostic elements become ones at the first length, and stay as they are at the second."""
    options = [f"{name}=true" for name in _OPTIONAL]
    if _has(features, "zfinx|zdinx|zhinx\\w*"):
        options += ["f=false,d=false,zfinx=true,zdinx=true,zhinx=true"]
    else:
        fill = "false" if features.is_second_length else "true"
        options += [f"v=true,vext_spec=v1.0,vlen={8 * features.vector_bytes},Zfh=true"]
        options += [f"rvv_ta_all_1s={fill},rvv_ma_all_1s={fill}"]
    old = ",".join([f"rv{bits}", *options])
    return [old, old.replace("Zfh=true", "zfh=true,zvfh=true,zfa=true")]


def _helpers(features: Features) -> Helpers:
    in_integers = _has(features, "zfinx|zdinx|zhinx\\w*")
    return Helpers("+m,+zbb," + ("+zfinx,+zdinx,+zhinx" if in_integers else "+f,+d,+zfh"))


def _has_all(features: Features) -> bool:
    listed = re.search(r'\.attribute\s+5, "(\w+)"', features.text)
    is_plain = listed and ".option" not in features.text and not _has(features, r"x[a-z]\w*?")
    return bool(listed and is_plain and all(map(_EMULATED.fullmatch, listed[1].split("_"))))


def _lengths(features: str) -> range:
    least = re.findall(r"(?:(?<!-)zvl|v-vector-bits-min[= ])(\d+)", features)
    most = re.findall(r"v-vector-bits-max[= ]([1-9]\d*)", features)
    return range(max([128, *map(int, least)]), min([1024, *map(int, most)]) + 1)


def _with_garbage(lines: Sequence[str]) -> list[str]:
    """QEMU keeps the tail after a move of one scalar, whatever the policy.

    Its `ctzw` counts on into the upper half, where garbage may be.
    """
    found, is_agnostic = [], False
    for line in lines:
        if re.match(r"\s*(vset|call|jal|\S+:)", line):
            is_agnostic = ", ta," in line
        line = re.sub(r"\bctzw\s+(\w+),\s*(\w+)", r"addiw \1, \2, 0; ctzw \1, \1", line)
        moved = is_agnostic and re.match(r"\s*vf?mv\.s\.[xf]\s+(v\d+)", line)
        found.append(f"\tvl1re8.v {moved[1]}, (sp); {line}" if moved else line)
    return found


def _riscv(bits: int) -> Architecture:
    load, store = ("ld", "sd") if bits == 64 else ("lw", "sw")
    return Architecture(
        names=(f"riscv{bits}",),
        word_bits=bits,
        registers=partial(_registers, bits // 8),
        code=Code(
            base=_BASE,
            own_stack="li sp, {DRIVER_STACK}; call {to}",
            system_call="""
                mv a7, a0; mv a0, a1; mv a1, a2; mv a2, a3; mv a3, a4; mv a4, a5; mv a5, a6
                ecall; ret""",
            stub=f"lui t1, {{LEAVE}} >> 12; {load} t1, {{LEAVE}} & 0xFFF(t1); jalr t1, 0(t1)",
            leave=f"""
                addi t1, t1, -12; {store} t1, -8(sp); {_BASE}; {store} sp, {{SP}}(t1)
                {load} sp, -8(sp); {store} sp, {{EXIT}}(t1)""",
            enter=f"{load} sp, {{SP}}(t1); {load} t1, {{PC}}(t1); jr t1",
        ),
        calls=GENERIC_CALLS,
        pc_in_context=176 if bits == 64 else 160,
        processors=partial(_processors, bits),
        helpers=_helpers,
        extension=Extension(argument=bits, result=bits),
        frame_pointer="s0",
        link="ra",
        saved_in_c=r"f?s\d+",
        trap=r"unimp|ebreak",
        system_call=r"\becall\b",
        estimate=r"\bvfr(ec|sqrt)7\b",
        system_call_bytes=rb"\x73\x00\x00\x00|\x13\x10\xf0\x01",  # and the start of semihosting
        driver_features="+v",
        misread=r"[_+](zcm[pt]|zce|zclsd|xqc\w+|xwchc)",
        unreliable=r"\bvfslide1(up|down)" if bits == 32 else NEVER,  # it takes half of a double
        has_all=_has_all,
        abi_of=lambda flags: ("lp64" if bits == 64 else "ilp32") + " fd"[flags >> 1 & 3].strip(),
        vscale_bits=64,
        scalable=r"\b(vset|vlenb|v[ls]\dr)",
        lengths=_lengths,
        with_garbage=_with_garbage,
        passes_varargs_as_words=True,
    )


RISCV64, RISCV32 = _riscv(64), _riscv(32)
