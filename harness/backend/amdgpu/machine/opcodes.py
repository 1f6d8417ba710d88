"""The opcode table. An opcode has one name here, and a spelling for each generation.

The opcodes of memory accesses are made as they are needed, in `memory_opcodes`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cache
from typing import Any

from harness.backend.amdgpu.machine.conditions import FLOAT_CONDITIONS, INTEGER_CONDITIONS, swapped
from harness.backend.amdgpu.machine.registers import EXEC, M0, SCC, VCC, Ref
from harness.backend.amdgpu.machine.words import V2F16
from harness.errors import Error, unknown_name
from harness.ir.types import F16, F32, F64, I1, I16, I32, I64, Type

MASK = I1


class Family(IntEnum):
    VOP12 = auto()  # has a short (e32) and a long (e64) encoding; VOPC is counted here too
    VOP3 = auto()  # only the long one
    MIX = auto()
    PACKED = auto()
    WITH_CONSTANT = auto()  # short, with a literal in a fixed place
    INTERP = auto()
    SALU = auto()
    SMEM = auto()
    BUFFER = auto()
    FLAT = auto()
    GLOBAL = auto()
    IMAGE = auto()
    LDS = auto()
    EXPORT = auto()
    CACHE = auto()  # it writes back or invalidates one
    CONTROL = auto()
    PSEUDO = auto()


VECTOR_ALU = {Family.VOP12, Family.VOP3, Family.MIX, Family.PACKED, Family.WITH_CONSTANT}
VECTOR_MEMORY = {Family.BUFFER, Family.FLAT, Family.GLOBAL, Family.IMAGE}
MEMORY = VECTOR_MEMORY | {Family.SMEM, Family.LDS}


class Rate(Enum):
    """The classes of ALU instructions that differ in latency."""

    FULL = auto()
    CONVERSION = auto()
    TRANSCENDENTAL = auto()
    QUARTER = auto()
    FMA = auto()
    DOUBLE = auto()


@dataclass(frozen=True, eq=False)
class Opcode:
    name: str
    family: Family
    results: tuple[Type, ...] = ()
    sources: tuple[Type, ...] = ()
    rate: Rate = Rate.FULL
    commuted: str = ""  # what does the same with the first two sources exchanged
    tied: int | None = None  # the source that the result overwrites
    banks: str = ""  # the bank that each source must be in, where it has no choice
    reads: tuple[Ref, ...] = ()  # besides its operands
    writes: tuple[Ref, ...] = ()
    spellings: dict[int, str] = field(default_factory=dict)  # from each generation on
    opposite: str = ""  # the branch that is taken when this one is not
    has_narrow_bus: bool = False  # it reads one scalar at most, on any processor

    def spelling(self, generation: int) -> str:
        since = [first for first in self.spellings if first <= generation]
        return self.spellings[max(since)] if since else self.name

    @property
    def is_store(self) -> bool:
        return self.family in MEMORY and not self.results

    def result_bank(self, index: int) -> str:
        is_scalar = self.family in (Family.SALU, Family.SMEM) or self.name == "v_readfirstlane_b32"
        return "s" if is_scalar or self.results[index] is MASK else "v"


class _Table(dict[str, Opcode]):
    def __missing__(self, name: str) -> Opcode:
        message = unknown_name("opcode", name, list(self)).message
        raise Error(f"{message}; the table is backend/amdgpu/machine/opcodes.py")


OPCODES = _Table()


@cache
def control_opcode(spelling: str, family: Family = Family.CONTROL) -> Opcode:
    """One without operands, or whose operands are always the same."""
    return Opcode(spelling, family)


def _add(
    name: str, family: Family, results: Sequence[Type], sources: Sequence[Type], **properties: Any
) -> None:
    OPCODES[name] = Opcode(name, family, tuple(results), tuple(sources), **properties)


def _add_float_arithmetic(suffix: str, type_: Type) -> None:
    binary = Family.VOP3 if type_ is F64 else Family.VOP12
    rate = Rate.DOUBLE if type_ is F64 else Rate.FULL
    pairs = {"add": "add", "mul": "mul", "min": "min", "max": "max"}
    pairs |= {} if type_ is F64 else {"sub": "subrev", "subrev": "sub"}
    for op, other in pairs.items():
        _add(
            f"v_{op}_{suffix}",
            binary,
            [type_],
            [type_] * 2,
            rate=rate,
            commuted=f"v_{other}_{suffix}",
            spellings={12: f"v_{op}_num_{suffix}"} if op in ("min", "max") else {},
        )
    for op in ("trunc", "floor", "ceil", "rndne", "fract", "frexp_mant"):
        _add(f"v_{op}_{suffix}", Family.VOP12, [type_], [type_], rate=rate)
    for op in ("rcp", "rsq", "sqrt", *(() if type_ is F64 else ("sin", "cos", "exp", "log"))):
        _add(f"v_{op}_{suffix}", Family.VOP12, [type_], [type_], rate=Rate.TRANSCENDENTAL)
    fused = Rate.FMA if type_ is F32 else rate
    _add(f"v_fma_{suffix}", Family.VOP3, [type_], [type_] * 3, rate=fused)
    for condition in FLOAT_CONDITIONS.values():
        name, other = (f"v_cmp_{c}_{suffix}" for c in (condition, swapped(condition)))
        _add(name, Family.VOP12, [MASK], [type_] * 2, rate=rate, commuted=other)
    _add(f"v_cmp_class_{suffix}", Family.VOP12, [MASK], [type_, I32], rate=rate)
    if type_ is not F64:
        median = {12: f"v_med3_num_{suffix}"}
        _add(f"v_med3_{suffix}", Family.VOP3, [type_], [type_] * 3, spellings=median)
    if type_ is not F16:
        _add(f"v_frexp_exp_i32_{suffix}", Family.VOP12, [I32], [type_], rate=rate)
        _add(f"v_div_scale_{suffix}", Family.VOP3, [type_, MASK], [type_] * 3, rate=fused)
        _add(f"v_div_fmas_{suffix}", Family.VOP3, [type_], [type_] * 3, rate=fused, reads=(VCC,))
        _add(f"v_div_fixup_{suffix}", Family.VOP3, [type_], [type_] * 3, rate=rate)


def _add_floats() -> None:
    for suffix, type_ in (("f16", F16), ("f32", F32), ("f64", F64)):
        _add_float_arithmetic(suffix, type_)
    for name, type_ in (("v_mac_f32", F32), ("v_fmac_f32", F32), ("v_fmac_f16", F16)):
        _add(name, Family.VOP12, [type_], [type_] * 3, commuted=name, tied=2)
    for stem in ("v_mad", "v_fma"):
        _add(f"{stem}ak_f32", Family.WITH_CONSTANT, [F32], [F32] * 3, banks=".vk")
        _add(f"{stem}mk_f32", Family.WITH_CONSTANT, [F32], [F32] * 3, banks=".kv")
        _add(f"{stem}_mix_f32", Family.MIX, [F32], [V2F16] * 3)
        _add(f"{stem}_mixlo_f16", Family.MIX, [F16], [V2F16] * 3)
        _add(f"{stem}_mixhi_f16", Family.MIX, [V2F16], [V2F16] * 4, tied=3)
    for op, count in (("add", 2), ("mul", 2), ("min", 2), ("max", 2), ("fma", 3)):
        names = {12: f"v_pk_{op}_num_f16"} if op in ("min", "max") else {}
        _add(f"v_pk_{op}_f16", Family.PACKED, [V2F16], [V2F16] * count, spellings=names)
    _add("v_rcp_iflag_f32", Family.VOP12, [F32], [F32], rate=Rate.TRANSCENDENTAL)
    _add(
        "v_cvt_pkrtz_f16_f32", Family.VOP3, [I32], [F32] * 2, spellings={11: "v_cvt_pk_rtz_f16_f32"}
    )
    for kind in ("i16", "u16"):
        names = {11: f"v_cvt_pk_norm_{kind}_f32"}
        _add(f"v_cvt_pknorm_{kind}_f32", Family.VOP3, [I32], [F32] * 2, spellings=names)
        _add(f"v_cvt_pk_{kind}_{kind[0]}32", Family.VOP3, [I32], [I32] * 2)
    _add("v_mad_f32", Family.VOP3, [F32], [F32] * 3)
    _add("v_pack_b32_f16", Family.VOP3, [I32], [F16] * 2)
    _add("v_ldexp_f32", Family.VOP12, [F32], [F32, I32])
    _add("v_ldexp_f64", Family.VOP3, [F64], [F64, I32], rate=Rate.DOUBLE)
    legacy, dx9 = "v_mul_legacy_f32", {11: "v_mul_dx9_zero_f32"}
    _add(legacy, Family.VOP12, [F32], [F32] * 2, commuted=legacy, spellings=dx9)
    _add("v_interp_p1_f32", Family.INTERP, [F32], [F32], banks="v", reads=(M0,))
    _add("v_interp_p2_f32", Family.INTERP, [F32], [F32] * 2, banks="v", reads=(M0,), tied=1)

    types = {"f16": F16, "f32": F32, "f64": F64, "i32": I32, "u32": I32}
    types |= {f"ubyte{index}": I32 for index in range(4)}
    conversions = [("f32", source) for source in types if source != "f32"]
    conversions += [(result, "f32") for result in ("f16", "f64", "i32", "u32")]
    conversions += [pair for whole in ("i32", "u32") for pair in (("f64", whole), (whole, "f64"))]
    conversions += [("f16", "u16"), ("f16", "i16")]
    types |= {"u16": I16, "i16": I16}
    for result, source in conversions:
        name = f"v_cvt_{result}_{source}"
        _add(name, Family.VOP12, [types[result]], [types[source]], rate=Rate.CONVERSION)


def _add_vector_integers() -> None:
    for op in "and_b32 or_b32 xor_b32 min_i32 max_i32 min_u32 max_u32 mul_u32_u24".split():
        _add(f"v_{op}", Family.VOP12, [I32], [I32] * 2, commuted=f"v_{op}")
    for op, other in (("add", "add"), ("sub", "subrev"), ("subrev", "sub")):
        plain, carry_out, carry_in = f"v_{op}_nc_u32", f"v_{op}_co_u32", f"v_{op}_co_ci_u32"
        old = op.replace("add", "addc").replace("sub", "subb")
        names = {9: f"v_{op}_u32", 10: plain}
        _add(plain, Family.VOP12, [I32], [I32] * 2, commuted=f"v_{other}_nc_u32", spellings=names)
        _add(
            carry_out,
            Family.VOP12,
            [I32, MASK],
            [I32, I32],
            commuted=f"v_{other}_co_u32",
            spellings={6: f"v_{op}_i32", 8: f"v_{op}_u32", 9: carry_out},
        )
        _add(
            carry_in,
            Family.VOP12,
            [I32, MASK],
            [I32, I32, MASK],
            commuted=f"v_{other}_co_ci_u32",
            spellings={6: f"v_{old}_u32", 9: f"v_{old}_co_u32", 10: carry_in},
        )
    for shift, kind in (("lshl", "b"), ("lshr", "b"), ("ashr", "i")):
        _add(f"v_{shift}rev_{kind}32", Family.VOP12, [I32], [I32, I32])
        for name, sources in ((f"{shift}rev", [I32, I64]), (shift, [I64, I32])):
            _add(
                f"v_{name}_{kind}64",
                Family.VOP3,
                [I64],
                sources,
                rate=Rate.QUARTER,
                has_narrow_bus=True,
            )
    for op in ("bcnt_u32_b32", "mbcnt_lo_u32_b32", "mbcnt_hi_u32_b32"):
        _add(f"v_{op}", Family.VOP3, [I32], [I32] * 2)
    for op in ("mul_lo_u32", "mul_hi_u32"):
        _add(f"v_{op}", Family.VOP3, [I32], [I32] * 2, rate=Rate.QUARTER)
    for op in ("bfe_u32", "bfe_i32", "bfi_b32", "lshl_or_b32", "alignbit_b32", "perm_b32"):
        _add(f"v_{op}", Family.VOP3, [I32], [I32] * 3)
    for condition in INTEGER_CONDITIONS:
        for suffix, type_ in (("i32", I32), ("u32", I32), ("i64", I64), ("u64", I64)):
            name, other = (f"v_cmp_{c}_{suffix}" for c in (condition, swapped(condition)))
            _add(name, Family.VOP12, [MASK], [type_] * 2, commuted=other)
    _add("v_cndmask_b32", Family.VOP12, [I32], [F32, F32, MASK])
    _add("v_mov_b32", Family.VOP12, [I32], [I32])
    _add("v_bfrev_b32", Family.VOP12, [I32], [I32])
    _add("v_ffbh_u32", Family.VOP12, [I32], [I32], spellings={11: "v_clz_i32_u32"})
    _add("v_ffbh_i32", Family.VOP12, [I32], [I32], spellings={11: "v_cls_i32"})
    _add("v_ffbl_b32", Family.VOP12, [I32], [I32], spellings={11: "v_ctz_i32_b32"})
    _add("v_readfirstlane_b32", Family.VOP3, [I32], [I32], banks="v")


def _add_scalar_alu() -> None:
    for op in "min_i32 max_i32 min_u32 max_u32 bfe_i32".split():
        _add(f"s_{op}", Family.SALU, [I32], [I32] * 2, writes=(SCC,))
    for op, with_carry in (("add", "addc"), ("sub", "subb")):
        for kind in ("i32", "u32"):
            names = {12: f"s_{op}_co_{kind}"}
            _add(f"s_{op}_{kind}", Family.SALU, [I32], [I32] * 2, writes=(SCC,), spellings=names)
        name, names = f"s_{with_carry}_u32", {12: f"s_{op}_co_ci_u32"}
        _add(name, Family.SALU, [I32], [I32] * 2, reads=(SCC,), writes=(SCC,), spellings=names)
    _add("s_cselect_b32", Family.SALU, [I32], [I32] * 2, reads=(SCC,), writes=(SCC,))
    for type_ in (I32, I64):
        bits, exec_ = type_.bits, EXEC._replace(size=type_.bits // 32)
        for op in ("and", "or", "xor", "andn2"):
            names = {11: f"s_and_not1_b{bits}"} if op == "andn2" else {}
            _add(
                f"s_{op}_b{bits}", Family.SALU, [type_], [type_] * 2, writes=(SCC,), spellings=names
            )
        for op in ("lshl_b", "lshr_b", "ashr_i"):
            _add(f"s_{op}{bits}", Family.SALU, [type_], [type_, I32], writes=(SCC,))
        _add(f"s_mov_b{bits}", Family.SALU, [type_], [type_])
        _add(f"s_wqm_b{bits}", Family.SALU, [type_], [type_], writes=(SCC,))
        name = f"s_and_saveexec_b{bits}"
        _add(name, Family.SALU, [type_], [type_], reads=(exec_,), writes=(exec_, SCC))
    for condition in INTEGER_CONDITIONS:
        for kind in "iu":
            name = f"s_cmp_{condition}_{kind}32"
            names = {6: name.replace("_ne_", "_lg_")}
            _add(name, Family.SALU, [], [I32] * 2, writes=(SCC,), spellings=names)
    for op in ("mul_i32", "mul_hi_u32"):
        _add(f"s_{op}", Family.SALU, [I32], [I32] * 2)
    for op in ("movk_i32", "brev_b32"):
        _add(f"s_{op}", Family.SALU, [I32], [I32])
    _add("s_flbit_i32_b32", Family.SALU, [I32], [I32], spellings={11: "s_clz_i32_u32"})
    _add("s_ff1_i32_b32", Family.SALU, [I32], [I32], spellings={11: "s_ctz_i32_b32"})
    _add("s_bcnt1_i32_b32", Family.SALU, [I32], [I32], writes=(SCC,))
    # s_getpc and the additions after it, which nothing may come between.
    _add("symbol_address", Family.SALU, [I64], [], writes=(SCC,))


def _add_control() -> None:
    for pair, register in ((("scc0", "scc1"), SCC), (("execz", "execnz"), EXEC)):
        for own, other in (pair, pair[::-1]):
            name, opposite = f"s_cbranch_{own}", f"s_cbranch_{other}"
            _add(name, Family.CONTROL, [], [], reads=(register,), opposite=opposite)
    for name in "s_branch s_nop s_delay_alu wait set_f32_denormals".split():
        _add(name, Family.CONTROL, [], [])


_add_floats()
_add_vector_integers()
_add_scalar_alu()
_add_control()
_add("exp", Family.EXPORT, [], [I32] * 4, banks="vvvv", spellings={12: "export"})
_add("copy", Family.PSEUDO, [I32], [I32])
_add("asm", Family.PSEUDO, [], [], writes=(SCC,))
_add("fence", Family.PSEUDO, [], [])
_add("return", Family.PSEUDO, [], [])

VOP12_NAMES = [name for name, opcode in OPCODES.items() if opcode.family is Family.VOP12]
