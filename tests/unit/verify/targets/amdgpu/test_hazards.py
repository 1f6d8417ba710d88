"""For each rule, two instructions that are too close, and what keeps them apart."""

import pytest
from verifying import environments

from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.hazards.search import faults
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.processors import Processor

LOAD, RCP, USE = "global_load_dword v1, v0, s[4:5]", "v_rcp_f32 v0, v0", "v_add_f32 v1, v0, v0"
COMPARE, SELECT = "v_cmp_eq_u32_e64 s4, v0, v1", "v_cndmask_b32_e64 v0, 0, 1, s4"
WAIT, WAVE64 = "s_waitcnt_depctr depctr_{}(0)", "gfx1100 -mattr=+wavefrontsize64"
# The processor, what comes first, the remedy, and what comes second.
HAZARDS = {
    "replayed_clause": ("gfx900", LOAD, "s_nop 0", "global_load_dword v0, v2, s[4:5]"),
    "transcendental": ("gfx942", RCP, "s_nop 0", USE),
    "part_of_a_register": ("gfx942", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1", "s_nop 0", USE),
    "scalar_result": ("gfx942", "v_readfirstlane_b32 s4, v0", "s_nop 1", "v_mov_b32 v1, s4"),
    "lane_read": ("gfx942", "v_mov_b32 v0, 1", "s_nop 0", "v_readfirstlane_b32 s4, v0"),
    "wide_store": (
        "gfx942",
        "global_store_dwordx4 v4, v[0:3], s[4:5]",
        "s_nop 1",
        "v_mov_b32 v0, 1",
    ),
    "dot_product": ("gfx90a", "v_dot4_u32_u8 v0, v1, v2, v3", "s_nop 2", USE),
    "address_overwritten": ("gfx1010", LOAD, WAIT.format("vm_vsrc"), "s_mov_b32 s4, 0"),
    "scalar_load": ("gfx1010", "s_load_dword s0, s[4:5], 0x0", "s_mov_b32 null, 0", COMPARE),
    "exec_read": (
        "gfx1010",
        "s_mov_b32 s0, exec_lo",
        WAIT.format("sa_sdst"),
        "v_cmpx_eq_u32 v0, v1",
    ),
    "lds_and_branch": (
        "gfx1010",
        "ds_write_b32 v0, v1 / s_cbranch_execz .L1 / .L1:",
        "s_waitcnt_vscnt null, 0x0",
        LOAD,
    ),
    "float_atomic": (
        "gfx1030",
        "global_atomic_fmin v[0:1], v2, off",
        "s_nop 2",
        "s_denorm_mode 15",
    ),
    "permlane": ("gfx1100", "v_cmpx_eq_u32 v0, v1", "v_mov_b32 v0, v0", "v_permlane64_b32 v0, v0"),
    "transcendental_in_a_loop": (
        "gfx1100",
        f"{RCP} / s_branch .L1 / s_endpgm / .L1:",
        "s_waitcnt_depctr 0xfff",
        USE,
    ),
    "mask_of_two_passes": (
        WAVE64,
        "v_cndmask_b32_e64 v0, 0, 1, s[4:5] / s_mov_b64 s[4:5], 0",
        WAIT.format("sa_sdst"),
        "s_mov_b32 s0, s4",
    ),
    "partly_forwarded": (
        WAVE64,
        "v_mov_b32 v0, 0 / s_mov_b64 exec, -1 / v_mov_b32 v1, 0",
        WAIT.format("va_vdst"),
        "v_add_f32 v2, v0, v1",
    ),
    "export": ("gfx1150", "exp mrt0 v0, off, off, off", "s_setprio 0 / s_nop 1", USE),
    "pair_of_scalars": (
        "gfx1200",
        "v_mov_b32 v0, s5 / s_mov_b32 s4, 0",
        "s_wait_alu 0xfffe",
        SELECT,
    ),
    "vector_to_scalar": (
        "gfx1200",
        f"{SELECT} / {COMPARE}",
        "s_wait_alu depctr_va_sdst(0)",
        SELECT,
    ),
    "before_a_return": (
        "gfx1200",
        f"{SELECT} / s_mov_b32 s4, 0",
        "s_wait_alu 0xfffe",
        "s_setpc_b64 s[30:31]",
    ),
}


def found(cpu, *instructions):
    source = environments("define void @f() { ret void }", f"-mcpu={cpu}")["f"]
    code = Listing("f:\n" + " / ".join(instructions).replace(" / ", "\n")).code("f")
    return list(faults(code, Processor(GpuEnvironment.of(source)), False, False))


@pytest.mark.parametrize(("cpu", "first", "remedy", "second"), HAZARDS.values(), ids=HAZARDS)
def test_hazard(cpu, first, remedy, second):
    assert found(cpu, first, second)
    assert found(cpu, first, remedy, second) == []


@pytest.mark.parametrize(("between", "is_hazard"), [(5, True), (6, False)])
def test_a_transcendental_result_arrives_after_five_more_instructions(between, is_hazard):
    assert bool(found("gfx1100", RCP, *["v_mov_b32 v9, 0"] * between, USE)) == is_hazard


@pytest.mark.parametrize("cpu", ["gfx900", "gfx1030", "gfx1150", "gfx1200"])
def test_other_processors_wait_by_themselves(cpu):
    assert found(cpu, RCP, USE) == []
