"""What the emulator makes of assembly that is right, and of assembly that is nearly right."""

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, runs_as

ENTER, LEAVE = "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)", "s_setpc_b64 s[30:31]"

SUBTRACT = "define float @f(float %a, float %b) { %r = fsub float %a, %b\n ret float %r }"
MULADD = """define float @f(float %a, float %b, float %c) {} {{
  %r = call float @llvm.fmuladd(float %a, float %b, float %c)
  ret float %r }}"""
HIGH_HALF = """define float @f(<2 x half> %v) {
  %h = extractelement <2 x half> %v, i32 1
  %r = fpext half %h to float
  ret float %r }"""
WITH_HIGH_HALF = """define <2 x half> @f(<2 x half> %v, half %a) {
  %s = fadd half %a, %a
  %r = insertelement <2 x half> %v, half %s, i32 0
  ret <2 x half> %r }"""
BYTE = "define i32 @f(i8 {} %a) {{ %r = zext i8 %a to i32\n ret i32 %r }}"
PAIR = """define <2 x half> @f(half %a, half %b) {} {{
  %low = insertelement <2 x half> poison, half %a, i32 0
  %r = insertelement <2 x half> %low, half %b, i32 1
  ret <2 x half> %r }}"""
FLUSHING_ALL = '"denormal-fp-math"="preserve-sign,preserve-sign"'
SIGNED_SUM = "define signext i8 @f(i8 signext %a) {{ %r = add {} i8 %a, 9\n ret i8 %r }}"
UNEXTENDED_SUM = "v_add_u32 v0, 9, v0"
TWO_EXPORTS = """define void @f(float %a, float %b) {
  call void @llvm.amdgcn.exp(i32 0, i32 1, float %a, float %a, float %a, float %a, i1 0, i1 0)
  call void @llvm.amdgcn.exp(i32 0, i32 1, float %b, float %b, float %b, float %b, i1 0, i1 1)
  ret void }"""
EXPORTS = "exp mrt0 v0, off, off, off / exp mrt0 v1, off, off, off / s_waitcnt expcnt(0)"
TWO_LOADS = """define i32 @f(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %n = xor i32 %a, 1
  %r = sub i32 %n, %b
  ret i32 %r }"""
LOADS = "global_load_dword v2, v[0:1], off / global_load_dword v3, v[0:1], off offset:{}"
LOADS += " / s_waitcnt vmcnt({}) / v_xor_b32 v0, 1, v2 / s_waitcnt vmcnt(0) / v_sub_u32 v0, v0, v3"
FLAT_LOAD = "define i32 @f(ptr %p) { %r = load i32, ptr %p\n ret i32 %r }"
LOAD_BEFORE = """define i32 @f(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 -4
  %r = load i32, ptr addrspace(1) %q
  ret i32 %r }"""
BELOW_BASE = "s_mov_b64 s[4:5], -16 / s_mov_b32 s6, 0 / s_mov_b32 s7, 0xf000"
BELOW_BASE += " / buffer_load_dword v0, v[0:1], s[4:7], 0 addr64 / s_waitcnt vmcnt(0)"
HALF_LOAD = (
    "define half @f(ptr addrspace(1) %p) { %r = load half, ptr addrspace(1) %p\n ret half %r }"
)
TWO_HALVES = "global_load_d16_b16 v2, v[0:1], off / global_load_d16_hi_b16 v2, v[0:1], off"
TWO_HALVES += " / s_waitcnt vmcnt(1) / v_mov_b16 v0.l, v2.{} / s_waitcnt vmcnt(0)"
KEPT_ALIVE = """define void @f(i32 %a, i32 %b) {
  store volatile i32 %a, ptr addrspace(1) poison
  store volatile i32 %b, ptr addrspace(1) undef
  ret void }"""
STORES = (
    "global_store_dword v[0:1], {}, off / {} / global_store_dword v[0:1], {}, off / s_waitcnt 0"
)
FROM_NOWHERE = """define i32 @f() {
  %a = load volatile i32, ptr addrspace(1) poison
  %b = load volatile i32, ptr addrspace(1) poison
  %r = sub i32 %a, %b
  ret i32 %r }"""
WILD_LOADS = "global_load_dword v2, v[0:1], off glc / s_waitcnt vmcnt(0)"
WILD_LOADS += " / global_load_dword v3, v[0:1], off glc / s_waitcnt vmcnt(0) / v_sub_u32 v0, {}"
# A denormal product may be flushed or not, so the IR allows two addresses.
AT_A_PRODUCT = """define void @f(ptr addrspace(1) %p, float %a)
    "denormal-fp-math-f32"="preserve-sign" {
  %twice = fmul float %a, 2.0
  %bits = bitcast float %twice to i32
  %offset = zext i32 %bits to i64
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %offset
  %v = load volatile i8, ptr addrspace(1) %q
  ret void }"""
LOAD_AT_A_PRODUCT = "v_mul_f32 v2, {}, v2 / v_add_co_u32 v0, vcc, v0, v2"
LOAD_AT_A_PRODUCT += " / v_addc_co_u32 v1, vcc, 0, v1, vcc"
LOAD_AT_A_PRODUCT += " / global_load_ubyte v0, v[0:1], off glc / s_waitcnt vmcnt(0)"
STORE_BYTE = (
    "define void @f(ptr addrspace(1) %p, i8 %a) { store i8 %a, ptr addrspace(1) %p\n ret void }"
)
OBSERVED = """define void @f(float %a, float %b) {
  call void asm sideeffect "; use $0", "v"(float %b)
  ret void }"""
USE = ";;#ASMSTART / ; use {} / ;;#ASMEND"
FLUSHING = '"denormal-fp-math-f32"="preserve-sign"'
CANONICALIZE = f"""define float @f(float %a) {FLUSHING} {{
  %r = call float @llvm.canonicalize(float %a)
  ret float %r }}"""
AT_LEAST = """define i32 @f(i32 inreg %a, i32 inreg %b) {{
  %c = icmp {} i32 %a, %b
  %r = zext i1 %c to i32
  ret i32 %r }}"""
MAXIMUM_FLAG = "s_max_i32 s0, s0, s1 / s_cselect_b32 s0, 1, 0 / v_mov_b32 v0, s0"
LEAST = """define float @f(float %a, float %b, float %c) {
  %m = call float @llvm.minimumnum(float %a, float %b)
  %r = call float @llvm.minimumnum(float %m, float %c)
  ret float %r }"""
QUIETED = " / ".join(f"v_max_f32 v{n}, v{n}, v{n}" for n in range(3))
INVERSE = "define double @f(double %a) {{ %r = {}\n ret double %r }}"
ROUGH = "v_rcp_f64 v[0:1], v[0:1]"
IS_ZERO = f"""define i32 @f(float %a) {FLUSHING} {{
  %c = fcmp une float %a, 0.0
  %r = zext i1 %c to i32
  ret i32 %r }}"""

CASES = {
    "tie_goes_to_the_first": (AGREES, "gfx1100", AT_LEAST.format("sge"), MAXIMUM_FLAG),
    "tie_is_not_greater": (DIFFERS, "gfx1100", AT_LEAST.format("sgt"), MAXIMUM_FLAG),
    "second_step_hides_a_signal": (DIFFERS, "gfx900", LEAST, "v_min3_f32 v0, v0, v1, v2"),
    "signals_quieted": (AGREES, "gfx900", LEAST, f"{QUIETED} / v_min3_f32 v0, v0, v1, v2"),
    "rough_inverse": (DIFFERS, "gfx900", INVERSE.format("fdiv double 1.0, %a"), ROUGH),
    "rough_intrinsic": (
        AGREES,
        "gfx900",
        INVERSE.format("call double @llvm.amdgcn.rcp(double %a)"),
        ROUGH,
    ),
    "denormal_not_flushed": (
        DIFFERS,
        "gfx900",
        IS_ZERO,
        "v_and_b32 v0, 0x7fffffff, v0 / v_min_u32 v0, 1, v0",
    ),
    "endless": (DIFFERS, "gfx900", SUBTRACT, ".L1: / v_mov_b32 v0, 0 / s_branch .L1"),
    "operand_of_the_wrong_width": (
        NOT_CHECKED,
        "gfx900",
        SUBTRACT,
        "v_sub_f32 v0, v0, v1 / s_mov_b32 s[4:5], 0",
    ),
    "plain": (AGREES, "gfx900", SUBTRACT, "v_sub_f32_e32 v0, v0, v1"),
    "negated_source": (AGREES, "gfx900", SUBTRACT, "v_add_f32_e64 v0, v0, -v1"),
    "swapped": (DIFFERS, "gfx900", SUBTRACT, "v_sub_f32_e32 v0, v1, v0"),
    "clamped": (DIFFERS, "gfx900", SUBTRACT, "v_sub_f32_e64 v0, v0, v1 clamp"),
    "garbage": (DIFFERS, "gfx900", SUBTRACT, "v_sub_f32 v0, v0, v1 / v_or_b32 v0, v0, v2"),
    "callee_saved": (DIFFERS, "gfx900", SUBTRACT, "v_sub_f32 v40, v0, v1 / v_mov_b32 v0, v40"),
    "callee_saved_and_restored": (
        AGREES,
        "gfx900",
        SUBTRACT,
        "v_mov_b32 v2, v40 / v_sub_f32 v40, v0, v1 / v_mov_b32 v0, v40 / v_mov_b32 v40, v2",
    ),
    "return_address": (DIFFERS, "gfx900", SUBTRACT, "v_sub_f32 v0, v0, v1 / s_mov_b32 s30, 0"),
    "mode_left_changed": (DIFFERS, "gfx1010", SUBTRACT, "v_sub_f32 v0, v0, v1 / s_denorm_mode 12"),
    "unknown_instruction": (
        NOT_CHECKED,
        "gfx900",
        SUBTRACT,
        "v_qsad_pk_u16_u8 v[0:1], v[2:3], v1, v[4:5]",
    ),
    "unknown_modifier": (NOT_CHECKED, "gfx900", SUBTRACT, "v_sub_f32 v0, v0, v1 twice:1"),
    "missing_operand": (NOT_CHECKED, "gfx900", SUBTRACT, "v_sub_f32 v0, v0"),
    "branch_to_nowhere": (NOT_CHECKED, "gfx900", SUBTRACT, "s_cbranch_execz .LBB0_1"),
    "unknown_processor": (NOT_CHECKED, "gfx1250", SUBTRACT, "v_sub_f32 v0, v0, v1"),
    "dual_reads_first": (
        AGREES,
        "gfx1100",
        SUBTRACT,
        "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0 / v_sub_f32 v0, v1, v0",
    ),
    "mad_with_denormals": (DIFFERS, "gfx900", MULADD.format(""), "v_mad_f32 v0, v0, v1, v2"),
    "mad_while_flushing": (
        AGREES,
        "gfx900",
        MULADD.format(FLUSHING),
        "v_mad_f32 v0, v0, v1, v2",
    ),
    "max_flushes": (AGREES, "gfx900", CANONICALIZE, "v_max_f32 v0, v0, v0"),
    "max_does_not_flush_yet": (DIFFERS, "fiji", CANONICALIZE, "v_max_f32 v0, v0, v0"),
    "pack": (AGREES, "gfx900", PAIR.format(""), "v_pack_b32_f16 v0, v0, v1"),
    "pack_flushes": (DIFFERS, "gfx900", PAIR.format(FLUSHING_ALL), "v_pack_b32_f16 v0, v0, v1"),
    "sdwa": (AGREES, "fiji", HIGH_HALF, "v_cvt_f32_f16_sdwa v0, v0 src0_sel:WORD_1"),
    "sdwa_of_the_low_half": (
        DIFFERS,
        "fiji",
        HIGH_HALF,
        "v_cvt_f32_f16_sdwa v0, v0 src0_sel:WORD_0",
    ),
    "register_half": (AGREES, "gfx1100", HIGH_HALF, "v_cvt_f32_f16_e32 v0, v0.h"),
    "op_sel": (
        AGREES,
        "gfx906",
        HIGH_HALF,
        "v_fma_mix_f32 v0, v0, 1.0, neg(0) op_sel:[1,0,0] op_sel_hi:[1,0,0]",
    ),
    "high_half_kept": (AGREES, "gfx1010", WITH_HIGH_HALF, "v_add_f16 v0, v1, v1"),
    "high_half_zeroed": (DIFFERS, "gfx900", WITH_HIGH_HALF, "v_add_f16 v0, v1, v1"),
    "high_bits_of_an_argument": (DIFFERS, "gfx900", BYTE.format(""), ""),
    "poison_need_not_be_extended": (AGREES, "gfx900", SIGNED_SUM.format("nsw"), UNEXTENDED_SUM),
    "signext_result": (DIFFERS, "gfx900", SIGNED_SUM.format(""), UNEXTENDED_SUM),
    "exports_have_no_vm_flag": (AGREES, "gfx1100", TWO_EXPORTS, EXPORTS),
    "vm_flag_lost": (DIFFERS, "gfx1030", TWO_EXPORTS, EXPORTS),
    "zeroext_argument": (AGREES, "gfx900", BYTE.format("zeroext"), ""),
    "loads_finish_in_order": (AGREES, "gfx900", TWO_LOADS, LOADS.format(4, 1)),
    "wait_too_short": (DIFFERS, "gfx900", TWO_LOADS, LOADS.format(4, 2)),
    "wrong_offset": (DIFFERS, "gfx900", TWO_LOADS, LOADS.format(8, 1)),
    "flat": (
        AGREES,
        "fiji",
        FLAT_LOAD,
        "flat_load_dword v0, v[0:1] / s_waitcnt vmcnt(0) lgkmcnt(0)",
    ),
    "flat_may_be_lds": (
        DIFFERS,
        "fiji",
        FLAT_LOAD,
        "flat_load_dword v0, v[0:1] / s_waitcnt vmcnt(0)",
    ),
    "negative_buffer_base": (AGREES, "tahiti", LOAD_BEFORE, BELOW_BASE),
    "other_half_still_loading": (AGREES, "gfx1100", HALF_LOAD, TWO_HALVES.format("l")),
    "own_half_still_loading": (DIFFERS, "gfx1100", HALF_LOAD, TWO_HALVES.format("h")),
    "stores_to_poison": (
        AGREES,
        "gfx900",
        KEPT_ALIVE,
        STORES.format("v0", "s_waitcnt vmcnt(0)", "v1"),
    ),
    "stores_swapped": (
        DIFFERS,
        "gfx900",
        KEPT_ALIVE,
        STORES.format("v1", "s_waitcnt vmcnt(0)", "v0"),
    ),
    "either_address": (NOT_CHECKED, "gfx900", AT_A_PRODUCT, LOAD_AT_A_PRODUCT.format("2.0")),
    "neither_address": (DIFFERS, "gfx900", AT_A_PRODUCT, LOAD_AT_A_PRODUCT.format("4.0")),
    "stores_unordered": (DIFFERS, "gfx900", KEPT_ALIVE, STORES.format("v0", "s_nop 0", "v1")),
    "store_missing": (DIFFERS, "gfx900", KEPT_ALIVE, "global_store_dword v[0:1], v0, off"),
    "loads_from_poison": (AGREES, "gfx900", FROM_NOWHERE, WILD_LOADS.format("v2, v3")),
    "loads_from_poison_swapped": (DIFFERS, "gfx900", FROM_NOWHERE, WILD_LOADS.format("v3, v2")),
    "byte_store": (AGREES, "gfx900", STORE_BYTE, "global_store_byte v[0:1], v2, off / s_waitcnt 0"),
    "store_outlives_the_call": (DIFFERS, "gfx900", STORE_BYTE, "global_store_byte v[0:1], v2, off"),
    "store_has_its_own_counter": (
        AGREES,
        "gfx1030",
        STORE_BYTE,
        "global_store_byte v[0:1], v2, off",
    ),
    "store_too_wide": (
        DIFFERS,
        "gfx900",
        STORE_BYTE,
        "global_store_short v[0:1], v2, off / s_waitcnt 0",
    ),
    "asm_operand": (AGREES, "gfx900", OBSERVED, USE.format("v1")),
    "wrong_asm_operand": (DIFFERS, "gfx900", OBSERVED, USE.format("v0")),
    "asm_missing": (DIFFERS, "gfx900", OBSERVED, ""),
}


@pytest.mark.parametrize(("verdict", "cpu", "ir", "body"), CASES.values(), ids=CASES)
def test_verdict(verdict, cpu, ir, body):
    judgement = runs_as(ir, f"{ENTER}\n{body}\n{LEAVE}", f"-mcpu={cpu}")
    assert judgement.verdict.value == verdict, judgement.detail


def test_a_function_must_wait_for_its_arguments():
    judgement = runs_as(SUBTRACT, f"v_sub_f32 v0, v0, v1 / {LEAVE}")
    assert judgement.detail.startswith(
        "'v_sub_f32 v0, v0, v1' reads v0 before a wait for the caller's loads"
    )


def test_scalar_loads_finish_in_any_order():
    kernel = """define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a) {
      store i32 %a, ptr addrspace(1) %p
      ret void }"""
    body = """s_load_dword s2, s[4:5], 0x2c / s_load_dwordx2 s[0:1], s[4:5], 0x24
      s_waitcnt lgkmcnt({}) / v_mov_b32 v1, s2 / v_mov_b32 v0, 0 / s_waitcnt lgkmcnt(0)
      global_store_dword v0, v1, s[0:1] / s_endpgm"""
    assert runs_as(kernel, body.format(0)).verdict.value == AGREES
    assert "reads s2 before a wait" in runs_as(kernel, body.format(1)).detail


@pytest.mark.parametrize(
    ("cpu", "instruction", "fault"),
    [
        ("gfx900", "v_add_lshl_u32 v2, s4, s5, 2", "constant bus"),
        ("gfx900", "v_add_lshl_u32 v2, s4, s4, 2", ""),
        ("gfx900", "v_add_lshl_u32 v2, 0x1234, v0, 2", "has a literal"),
        ("gfx900", "v_mad_u64_u32 v[2:3], s[4:5], 0x1234, v0, 0", "has a literal"),
        ("gfx900", "v_mad_u64_u32 v[2:3], s[4:5], s6, v0, 0", ""),
        ("gfx900", "v_mul_lo_u32 v2, v0, 0x1234", "has a literal"),
        ("gfx1010", "v_mul_lo_u32 v2, v0, 0x1234", ""),
        ("gfx900", "v_add_co_u32 v2, vcc, 0x1234, v0", ""),
        ("gfx900", "v_madak_f32 v2, v0, v1, 0x41200000", ""),
    ],
)
def test_the_sources_must_fit_the_encoding(cpu, instruction, fault):
    body = f"{ENTER} / {instruction} / v_sub_f32 v0, v0, v1 / {LEAVE}"
    judgement = runs_as(SUBTRACT, body, f"-mcpu={cpu}")
    assert judgement.verdict.value == (DIFFERS if fault else AGREES), judgement.detail
    assert fault in judgement.detail


@pytest.mark.parametrize(
    ("instruction", "verdict"),
    [("v_add_lshl_u32 v2, s4, v0, 2", AGREES), ("v_add_co_u32_e64 v2, s[4:5], v0, v1", DIFFERS)],
)
def test_only_a_scalar_that_is_written_needs_wait_states(instruction, verdict):
    body = f"{ENTER} / {instruction} / v_readlane_b32 s6, v0, s4 / v_sub_f32 v0, v0, v1 / {LEAVE}"
    judgement = runs_as(SUBTRACT, body)
    assert judgement.verdict.value == verdict, judgement.detail
