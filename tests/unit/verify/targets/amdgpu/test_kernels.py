"""What clang makes of kernels in OpenCL and HIP, and one wrong edit at a time to LLVM's code."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, environments, judge

from harness.verify.interpreter import control
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Reason, Trials

SOURCES = Path(__file__).with_name("kernels")
LANGUAGES = {
    "arrays.cl": "-x cl -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu={}",
    "groups.hip": "-x hip --cuda-device-only --offload-arch={} -nogpuinc",
}
TRIALS = Trials(128)


@cache
def assembled(llvm, ir, options):
    run = subprocess.run([llvm / "llc", *options.split()], input=ir, capture_output=True, text=True)
    assert not run.returncode, run.stderr
    return environments(ir, options), run.stdout


@cache
def compiled(llvm, file, cpu):
    words = [*LANGUAGES[file].format(cpu).split(), "-nogpulib", "-O2", "-S", "-emit-llvm", "-o-"]
    ir = subprocess.check_output([llvm / "clang", *words, SOURCES / file], text=True)
    return assembled(llvm, ir, f"-mtriple=amdgcn-amd-amdhsa -mcpu={cpu}")


@pytest.mark.parametrize("cpu", ["gfx900", "gfx1030", "gfx1200"])
@pytest.mark.parametrize("file", LANGUAGES)
def test_all_agree(llvm, file, cpu):
    sources, assembly = compiled(llvm, file, cpu)
    found = {name: judge(source, Listing(assembly), TRIALS) for name, source in sources.items()}
    assert {name: each.detail for name, each in found.items() if each.verdict.value != AGREES} == {}
    assert len(found) >= 10


# The kernel, the processor, what is replaced in all of the output and by what, and the report.
EDITS = {
    "body": (
        "blur_volume",
        "gfx900",
        r"v_mul_f32_e32 (v\d+), 0.5",
        r"v_mul_f32_e32 \1, 2.0",
        "value",
    ),
    "id_in_z": ("blur_volume", "gfx900", "workitem_id 2", "workitem_id 1", "differs"),
    "table": ("count_ones", "gfx900", r"\\003\\004", r"\\003\\005", "wrong value in byte 15"),
    "table_gone": ("count_ones", "gfx900", r"\nONES:", r"\nOTHER:", "@ONES is not in the output"),
    "not_exported": ("count_ones", "gfx900", r"\.globl\tcount_ones", "", "not exported"),
    "argument_size": (
        "hand_over",
        "gfx900",
        r"size: +4\n",
        r"size: 8\n",
        "gives argument 3 8 bytes",
    ),
    "argument_kind": ("reverse_group", "gfx900", "dynamic_shared_pointer", "by_value", "calls arg"),
    "hidden_moved": (
        "hand_over",
        "gfx900",
        r"offset: +36\n",
        r"offset: 40\n",
        "hidden_group_size_x",
    ),
    "hidden_gone": (
        "hand_over",
        "gfx900",
        "hidden_group_size_x",
        "hidden_none",
        "does not ask for",
    ),
    "group_limit": ("prefix_sums", "gfx900", "workgroup_size: 128", "workgroup_size: 512", "512"),
    "lds_in_note": (
        "prefix_sums",
        "gfx900",
        "fixed_size: 1024",
        "fixed_size: 512",
        "descriptor 1024",
    ),
    "lds_too_small": (
        "prefix_sums",
        "gfx900",
        r"(fixed_size:?) 1024",
        r"\1 512",
        "512 bytes of LDS",
    ),
    "dynamic_lds": ("dynamic_pairs", "gfx900", r"(ds_read_b32 .*)", r"\1 offset:4", "value"),
    "unsignalled": ("prefix_sums", "gfx1200", "s_barrier_signal -1", "", "has not signalled"),
    "stale_cache": ("take_over", "gfx1030", "buffer_gl1_inv", "", "needs a 'buffer_gl1_inv'"),
    "inner_cache_first": (
        "take_over",
        "gfx1030",
        r"(buffer_gl1_inv)(\s+)(buffer_gl0_inv)",
        r"\3\2\1",
        "needs a 'buffer_gl0_inv'",
    ),
    "store_unfinished": ("hand_over", "gfx1030", "s_waitcnt_vscnt null, 0x0", "", "before a wait"),
    "scope": ("take_over", "gfx1200", "SCOPE_DEV", "SCOPE_SE", "needs 'scope:SCOPE_DEV'"),
    "retry_for_some_lanes": (
        "clear_both",
        "gfx1030",
        r"s_andn2_b32 exec_lo.*\s+s_cbranch_execnz",
        "s_cbranch_vccz",
        "differs",
    ),
    "scalar_cache": (
        "tell_all",
        "gfx1030",
        r"global_load_dword (v\d+), v\d+, (s\[0:1\])\n",
        r"s_load_dword s0, \2, 0x0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 \1, s0\n",
        "wrong value",
    ),
    "atomic_twice": (
        "group_maximum",
        "gfx900",
        r"(global_atomic_smax.*\n)",
        r"\1\1",
        "writes once more",
    ),
    "callees_stack": (
        "ends_in_a_call",
        "gfx900",
        r"(private_segment_fixed_size:?) .*",
        r"\1 0",
        "outside the stack",
    ),
    "stack_off": (
        "ends_in_a_call",
        "gfx1200",
        r"(enable_private_segment) .*",
        r"\1 0",
        "outside the stack",
    ),
    "registers_given_back": (
        "tell_all",
        "gfx1200",
        r"(global_store)",
        r"s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n\1",
        "differs",
    ),
    "accumulators": ("weigh", "gfx942", r"(accum_offset) .*", r"\1 1", "asked for only"),
    "entry_misaligned": ("weigh", "gfx900", r"p2align\t8", "p2align 2", "256 bytes"),
    "kernel_hidden": ("weigh", "gfx900", r"\.protected", ".hidden", "is hidden"),
    "too_much_lds": ("weigh", "gfx900", r"(group_segment_fixed_size:?) 0", r"\1 70000", "can have"),
    "no_register_count": ("weigh", "gfx900", r" +\.sgpr_count.*\n", "", "no .sgpr_count"),
    "whole_groups_only": (
        "hand_over",
        "gfx900",
        r"( +)(\.vgpr_count)",
        r"\1.uniform_work_group_size: 1\n\1\2",
        "partial groups",
    ),
    "lds_argument": ("reverse_group", "gfx900", r"(pointee_align:) .*", r"\1 1", "aligns the LDS"),
    "table_cut": ("count_ones", "gfx900", r"(\.size\tONES,) .*", r"\1 4", "has 4 bytes"),
    "table_not_loaded": (
        "count_ones",
        "gfx900",
        r"\nONES:",
        r'\n.section .notes,""\nONES:',
        "not loaded",
    ),
    "table_of_zeros": ("count_ones", "gfx900", r"\nONES:", r"\n.bss\nONES:", "only zeros"),
    "retry": ("mark_bytes", "gfx900", r"s_cbranch_execnz .*", "", "differs"),
}


@pytest.mark.parametrize(("name", "cpu", "right", "wrong", "report"), EDITS.values(), ids=EDITS)
def test_edit_is_caught(llvm, name, cpu, right, wrong, report):
    file = next(file for file in LANGUAGES if f" {name}(" in (SOURCES / file).read_text())
    sources, assembly = compiled(llvm, file, cpu)
    edited, count = re.subn(right, wrong, assembly)
    found = judge(sources[name], Listing(edited), TRIALS)
    assert count and found.verdict.value == DIFFERS, found.detail
    assert report in f"differs {found.detail}"


GFX900 = "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900"
TWO_TABLES = """@left = internal addrspace(3) global [64 x i32] poison, align 4
@right = internal addrspace(3) global [64 x i32] poison, align 4
define amdgpu_kernel void @f(i32 %a, i32 %b) "amdgpu-flat-work-group-size"="1,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %l = getelementptr i32, ptr addrspace(3) @left, i32 %id
  %r = getelementptr i32, ptr addrspace(3) @right, i32 %id
  store volatile i32 %a, ptr addrspace(3) %l
  store volatile i32 %b, ptr addrspace(3) %r
  ret void }"""


@pytest.mark.parametrize(
    ("left", "right", "verdict"),
    [(256, 0, AGREES), (300, 12, AGREES), (0, 128, DIFFERS), (0, 258, DIFFERS), (0, 900, DIFFERS)],
)
def test_lds_variables_may_lie_anywhere_apart(llvm, left, right, verdict):
    sources, assembly = assembled(llvm, TWO_TABLES, GFX900)
    offsets = iter([left, right])
    moved = re.sub(
        r"(ds_write_b32 \w+, \w+).*", lambda m: f"{m[1]} offset:{next(offsets)}", assembly
    )
    roomy = re.sub(r"(group_segment_fixed_size:?) 512", r"\1 1024", moved)
    assert judge(sources["f"], Listing(roomy), TRIALS).verdict.value == verdict


def exchange(between):
    return f"""@cells = internal addrspace(3) global [128 x i32] poison, align 4
    define amdgpu_kernel void @f(ptr addrspace(1) %out)
        "amdgpu-flat-work-group-size"="128,128" !reqd_work_group_size !0 {{
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %mine = getelementptr i32, ptr addrspace(3) @cells, i32 %id
      store i32 %id, ptr addrspace(3) %mine
      {between}
      %other = xor i32 %id, 64
      %theirs = getelementptr i32, ptr addrspace(3) @cells, i32 %other
      %got = load i32, ptr addrspace(3) %theirs
      call void @llvm.amdgcn.s.barrier()
      %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
      store i32 %got, ptr addrspace(1) %at
      ret void }}
    !0 = !{{i32 128, i32 1, i32 1}}"""


@pytest.mark.parametrize(
    ("between", "verdict"), [("", AGREES), ("call void @llvm.amdgcn.s.barrier()", DIFFERS)]
)
def test_a_load_may_pass_a_store_only_if_the_two_race(llvm, between, verdict):
    sources, assembly = assembled(llvm, exchange(between), GFX900)
    code = """s_load_dwordx2 s[0:1], s[8:9], 0x0 / v_lshlrev_b32 v1, 2, v0 / v_xor_b32 v2, 0x100, v1
        ds_read_b32 v2, v2 / ds_write_b32 v1, v0 / s_waitcnt lgkmcnt(0) / s_barrier / s_barrier
        global_store_dword v1, v2, s[0:1] / s_endpgm""".replace(" / ", "\n")
    swapped = re.sub(r"(?s)\nf:.*s_endpgm", f"\nf:\n{code}", assembly)
    assert judge(sources["f"], Listing(swapped), TRIALS).verdict.value == verdict


def test_lds_that_no_kernel_provides_is_not_checked(llvm):
    ir = TWO_TABLES.replace("amdgpu_kernel", "")
    sources, assembly = assembled(llvm, ir, GFX900)
    found = judge(sources["f"], Listing(assembly), TRIALS)
    assert (found.verdict.value, found.reason) == (NOT_CHECKED, Reason.NO_EVIDENCE)


def test_the_output_names_its_processor(llvm):
    ir = "define i32 @f(i32 %a, i32 %b) { %r = add i32 %a, %b\n ret i32 %r }"
    listing = Listing(assembled(llvm, ir, GFX900)[1])
    unnamed, other = (
        environments(ir, f"-mtriple=amdgcn-amd-amdhsa {o}") for o in ("", "-mcpu=fiji")
    )
    assert judge(unnamed["f"], listing, TRIALS).verdict.value == AGREES
    assert judge(other["f"], listing, TRIALS).reason is Reason.UNEXPLAINED


CALLS = """declare hidden void @g()
define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 5, ptr addrspace(5) %slot
  call void @g()
  %v = load volatile i32, ptr addrspace(5) %slot
  store i32 %v, ptr addrspace(1) %p
  ret void }"""
FLAT_STACK = """define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 %a, ptr %flat
  ret void }"""
SAMPLE = """define amdgpu_ps float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s) {
  %twice = fadd float %s, %s
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %twice, <8 x i32> %image,
                                               <4 x i32> %sampler, i1 false, i32 0, i32 1)
  ret float %r }"""
TWO_VOLATILE_TEXELS = """define amdgpu_ps float @f(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %a = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image,
                                             i32 0, i32 -2147483648)
  %b = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %y, <8 x i32> %image,
                                             i32 0, i32 -2147483648)
  %r = fsub float %a, %b
  ret float %r }"""
STORE = """define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  store {} i32 1, ptr addrspace(1) %p
  ret void }"""
PLAIN = "-mtriple=amdgcn -mcpu="
SCALAR_LOAD = """
define float @f(<4 x i32> inreg %buffer) {
  %data = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 20, i32 1)
  ret float %data
}
"""
OBLIGATIONS = {
    "stack_of_the_callee": (CALLS, GFX900, r"s_movk_i32 s32, \w+", "s_mov_b32 s32, 0", "value"),
    "ids_of_the_callee": (CALLS, GFX900, r"v_or3_b32 v31.*", "", "its workitem-id-x"),
    "flat_scratch": (FLAT_STACK, GFX900, r"s_add_u32 flat_scratch_lo.*", "", "flat_scratch"),
    "flat_scratch_of_gfx8": (
        FLAT_STACK,
        GFX900.replace("gfx900", "fiji"),
        r", 8\n",
        ", 7\n",
        "flat_scratch",
    ),
    "helper_lanes": (SAMPLE, PLAIN + "gfx900", r"s_wqm_b64.*", "", "the helper lanes"),
    "cache_policy": (SAMPLE, PLAIN + "gfx900", " glc", "", "lacks the 'glc'"),
    "scalar_cache_policy": (SCALAR_LOAD, PLAIN + "gfx942", " glc", "", "lacks the 'sc0'"),
    "volatile_texels": (
        TWO_VOLATILE_TEXELS,
        PLAIN + "gfx900",
        r"(?s)(image_load [^\n]*)(.*)(image_load [^\n]*)",
        r"\3\2\1",
        "in place of",
    ),
    "volatile_bits": (
        STORE.replace("{}", "volatile"),
        PLAIN + "gfx1100",
        " dlc",
        "",
        "needs 'dlc'",
    ),
    "descriptor_size": (
        STORE.replace("{}", ""),
        PLAIN + "tahiti",
        r"s_mov_b32 s\d+, -1",
        "",
        "size",
    ),
}


@pytest.mark.parametrize(
    ("ir", "options", "right", "wrong", "report"), OBLIGATIONS.values(), ids=OBLIGATIONS
)
def test_obligation(llvm, ir, options, right, wrong, report):
    sources, assembly = assembled(llvm, ir, options)
    before = judge(sources["f"], Listing(assembly), TRIALS)
    assert before.verdict.value == AGREES, before.detail
    after = judge(sources["f"], Listing(re.sub(right, wrong, assembly)), TRIALS)
    assert after.verdict.value == DIFFERS and report in after.detail, after.detail


LONG_LOOP = """
define amdgpu_kernel void @f(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="64,64" {
entry:
  br label %turn
turn:
  %n = phi i32 [ 0, %entry ], [ %next, %turn ]
  call void @llvm.amdgcn.s.barrier()
  %next = add i32 %n, 1
  %again = icmp ne i32 %next, 400
  br i1 %again, label %turn, label %done
done:
  store i32 %n, ptr addrspace(1) %out
  ret void
}
"""


@pytest.mark.parametrize(
    ("is_patient", "work", "verdict"),
    [(True, 10_000_000, AGREES), (True, 100_000, NOT_CHECKED), (False, 10_000_000, NOT_CHECKED)],
)
def test_patience_with_a_long_loop_counts_the_lanes(llvm, monkeypatch, is_patient, work, verdict):
    monkeypatch.setattr(control, "MAX_STEPS", 1000)
    monkeypatch.setattr(control, "_MAX_PATIENT_WORK", work)
    sources, assembly = assembled(llvm, LONG_LOOP, GFX900)
    found = judge(sources["f"], Listing(assembly), Trials(128, is_patient=is_patient))
    assert found.verdict.value == verdict


MEDIAN_OF_ZEROS = """
define float @f(i1 %c) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %denormal = select i1 %c, float 0x36A0000000000000, float 0x36B0000000000000
  %median = call float @llvm.amdgcn.fmed3.f32(float -0.0, float -1.0, float %denormal)
  ret float %median
}
"""


@pytest.mark.parametrize(("cpu", "verdict"), [("tonga", AGREES), ("gfx900", DIFFERS)])
def test_a_median_ignores_the_denormal_mode_only_before_gfx9(llvm, cpu, verdict):
    sources, assembly = assembled(llvm, MEDIAN_OF_ZEROS, PLAIN + cpu)
    assert judge(sources["f"], Listing(assembly), TRIALS).verdict.value == AGREES
    unflushed, count = re.subn(r"v_med3_f32 v0,.*", "v_mov_b32_e32 v0, 0x80000000", assembly)
    assert count == 1
    assert judge(sources["f"], Listing(unflushed), TRIALS).verdict.value == verdict


@pytest.mark.parametrize(("space", "verdict"), [(7, NOT_CHECKED), (8, AGREES), (9, AGREES)])
def test_only_a_fat_pointer_hides_where_the_arguments_lie(llvm, space, verdict):
    kernel = f"""
define amdgpu_kernel void @f(i32 %x, ptr addrspace({space}) %buffer, ptr addrspace(1) %out) {{
  store i32 %x, ptr addrspace(1) %out
  ret void
}}"""
    sources, assembly = assembled(llvm, kernel, GFX900)
    assert judge(sources["f"], Listing(assembly), TRIALS).verdict.value == verdict


TWO_READINGS = """
define amdgpu_kernel void @f(ptr addrspace(1) %out) {{
  %first = call i32 asm sideeffect "; clock $0", "={bank}"()
  %second = call i32 asm sideeffect "; clock $0", "={bank}"()
  store i32 {stored}, ptr addrspace(1) %out
  ret void
}}"""


@pytest.mark.parametrize("bank", "sv")
@pytest.mark.parametrize(("stored", "verdict"), [("%first", AGREES), ("%second", DIFFERS)])
def test_asm_with_side_effects_gives_a_new_value_each_time(llvm, bank, stored, verdict):
    sources, _ = assembled(llvm, TWO_READINGS.format(bank=bank, stored="%first"), GFX900)
    _, assembly = assembled(llvm, TWO_READINGS.format(bank=bank, stored=stored), GFX900)
    assert judge(sources["f"], Listing(assembly), TRIALS).verdict.value == verdict
