"""Functions that nobody would write, but that neighbours of real ones turn out to be."""

from pathlib import Path

import pytest
from unsound_rules import LLC
from verifying import AGREES, DIFFERS, NOT_CHECKED, refines, runs_as, side

from harness.verify.targets.ir import case


def test_a_signalling_nan_with_undef_bits_may_pass_through_conversions():
    def function(body):
        return f"define half @f(half %x) {{\n{body}\n}}"

    there_and_back = function(
        "%w = fpext half %x to float\n%r = fptrunc float %w to half\nret half %r"
    )
    assert refines(there_and_back, function("ret half %x")).verdict.value == AGREES


@pytest.mark.parametrize(("channel", "verdict"), [("x", AGREES), ("y", DIFFERS)])
def test_only_a_uniform_primitive_is_interpolated(channel, verdict):
    ir = """define float @f(float %i, i32 %m) {
      %r = call float @llvm.amdgcn.interp.p1(float %i, i32 0, i32 0, i32 %m)
      ret float %r }"""
    code = "s_waitcnt 0 / v_readfirstlane_b32 s4, v1 / s_mov_b32 m0, s4"
    code += f" / v_interp_p1_f32_e32 v0, v0, attr0.{channel} / s_setpc_b64 s[30:31]"
    assert runs_as(ir, code, "-mcpu=fiji").verdict.value == verdict


@pytest.mark.parametrize(("later", "verdict"), [(7, AGREES), (6, DIFFERS)])
def test_no_more_than_seven_stores_can_hold_their_data(later, verdict):
    stores = "store i32 %a, ptr addrspace(1) %p\n" * (1 + later)
    store = " / buffer_store_dword {}, v[0:1], s[4:7], 0 addr64"
    code = "s_waitcnt 0 / s_mov_b64 s[4:5], 0 / s_mov_b32 s6, 0 / s_mov_b32 s7, 0xf000"
    code += " / v_mov_b32 v3, v2" + store.format("v3") + store.format("v2") * later
    code += " / v_mov_b32 v3, 0 / s_waitcnt 0 / s_setpc_b64 s[30:31]"
    ir = f"define void @f(ptr addrspace(1) %p, i32 %a) {{\n{stores}ret void }}"
    assert runs_as(ir, code, "-mcpu=tahiti").verdict.value == verdict


@pytest.mark.parametrize(("amount", "verdict"), [(10, AGREES), (9, DIFFERS)])
def test_undef_bits_in_a_stored_value_of_no_whole_bytes(amount, verdict):
    def function(operation):
        body = f"%y = {operation}\nstore i17 %y, ptr %p\nret void"
        return f"define void @f(i17 %x, ptr %p) {{\n{body} }}"

    judged = refines(function("mul i17 %x, 1024"), function(f"shl i17 %x, {amount}"))
    assert judged.verdict.value == verdict


@pytest.mark.parametrize(("flag", "verdict"), [("", AGREES), ("nsz", DIFFERS)])
def test_an_attribute_does_not_make_a_new_select_inexact(flag, verdict):
    header = 'define float @f(i32 %x, i32 %y, i1 %c) "no-signed-zeros-fp-math"="true" {\n'
    before = "%s = select i1 %c, i32 %x, i32 %y\n%r = bitcast i32 %s to float\nret float %r }"
    after = "%a = bitcast i32 %x to float\n%b = bitcast i32 %y to float\n"
    after += f"%r = select {flag} i1 %c, float %a, float %b\nret float %r }}"
    assert refines(header + before, header + after).verdict.value == verdict


def test_a_divergent_scalar_operand_of_inline_asm_is_no_miscompile(harness):
    call = '%r = call i32 asm "; $0 of $1", "=v,s"(i32 %a)'
    Path("t.ll").write_text(f"{LLC}define i32 @f(i32 %a) {{\n{call}\nret i32 %r }}")
    assert harness("verify", "t.ll").returncode == 0


@pytest.mark.parametrize(("factor", "verdict"), [("2.0", AGREES), ("1.0", DIFFERS)])
def test_a_loose_sum_that_is_added_to_itself_counts_twice(factor, verdict):
    header = "define float @f(float %a, float %b) {\n%s = fadd reassoc float %a, %b\n"
    before = "%r = fadd reassoc float %s, %s\nret float %r }"
    after = f"%r = fmul float %s, {factor}\nret float %r }}"
    assert refines(header + before, header + after).verdict.value == verdict


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("i32 @llvm.amdgcn.update.dpp(i32 0, i32 %a, i32 999, i32 15, i32 15, i1 0)", "DPP"),
        ("void @llvm.amdgcn.exp(i32 64, i32 1, i32 %a, i32 0, i32 0, i32 0, i1 1, i1 1)", "target"),
    ],
)
def test_an_operand_that_no_instruction_can_hold_is_not_checked(call, reason):
    function = f"define void @f(i32 %a) {{\ncall {call}\nret void }}"
    judged = runs_as(function, "s_waitcnt 0 / s_setpc_b64 s[30:31]")
    assert judged.verdict.value == NOT_CHECKED and reason in judged.detail


@pytest.mark.parametrize(("lanes", "verdict"), [(64, AGREES), (32, DIFFERS)])
def test_a_function_keeps_the_features_of_the_command_line(lanes, verdict):
    ir = """define i32 @f() "target-features"="+xnack" {
      %r = call i32 @llvm.amdgcn.wavefrontsize()
      ret i32 %r }"""
    code = f"s_waitcnt 0 / v_mov_b32 v0, {lanes} / s_setpc_b64 s[30:31]"
    assert runs_as(ir, code, "-mcpu=gfx1010 -mattr=+wavefrontsize64").verdict.value == verdict


@pytest.mark.parametrize(("mode", "verdict"), [("wqm", NOT_CHECKED), ("not", DIFFERS)])
def test_what_helper_lanes_may_have_changed_is_no_miscompile(mode, verdict):
    ir = """define amdgpu_ps i32 @f(i32 %a) {
      %r = call i32 @llvm.amdgcn.readfirstlane(i32 %a)
      ret i32 %r }"""
    code = f"s_mov_b64 s[2:3], exec / s_{mode}_b64 exec, exec / s_nop 4"
    code += " / v_readfirstlane_b32 s0, v0 / s_mov_b64 exec, s[2:3]"
    assert runs_as(ir, code).verdict.value == verdict


def test_a_fault_of_the_judge_is_no_verdict(monkeypatch):
    monkeypatch.setattr(case, "interpret", lambda state: {}["missing"])
    with pytest.raises(KeyError):
        refines(*["define void @f() { ret void }"] * 2)


@pytest.mark.parametrize(
    ("directive", "verdict"),
    [
        (".word 1", NOT_CHECKED),
        (".fill 1, 4, 0", NOT_CHECKED),
        (".if 0", NOT_CHECKED),
        (".loc 1 2", AGREES),
    ],
)
def test_a_directive_that_makes_code_is_not_passed_over(directive, verdict):
    code = f"s_waitcnt 0 / {directive} / s_setpc_b64 s[30:31]"
    assert runs_as("define void @f() { ret void }", code).verdict.value == verdict


@pytest.mark.parametrize("mask, verdict", [(0xFF07, AGREES), (0xFF0F, DIFFERS)])
def test_several_rows_together_allow_many_undef_bits(mask, verdict):
    """The sum splits the source's value into two rows."""
    case = f"""define i32 @f() {{ «%one = and i8 undef, 1; %sum = add i8 %one, 0
        %few = zext i8 %sum to i32; %many = and i32 undef, 65286
        %r = or i32 %few, %many|%r = and i32 undef, {mask}»; ret i32 %r }}"""
    assert refines(side(case, 1), side(case, 2)).verdict.value == verdict
