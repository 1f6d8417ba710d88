"""What there is to know of a processor. Code asks for a feature, never for a processor's name."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class Counter(NamedTuple):
    """It counts the unfinished accesses of some kinds."""

    name: str
    limit: int  # the most that a wait can leave unfinished
    instruction: str = ""  # that waits for it alone, if it is no field of s_waitcnt


class Counters(NamedTuple):
    load: Counter
    export: Counter
    sample: Counter
    lds: Counter
    scalar: Counter
    store: Counter
    others: tuple[Counter, ...] = ()  # only a caller can have used these

    @property
    def own(self) -> tuple[Counter, ...]:
        """Those that our instructions count on."""
        return self.load, self.export, self.sample, self.lds, self.scalar, self.store

    @property
    def at_calls(self) -> tuple[Counter, ...]:
        """Those that are awaited on entry and return, in the order in which LLVM names them."""
        return self.load, self.export, self.sample, *self.others, self.lds, self.scalar


class Latencies(NamedTuple):
    """The cycles that pass before a result can be used."""

    full: int
    conversion: int
    transcendental: int
    quarter: int
    double: int
    scalar_alu: int
    scalar_memory: int
    vector_memory: int
    slow_fma: int = 16


class Caches(NamedTuple):
    """The instructions that a fence needs, at the scopes of workgroup, agent and system."""

    acquire: tuple[tuple[str, ...], ...]
    release: tuple[tuple[str, ...], ...] = ((), (), ())


class Policy(Enum):
    """How an access says which caches it is to pass by."""

    GLC = auto()
    GLC_SCC = auto()
    GLC_DLC = auto()
    GLC_DLC_ON_STORES = auto()
    SCOPE_BITS = auto()
    HINT_AND_SCOPE = auto()


class Erratum(Enum):
    """A group of hazards; `late.hazards` has the rows."""

    WAIT_STATES = auto()  # the hardware has no interlocks
    SCALAR_DESCRIPTOR = auto()
    WIDE_STORE = auto()
    M0_BEFORE_INTERP = auto()
    FORWARDING = auto()
    LATE_SCALAR_READS = auto()
    TRANS_USE = auto()
    DOUBLE_PASS = auto()  # only in waves of 64 lanes
    EXPORT_PRIORITY = auto()
    SGPR_CACHE = auto()


@dataclass(frozen=True)
class Subtarget:
    name: str
    generation: int  # for spellings, and for the targets of exports
    counters: Counters
    latencies: Latencies
    caches: Caches
    errata: frozenset[Erratum]

    # Images and exports
    images: bool = True
    graphics: bool = True  # exports, gathers, most samples, and the status of a texel
    d16: bool = False
    unpacked_d16: bool = False  # each half of a texel takes a register
    a16: bool = False
    g16: bool = False
    names_dimension: bool = False  # otherwise an image instruction only says if it is layered
    separate_addresses: int = 0  # how many registers an image instruction can name one by one
    separate_rest: bool = False  # the last of those may be a run
    only_separate_addresses: bool = False
    strict_null: bool = True  # a texel that is not resident reads as zero

    # Arithmetic
    half_insts: bool = False  # without them a half is computed, and passed, as a float
    packed_math: bool = False
    sdwa: bool = False
    sdwa_scalar_operands: bool = False
    mad_f32: bool = True
    mad_mix: bool = False
    fma_mix: bool = False
    fmac_f32: bool = False
    fmac_f16: bool = False
    fast_fma_f32: bool = False
    f64_rounding: bool = False  # v_trunc_f64 and its relatives
    full_range_trig: bool = False  # otherwise v_sin needs its argument reduced
    min_max_flush: bool = False  # v_min and v_max honour the denormal mode
    add_without_carry: bool = False
    three_operand_logic: bool = False
    reversed_wide_shifts: bool = False
    byte_permute: bool = False
    scalar_mul_high: bool = False
    zeroes_high_half: bool = True  # every 16-bit result clears the rest of its register
    interp: bool = True
    interp_reads_twice: bool = False  # with 16 LDS banks, v_interp_p1 takes two passes
    usable_div_scale_flag: bool = True
    denorm_mode_inst: bool = False
    mode_bits: bool = True  # IEEE mode and DX10 clamping can be switched

    # Encodings
    inv_2pi_constant: bool = False
    vop3_literal: bool = False
    constant_bus_limit: int = 1
    long_only: frozenset[str] = frozenset()  # the opcodes that have lost their short encoding
    half_registers: bool = False  # a short 16-bit operand spends a bit on the half, so ends at v127
    delay_alu: bool = False

    # Registers
    wave_size: int = 64
    can_run_32_lanes: bool = False
    scalar_registers: int = 102  # besides vcc and the other special ones
    fixed_sgpr_count: int = 0  # what every wave must ask for
    special_sgprs: int = 2  # vcc, flat_scratch and the xnack mask, where they take up room
    vgpr_file: int = 256 * 64  # the words that the waves of one SIMD share
    aligned_vgprs: bool = False  # a run starts at an even register

    # Memory
    addr64: bool = False  # buffer instructions can take a 64-bit address
    flat: bool = False
    flat_for_global: bool = False
    global_offset_bits: int = 0  # of the signed offset; 0 without global_* instructions
    buffer_offset_bits: int = 12
    scalar_buffer_offset_bits: int = 10  # of a constant, in bytes
    scalar_offset_in_dwords: bool = False
    scalar_offset_sum: bool = False  # a scalar load takes a register and a constant together
    scalar_policy_bits: int = 0  # those that a scalar load has
    constant_soffset: bool = True
    three_dword_access: bool = False
    three_dword_scalar_load: bool = False
    stores_lock_data: bool = False  # until expcnt says that they have read it
    policy: Policy = Policy.GLC
    xnack: bool = False
    sram_ecc: bool = False
    lds_size: int = 65536
    lds_granule: int = 512
    lds_limit_in_m0: bool = True
    lds_checks_base: bool = False  # a negative base fails whatever the offset
    barrier: tuple[str, ...] = ("s_barrier",)
    barrier_backs_off: bool = False  # otherwise no access may be unfinished at a barrier
    short_pc: bool = False  # s_getpc does not extend the sign of its 48 bits

    # Calling conventions
    flat_stack: bool = False  # the stack needs no descriptor in s[0:3]
    architected_scratch: bool = False  # and the hardware sets up its base
    packed_workitem_ids: bool = False
    workgroup_ids_in_ttmp: bool = False
    padded_user_sgprs: bool = False  # sixteen SGPRs must be initialised

    @property
    def mask_size(self) -> int:
        """The registers that a lane mask takes."""
        return self.wave_size // 32

    @property
    def vgpr_granule(self) -> int:
        """The unit in which a wave asks for them."""
        return 8 if self.wave_size == 32 or self.aligned_vgprs else 4

    def alignment(self, bank: str, size: int) -> int:
        """What the first register of a run must be a multiple of."""
        if size == 1 or bank == "v":
            return 2 if size > 1 and self.aligned_vgprs else 1
        return 2 if size == 2 else 4
