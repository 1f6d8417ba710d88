"""The opcode table. An opcode has one name here, and a spelling for each generation."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Any

from harness.backend.amdgpu.graph.nodes import V2F16, words_type
from harness.backend.amdgpu.graph.predicates import FLOAT_CONDITIONS, INTEGER_CONDITIONS, swapped
from harness.backend.amdgpu.machine.registers import M0, SCC, VCC, Ref
from harness.ir.types import F16, F32, F64, I1, I32, I64, Type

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
    FLAT = auto()  # global_* too
    CONTROL = auto()  # its operands are text
    PSEUDO = auto()


VECTOR_ALU = {Family.VOP12, Family.VOP3, Family.MIX, Family.PACKED, Family.WITH_CONSTANT}
VECTOR_MEMORY = {Family.BUFFER, Family.FLAT}
MEMORY = VECTOR_MEMORY | {Family.SMEM}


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
    long_only_from: int = 99  # the generation that dropped its short encoding

    def spelling(self, generation: int) -> str:
        since = [first for first in self.spellings if first <= generation]
        return self.spellings[max(since)] if since else self.name

    @property
    def is_store(self) -> bool:
        return self.family in MEMORY and not self.results


OPCODES: dict[str, Opcode] = {}


def _add(
    name: str, family: Family, results: list[Type], sources: list[Type], **properties: Any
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
        )
    for op in ("trunc", "floor", "ceil", "rndne", "fract"):
        _add(f"v_{op}_{suffix}", Family.VOP12, [type_], [type_], rate=rate)
    for op in ("rcp",) if type_ is F64 else ("rcp", "sin", "cos"):
        _add(f"v_{op}_{suffix}", Family.VOP12, [type_], [type_], rate=Rate.TRANSCENDENTAL)
    fused = Rate.FMA if type_ is F32 else rate
    _add(f"v_fma_{suffix}", Family.VOP3, [type_], [type_] * 3, rate=fused)
    for condition in FLOAT_CONDITIONS.values():
        name, other = (f"v_cmp_{c}_{suffix}" for c in (condition, swapped(condition)))
        _add(name, Family.VOP12, [MASK], [type_] * 2, rate=rate, commuted=other)
    if type_ is not F16:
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
        _add(f"v_pk_{op}_f16", Family.PACKED, [V2F16], [V2F16] * count)
    _add("v_mad_f32", Family.VOP3, [F32], [F32] * 3)
    _add("v_pack_b32_f16", Family.VOP3, [I32], [F16] * 2)
    _add("v_ldexp_f32", Family.VOP12, [F32], [F32, I32], long_only_from=8)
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
    types |= {"u16": I32, "i16": I32}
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
            long_only_from=10,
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
        _add(f"v_{shift}rev_{kind}64", Family.VOP3, [I64], [I32, I64], rate=Rate.QUARTER)
        _add(f"v_{shift}_{kind}64", Family.VOP3, [I64], [I64, I32], rate=Rate.QUARTER)
    for op in ("mul_lo_u32", "mul_hi_u32"):
        _add(f"v_{op}", Family.VOP3, [I32], [I32] * 2, rate=Rate.QUARTER)
    for op in ("bfe_u32", "bfe_i32", "bfi_b32", "lshl_or_b32"):
        _add(f"v_{op}", Family.VOP3, [I32], [I32] * 3)
    for condition in INTEGER_CONDITIONS:
        for suffix, type_ in (("i32", I32), ("u32", I32), ("i64", I64), ("u64", I64)):
            name, other = (f"v_cmp_{c}_{suffix}" for c in (condition, swapped(condition)))
            _add(name, Family.VOP12, [MASK], [type_] * 2, commuted=other)
    _add("v_cndmask_b32", Family.VOP12, [I32], [F32, F32, MASK])
    _add("v_mov_b32", Family.VOP12, [I32], [I32])
    _add("v_bfrev_b32", Family.VOP12, [I32], [I32])
    _add("v_ffbh_u32", Family.VOP12, [I32], [I32], spellings={11: "v_clz_i32_u32"})
    _add("v_readfirstlane_b32", Family.VOP3, [I32], [I32], banks="v")


def _add_scalar_alu() -> None:
    for op in "add_i32 sub_i32 add_u32 sub_u32 min_i32 max_i32 min_u32 max_u32 bfe_i32".split():
        _add(f"s_{op}", Family.SALU, [I32], [I32] * 2, writes=(SCC,))
    for op in ("addc_u32", "subb_u32", "cselect_b32"):
        _add(f"s_{op}", Family.SALU, [I32], [I32] * 2, reads=(SCC,), writes=(SCC,))
    for type_ in (I32, I64):
        for op in ("and_b", "or_b", "xor_b"):
            _add(f"s_{op}{type_.bits}", Family.SALU, [type_], [type_] * 2, writes=(SCC,))
        for op in ("lshl_b", "lshr_b", "ashr_i"):
            _add(f"s_{op}{type_.bits}", Family.SALU, [type_], [type_, I32], writes=(SCC,))
    for condition in INTEGER_CONDITIONS:
        for kind in "iu":
            name = f"s_cmp_{condition}_{kind}32"
            names = {6: name.replace("_ne_", "_lg_")}
            _add(name, Family.SALU, [], [I32] * 2, writes=(SCC,), spellings=names)
    _add("s_mul_i32", Family.SALU, [I32], [I32] * 2)
    for op in ("mov_b32", "movk_i32", "brev_b32"):
        _add(f"s_{op}", Family.SALU, [I32], [I32])


def _add_memory() -> None:
    """Accesses are named as on gfx11. The sources are the address's parts, then any data."""
    sizes = {f"b{32 * n}": (f"dwordx{n}", words_type(n)) for n in (2, 3, 4, 8)}
    sizes["b32"] = ("dword", I32)
    loads = {"u8": "ubyte", "i8": "sbyte", "u16": "ushort", "i16": "sshort"}
    stores = {"b8": "byte", "b16": "short"}
    forms: list[tuple[str, str, Family, list[Type], str]] = [
        ("s", "", Family.SMEM, [I64], "s"),
        ("flat", "", Family.FLAT, [I64], "v"),
        ("global", "", Family.FLAT, [I64], "v"),
        ("global", "_saddr", Family.FLAT, [I32, I64], "vs"),
        ("buffer", "", Family.BUFFER, [words_type(4)], "s"),
        ("buffer", "_addr64", Family.BUFFER, [I64, words_type(4)], "vs"),
    ]
    for unit, form, family, address, banks in forms:
        for verb, narrow in (("load", loads), ("store", stores)):
            for new, (old, data) in (sizes | {n: (o, I32) for n, o in narrow.items()}).items():
                name = f"{unit}_{verb}_{new}"
                results, sources = ([data], address) if verb == "load" else ([], [*address, data])
                names = {6: f"{unit}_{verb}_{old}", 11: name}
                _add(name + form, family, results, sources, banks=banks + "v", spellings=names)


_add_floats()
_add_vector_integers()
_add_scalar_alu()
_add_memory()
_add("copy", Family.PSEUDO, [I32], [I32])
_add("asm", Family.PSEUDO, [], [], writes=(SCC,))
_add("fence", Family.PSEUDO, [], [])
_add("return", Family.PSEUDO, [], [])
_add("control", Family.CONTROL, [], [])
