"""One row for each processor, as its differences from the one before."""

from __future__ import annotations

from dataclasses import replace

from harness.backend.amdgpu.target.subtarget import (
    Caches,
    Counter,
    Counters,
    Erratum,
    Latencies,
    Policy,
    Subtarget,
)


def _shared_counters(vector: int, scalar: int, store: Counter | None = None) -> Counters:
    vmcnt, lgkmcnt = Counter("vmcnt", vector), Counter("lgkmcnt", scalar)
    return Counters(vmcnt, Counter("expcnt", 6), vmcnt, lgkmcnt, lgkmcnt, store or vmcnt)


def _own_counter(name: str, limit: int) -> Counter:
    return Counter(name, limit, f"s_wait_{name}")


_GFX6 = Subtarget(
    "generic",
    6,
    _shared_counters(14, 14),
    Latencies(1, 4, 4, 4, 8, 1, 5, 80),  # in issue slots of four cycles
    Caches(((), ("buffer_wbinvl1",), ("buffer_wbinvl1",))),
    frozenset({Erratum.WAIT_STATES, Erratum.SCALAR_DESCRIPTOR}),
    addr64=True,
    scalar_offset_in_dwords=True,
    stores_lock_data=True,
    usable_div_scale_flag=False,
    lds_size=32768,
    lds_granule=256,
    lds_checks_base=True,
)
_GFX7 = replace(
    _GFX6,
    generation=7,
    errata=frozenset({Erratum.WAIT_STATES, Erratum.WIDE_STORE}),
    flat=True,
    three_dword_access=True,
    f64_rounding=True,
    stores_lock_data=False,
    usable_div_scale_flag=True,
    scalar_registers=100,
    special_sgprs=4,
    scalar_buffer_offset_bits=32,
    lds_size=65536,
    lds_granule=512,
    lds_checks_base=False,
)
_GFX8 = replace(
    _GFX7,
    generation=8,
    d16=True,
    unpacked_d16=True,
    half_insts=True,
    sdwa=True,
    reversed_wide_shifts=True,
    byte_permute=True,
    inv_2pi_constant=True,
    long_only=frozenset({"v_ldexp_f32"}),
    addr64=False,
    flat_for_global=True,
    scalar_offset_in_dwords=False,
    scalar_buffer_offset_bits=20,
    scalar_policy_bits=0b1,
    scalar_registers=102,
    special_sgprs=6,
)
_GFX9 = replace(
    _GFX8,
    generation=9,
    counters=_shared_counters(62, 14),
    errata=_GFX8.errata | {Erratum.M0_BEFORE_INTERP},
    unpacked_d16=False,
    a16=True,
    packed_math=True,
    sdwa_scalar_operands=True,
    fast_fma_f32=True,
    full_range_trig=True,
    min_max_flush=True,
    add_without_carry=True,
    three_operand_logic=True,
    scalar_mul_high=True,
    zeroes_high_half=False,
    global_offset_bits=13,
    scalar_offset_sum=True,
    xnack=True,
    lds_limit_in_m0=False,
)
_GFX906 = replace(_GFX9, fma_mix=True, fmac_f32=True, sram_ecc=True)
_GFX90A = replace(
    _GFX906,
    caches=Caches(
        ((), ("buffer_wbinvl1",), ("buffer_invl2", "buffer_wbinvl1")), ((), (), ("buffer_wbl2",))
    ),
    graphics=False,
    interp=False,
    long_only=_GFX9.long_only | {"v_mul_legacy_f32"},
    vgpr_file=512 * 64,
    aligned_vgprs=True,
    policy=Policy.GLC_SCC,
    barrier_backs_off=True,
    packed_workitem_ids=True,
)
_GFX942 = replace(
    _GFX90A,
    caches=Caches(
        ((), ("buffer_inv sc1",), ("buffer_inv sc0 sc1",)),
        ((), ("buffer_wbl2 sc1",), ("buffer_wbl2 sc0 sc1",)),
    ),
    errata=_GFX9.errata | {Erratum.FORWARDING},
    images=False,
    mad_f32=False,
    policy=Policy.SCOPE_BITS,
    flat_stack=True,
    architected_scratch=True,
)
_GFX10 = replace(
    _GFX906,
    generation=10,
    counters=_shared_counters(62, 62, Counter("vscnt", 62, "s_waitcnt_vscnt null,")),
    latencies=Latencies(5, 5, 10, 8, 22, 2, 20, 320),
    caches=Caches((("buffer_gl0_inv",), *[("buffer_gl1_inv", "buffer_gl0_inv")] * 2)),
    errata=frozenset({Erratum.LATE_SCALAR_READS}),
    g16=True,
    names_dimension=True,
    separate_addresses=5,
    fmac_f16=True,
    denorm_mode_inst=True,
    vop3_literal=True,
    constant_bus_limit=2,
    long_only=frozenset({"v_ldexp_f32", "v_add_co_u32", "v_sub_co_u32", "v_subrev_co_u32"}),
    wave_size=32,
    can_run_32_lanes=True,
    scalar_registers=106,
    special_sgprs=0,
    sram_ecc=False,
    vgpr_file=1024 * 32,
    global_offset_bits=12,
    policy=Policy.GLC_DLC,
    scalar_policy_bits=0b101,
    barrier_backs_off=True,
)
_GFX1030 = replace(_GFX10, errata=frozenset(), separate_addresses=13, mad_f32=False, xnack=False)
_GFX11 = replace(
    _GFX1030,
    generation=11,
    errata=frozenset({Erratum.TRANS_USE, Erratum.DOUBLE_PASS}),
    separate_addresses=5,
    separate_rest=True,
    sdwa=False,
    interp=False,
    half_registers=True,
    delay_alu=True,
    global_offset_bits=13,
    policy=Policy.GLC_DLC_ON_STORES,
    barrier_backs_off=False,
    flat_stack=True,
    architected_scratch=True,
    packed_workitem_ids=True,
)
_GFX1150 = replace(_GFX11, errata=frozenset({Erratum.DOUBLE_PASS, Erratum.EXPORT_PRIORITY}))
_LARGE_FILE = 1536 * 32
_GFX12 = replace(
    _GFX11,
    generation=12,
    counters=Counters(
        _own_counter("loadcnt", 62),
        _own_counter("expcnt", 6),
        _own_counter("samplecnt", 62),
        _own_counter("dscnt", 62),
        _own_counter("kmcnt", 30),
        _own_counter("storecnt", 62),
        (_own_counter("bvhcnt", 6),),
    ),
    caches=Caches(
        tuple((f"global_inv scope:SCOPE_{scope}",) for scope in ("SE", "DEV", "SYS")),
        ((), (), ("global_wb scope:SCOPE_SYS",)),
    ),
    errata=frozenset({Erratum.SGPR_CACHE}),
    only_separate_addresses=True,
    mode_bits=False,
    global_offset_bits=24,
    buffer_offset_bits=23,
    scalar_buffer_offset_bits=23,
    constant_soffset=False,
    three_dword_scalar_load=True,
    policy=Policy.HINT_AND_SCOPE,
    scalar_policy_bits=0b11011,
    barrier=("s_barrier_signal -1", "s_barrier_wait -1"),
    barrier_backs_off=True,
    short_pc=True,
    workgroup_ids_in_ttmp=True,
)

# The processors of a row differ in nothing that we know. After a colon come a name's aliases.
_ROWS = {
    "generic gfx601:pitcairn,verde gfx602:hainan,oland": _GFX6,
    "gfx600:tahiti": replace(_GFX6, fast_fma_f32=True),
    "gfx700:kaveri,generic-hsa gfx704:bonaire": _GFX7,
    "gfx701:hawaii": replace(_GFX7, fast_fma_f32=True),
    "gfx702": replace(_GFX7, fast_fma_f32=True, interp_reads_twice=True),
    "gfx703:kabini,mullins gfx705": replace(_GFX7, interp_reads_twice=True),
    "gfx801:carrizo": replace(_GFX8, fast_fma_f32=True, xnack=True),
    "gfx802:iceland,tonga gfx805:tongapro": replace(
        _GFX8, scalar_registers=90, fixed_sgpr_count=96
    ),
    "gfx803:fiji,polaris10,polaris11": _GFX8,
    "gfx810:stoney": replace(_GFX8, unpacked_d16=False, xnack=True, interp_reads_twice=True),
    "gfx9-generic": _GFX9,
    "gfx900 gfx902 gfx909 gfx90c": replace(_GFX9, mad_mix=True),
    "gfx904": replace(_GFX9, fma_mix=True),
    "gfx906 gfx908": _GFX906,
    "gfx90a": _GFX90A,
    "gfx942 gfx9-4-generic": _GFX942,
    "gfx950": replace(_GFX942, lds_size=163840, lds_granule=1280),
    "gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic": _GFX10,
    "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic": _GFX1030,
    "gfx1100": replace(_GFX11, vgpr_file=_LARGE_FILE, padded_user_sgprs=True),
    "gfx1101": replace(_GFX11, vgpr_file=_LARGE_FILE),
    "gfx1102": replace(_GFX11, padded_user_sgprs=True),
    "gfx1103": _GFX11,
    "gfx11-generic": replace(
        _GFX11, errata=_GFX11.errata | _GFX1150.errata, padded_user_sgprs=True
    ),
    "gfx1150 gfx1152 gfx1153": _GFX1150,
    "gfx1151": replace(_GFX1150, vgpr_file=_LARGE_FILE),
    "gfx1200 gfx1201": replace(_GFX12, vgpr_file=_LARGE_FILE),
    "gfx12-generic": _GFX12,
}
# Each name, with the one that it stands for and its row.
PROCESSORS = {
    alias: (entry.partition(":")[0], row)
    for entries, row in _ROWS.items()
    for entry in entries.split()
    for alias in entry.replace(":", ",").split(",")
}
