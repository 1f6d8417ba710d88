"""Right code for a whole wave, and the one change to it that each test expects to be noticed."""

import pytest
from verifying import AGREES, DIFFERS, runs_as

ENTER, LEAVE = "s_waitcnt 0", "s_waitcnt 0 / s_setpc_b64 s[30:31]"
DESCRIPTOR = """s_endpgm / .Lfunc_end0: / .amdhsa_kernel f
    .amdhsa_user_sgpr_kernarg_segment_ptr 1 / .amdhsa_group_segment_fixed_size 512
    .amdhsa_float_denorm_mode_32 3 / .amdhsa_system_sgpr_workgroup_id_y 1
    .amdhsa_next_free_vgpr 8 / .amdhsa_next_free_sgpr 16 / .end_amdhsa_kernel"""


def function(ir, body, options="-mcpu=gfx900"):
    return ir, f"{ENTER} / {body} / {LEAVE}", options


def kernel(ir, body):
    start = "s_load_dwordx2 s[4:5], s[0:1], 0x0 / s_waitcnt lgkmcnt(0)"
    return ir, f"{start} / {body} / {DESCRIPTOR}", "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900"


def shader(ir, body):
    return ir, f"{body} / s_waitcnt vmcnt(0)", "-mcpu=gfx900"


SUM = function(
    "define i32 @f(i32 %a, i32 %b) { %r = add i32 %a, %b\n ret i32 %r }", "v_add_u32_e32 v0, v0, v1"
)
GUARDED = function(
    """define i32 @f(ptr addrspace(1) %p, i32 %n) {
      %c = icmp ult i32 %n, 100
      br i1 %c, label %then, label %join
    then:
      store i32 %n, ptr addrspace(1) %p
      br label %join
    join:
      ret i32 %n }""",
    """v_cmp_gt_u32 vcc, 0x64, v2 / s_and_saveexec_b64 s[4:5], vcc / s_cbranch_execz .L1
    global_store_dword v[0:1], v2, off / .L1: / s_or_b64 exec, exec, s[4:5] / v_mov_b32 v0, v2""",
)
COUNT_BITS = function(
    """define i32 @f(i32 %a) {
      br label %loop
    loop:
      %x = phi i32 [%a, %0], [%half, %loop]
      %n = phi i32 [0, %0], [%more, %loop]
      %half = lshr i32 %x, 1
      %more = add i32 %n, 1
      %done = icmp eq i32 %half, 0
      br i1 %done, label %end, label %loop
    end:
      ret i32 %more }""",
    """s_mov_b64 s[4:5], exec / s_mov_b32 s6, 0 / .L1: / v_lshrrev_b32 v0, 1, v0
    s_add_i32 s6, s6, 1 / v_mov_b32 v1, s6 / v_cmp_ne_u32 vcc, 0, v0 / s_and_b64 exec, exec, vcc
    s_cbranch_execnz .L1 / s_mov_b64 exec, s[4:5] / v_mov_b32 v0, v1""",
)
NEIGHBOUR = function(
    """define i32 @f(i32 %a, i32 %b) {
      %r = call i32 @llvm.amdgcn.update.dpp(i32 %a, i32 %b, i32 257, i32 15, i32 15, i1 false)
      ret i32 %r }""",
    "v_mov_b32 v2, v1 / s_nop 1 / v_mov_b32_dpp v0, v2 row_shl:1 row_mask:0xf bank_mask:0xf",
)
BALLOT = function(
    """define i64 @f(i32 %a) {
      %c = icmp slt i32 %a, 0
      %r = call i64 @llvm.amdgcn.ballot(i1 %c)
      ret i64 %r }""",
    "v_cmp_gt_i32 vcc, 0, v0 / v_mov_b32 v0, vcc_lo / v_mov_b32 v1, vcc_hi",
)
SPILL = function(
    SUM[0],
    """buffer_store_dword v1, off, s[0:3], s32 offset:8 / v_mov_b32 v1, 0
    buffer_load_dword v2, off, s[0:3], s32 offset:8 / s_waitcnt vmcnt(0) / v_add_u32 v0, v0, v2""",
)
TAIL_CALL = (
    """declare i32 @g(i32, i32)
    define i32 @f(i32 %a) { %r = tail call i32 @g(i32 %a, i32 7)\n ret i32 %r }""",
    f"""{ENTER} / v_mov_b32 v1, 7 / s_getpc_b64 s[16:17] / s_add_u32 s16, s16, g@rel32@lo+4
    s_addc_u32 s17, s17, g@rel32@hi+12 / s_setpc_b64 s[16:17]""",
    "-mcpu=gfx900",
)
ATOMIC = function(
    """define i32 @f(ptr addrspace(3) %p, i32 %a) {
      %r = atomicrmw add ptr addrspace(3) %p, i32 %a monotonic
      ret i32 %r }""",
    "ds_add_rtn_u32 v0, v0, v1",
)
COUNTERS = (
    "define i32 @f(ptr addrspace(1) %p) { %r = load i32, ptr addrspace(1) %p\n ret i32 %r }",
    """s_wait_loadcnt_dscnt 0x0 / s_wait_expcnt 0x0 / s_wait_samplecnt 0x0 / s_wait_bvhcnt 0x0
    s_wait_kmcnt 0x0 / global_load_b32 v0, v[0:1], off
    s_wait_loadcnt 0x0 / s_setpc_b64 s[30:31]""",
    "-mcpu=gfx1200",
)
EXCHANGE = kernel(
    """@shared = addrspace(3) global [128 x i32] poison
    define amdgpu_kernel void @f(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="128,128"
        !reqd_work_group_size !0 {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %other = xor i32 %id, 64
      %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %id
      %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %other
      store i32 %id, ptr addrspace(3) %mine
      call void @llvm.amdgcn.s.barrier()
      %got = load i32, ptr addrspace(3) %theirs
      %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
      store i32 %got, ptr addrspace(1) %p
      ret void }
    !0 = !{i32 128, i32 1, i32 1}""",
    """v_lshlrev_b32 v1, 2, v0 / ds_write_b32 v1, v0 / s_waitcnt lgkmcnt(0) / s_barrier
    v_xor_b32 v2, 0x100, v1 / ds_read_b32 v3, v2 / s_waitcnt lgkmcnt(0)
    global_store_dword v1, v3, s[4:5]""",
)
SCALED_ID = kernel(
    """define amdgpu_kernel void @f(ptr addrspace(1) %out) {
      %id = call i32 @llvm.amdgcn.workgroup.id.y()
      %tiny = bitcast i32 %id to float
      %r = fadd float %tiny, %tiny
      store float %r, ptr addrspace(1) %out
      ret void }""",
    "v_add_f32_e64 v7, s3, s3 / v_mov_b32 v0, 0 / global_store_dword v0, v7, s[4:5]",
)
TEXEL = shader(
    """define amdgpu_ps <2 x half> @f(<8 x i32> inreg %image, i32 %x) {
      %r = call <2 x half> @llvm.amdgcn.image.load.1d(i32 5, i32 %x, <8 x i32> %image, i32 0, i32 0)
      ret <2 x half> %r }""",
    "image_load v0, v0, s[0:7] dmask:0x5 unorm d16",
)
BUFFER = shader(
    """define amdgpu_ps float @f(<4 x i32> inreg %rsrc, i32 %x) {
      %r = call float @llvm.amdgcn.struct.buffer.load(<4 x i32> %rsrc, i32 %x, i32 8, i32 0, i32 0)
      ret float %r }""",
    "buffer_load_dword v0, v0, s[0:3], 0 idxen offset:8",
)


def two_loads(policy, processor, body):
    load = "call float @llvm.amdgcn.raw.buffer.load(<4 x i32> %b, i32 {}, i32 0, i32 {})"
    ir = f"""define amdgpu_ps float @f(<4 x i32> inreg %b) {{
      %x = {load.format(0, policy)}
      %y = {load.format(4, policy)}
      %r = fadd float %x, %y
      ret float %r }}"""
    return ir, f"{body} / s_waitcnt 0 / v_add_f32 v0, v0, v1", f"-mcpu={processor}"


VOLATILE, SWIZZLED = -(2**31), 8
APART = """buffer_load_dword v0, off, s[0:3], 0 glc / s_waitcnt vmcnt(0)
    buffer_load_dword v1, off, s[0:3], 0 offset:4 glc"""
MERGED = "buffer_load_dwordx2 v[0:1], off, s[0:3], 0 glc"
UNUSED_TEXEL = shader(
    f"""define amdgpu_ps void @f(<8 x i32> inreg %i, i32 %x) {{
      %r = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %i, i32 0, i32 {VOLATILE})
      ret void }}""",
    "image_load v0, v0, s[0:7] dmask:0x1 unorm glc / s_waitcnt vmcnt(0) / s_endpgm",
)
TEXEL_SUM = shader(
    """define amdgpu_ps void @f(<8 x i32> inreg %rsrc, i32 %a, i32 %x) {
      %r = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 %a, i32 %x, <8 x i32> %rsrc, i32 0, i32 0)
      ret void }""",
    "image_atomic_add v0, v1, s[0:7] dmask:0x1 unorm / s_endpgm",
)
WIDE_RESULT = shader(
    "define amdgpu_ps double @f(double inreg %a, double inreg %b) { ret double %b }",
    "s_mov_b64 s[0:1], s[2:3]",
)
AT_NULL = function(
    "define i32 @f() { %r = load volatile i32, ptr null\n ret i32 %r }",
    "v_mov_b32 v0, 0 / v_mov_b32 v1, 0 / flat_load_dword v0, v[0:1] glc",
)
EXPORT = (
    """define amdgpu_ps void @f(float %a, float %b) {
      call void @llvm.amdgcn.exp(i32 0, i32 3, float %a, float %b, float %a, float %a, i1 1, i1 1)
      ret void }""",
    "exp mrt0 v0, v1, off, off done vm / s_endpgm",
    "-mcpu=gfx900",
)

# The code, a part of it, what that becomes, and what the report then says.
FAULTS = {
    "divergent_as_uniform": (
        SUM,
        "v_add_u32_e32 v0, v0, v1",
        "v_readfirstlane_b32 s4, v1 / v_add_u32 v0, s4, v0",
        "the result is wrong",
    ),
    "inactive_lanes_clobbered": (
        SUM,
        "v0, v0, v1",
        "v0, v0, v1 / s_or_saveexec_b64 s[4:5], -1 / v_mov_b32 v1, 0 / s_mov_b64 exec, s[4:5]",
        "in a lane that is not active",
    ),
    "stray_load": (
        SUM,
        "v0, v0, v1",
        "v0, v0, v1 / v_mov_b32 v1, 0 / v_mov_b32 v2, 0 / s_mov_b64 s[4:5], 0"
        " / global_load_dword v1, v2, s[4:5]",
        "global_load_dword",
    ),
    "instruction_of_another_processor": (SUM, "v_add_u32", "v_add_nc_u32", "gfx900 has no"),
    "scalar_second_source": (SUM, "v0, v0, v1", "v0, v0, s4", "needs a vector register"),
    "constant_bus": (SUM, "e32 v0, v0, v1", "e64 v0, s4, s5", "constant bus"),
    "flipped_branch": (GUARDED, "execz", "execnz", "memory"),
    "exec_not_restored": (GUARDED, "s_or_b64 exec, exec, s[4:5]", "s_nop 0", "a lane off"),
    "exec_not_narrowed": (GUARDED, "s_and_saveexec_b64", "s_or_saveexec_b64", "may fault"),
    "uniform_read_after_a_divergent_loop": (COUNT_BITS, "v0, v1", "v0, s6", "result is wrong"),
    "other_neighbour": (NEIGHBOUR, "row_shl", "row_shr", "the result is wrong"),
    "dpp_hazard": (NEIGHBOUR, "s_nop 1", "s_nop 0", "needs an 's_nop 0'"),
    "half_a_ballot": (BALLOT, "vcc_hi", "0", "the result is wrong"),
    "other_stack_slot": (SPILL, "offset:8 / v_mov", "offset:4 / v_mov", "the result is wrong"),
    "other_argument_of_a_call": (TAIL_CALL, "v1, 7", "v1, 8", "wrong argument 2"),
    "other_atomic": (ATOMIC, "ds_add", "ds_sub", "memory has the wrong value"),
    "other_counter": (COUNTERS, "s_wait_loadcnt 0x0", "s_wait_dscnt 0x0", "before a wait"),
    "no_barrier": (EXCHANGE, "s_barrier", "s_nop 0", "does not happen"),
    "other_lds_offset": (EXCHANGE, "v2, 0x100", "v2, 0x104", "memory has the wrong value"),
    "too_little_lds": (EXCHANGE, "fixed_size 512", "fixed_size 256", "LDS"),
    "id_not_asked_for": (SCALED_ID, "workgroup_id_y 1", "workgroup_id_y 0", "memory"),
    "descriptor_flushes": (SCALED_ID, "mode_32 3", "mode_32 0", "memory"),
    "too_few_registers": (SCALED_ID, "next_free_vgpr 8", "next_free_vgpr 4", "asked for only 4"),
    "other_dmask": (TEXEL, "0x5", "0x3", "result[1] is wrong"),
    "atomic_dmask": (TEXEL_SUM, "0x1", "0x2", "does not cover its data"),
    "double_in_vgprs": (WIDE_RESULT, "s_mov_b64 s[0:1], s[2:3]", "v_mov_b32 v0, s2", "result"),
    "volatile_elsewhere": (AT_NULL, "v1, 0", "v1, 1", "may fault"),
    "no_d16": (TEXEL, " d16", "", "writes 2 registers"),
    "index_as_offset": (BUFFER, "idxen", "offen", "the result is wrong"),
    "volatile_merged": (two_loads(VOLATILE, "gfx900", APART), APART, MERGED, "does not happen"),
    "volatile_at_once": (two_loads(VOLATILE, "gfx900", APART), "vmcnt(0)", "vmcnt(1)", "a wait"),
    "swizzled_merged": (two_loads(SWIZZLED, "gfx900", APART), APART, MERGED, "swizzled"),
    "volatile_texel_dropped": (
        UNUSED_TEXEL,
        "image_load v0, v0, s[0:7] dmask:0x1 unorm glc",
        "s_nop 0",
        "does not happen",
    ),
    "export_swapped": (EXPORT, "v0, v1", "v1, v0", "wrong source 0"),
}


@pytest.mark.parametrize(("code", "right", "wrong", "report"), FAULTS.values(), ids=FAULTS)
def test_fault_is_found(code, right, wrong, report):
    ir, assembly, options = code
    before = runs_as(ir, assembly, options)
    assert before.verdict.value == AGREES, before.detail
    after = runs_as(ir, assembly.replace(right, wrong), options)
    assert after.verdict.value == DIFFERS, after.detail
    assert report in after.detail


@pytest.mark.parametrize(("policy", "verdict"), [(0, AGREES), (8, AGREES), (64, DIFFERS)])
def test_gfx12_has_another_bit_for_swizzled(policy, verdict):
    merged = "buffer_load_b64 v[0:1], off, s[0:3], null scope:SCOPE_SE / s_wait_loadcnt 0"
    assert runs_as(*two_loads(policy, "gfx1200", merged)).verdict.value == verdict


def test_the_trace_has_each_instruction_with_what_it_wrote(harness, tmp_path):
    ir, assembly, options = GUARDED
    (tmp_path / "t.ll").write_text(f"; RUN: llc -mtriple=amdgcn {options} < %s\n{ir}")
    wrong = assembly.replace("v_mov_b32 v0, v2", "v_mov_b32 v0, 0x12345")
    (tmp_path / "t.s").write_text("f:\n" + wrong.replace(" / ", "\n"))
    words = "verify", "--asm", tmp_path / "t.s", tmp_path / "t.ll"
    lines = [" ".join(line.split()) for line in harness(*words, "--trace").stdout.splitlines()]
    assert "v_mov_b32 v0, 0x12345 v0 = 0x00012345" in lines
    assert "s_cbranch_execz .L1" in lines
    assert "s_cbranch_execz" not in harness(*words).stdout
