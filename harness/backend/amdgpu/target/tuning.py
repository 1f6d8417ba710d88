"""LLVM's options and features that tune its code, and cannot change what a program means.

We accept them so that LLVM's RUN lines work, and they do nothing.
"""

TUNING_SWITCHES = """
    amdgpu-codegenprepare-break-large-phis amdgpu-codegenprepare-disable-idiv-expansion
    amdgpu-codegenprepare-expand-div64 amdgpu-codegenprepare-mul24
    amdgpu-codegenprepare-widen-constant-loads amdgpu-dce-in-ra amdgpu-disable-loop-alignment
    amdgpu-dpp-combine amdgpu-early-ifcvt amdgpu-enable-delay-alu amdgpu-enable-pre-ra-optimizations
    amdgpu-enable-rewrite-partial-reg-uses amdgpu-enable-vopd amdgpu-function-calls
    amdgpu-ir-lower-kernel-arguments amdgpu-load-store-vectorizer
    amdgpu-loop-prefetch amdgpu-opt-exec-mask-pre-ra amdgpu-opt-vgpr-liverange amdgpu-reassign-regs
    amdgpu-remove-redundant-endcf amdgpu-scalar-ir-passes amdgpu-scalarize-global-loads
    amdgpu-sdwa-peephole amdgpu-spill-sgpr-to-vgpr amdgpu-spill-vgpr-to-agpr
    amdgpu-use-aa-in-codegen amdgpu-use-divergent-register-indexing amdgpu-vgpr-index-mode
    disable-block-placement disable-branch-fold disable-cgp disable-lsr disable-machine-licm
    disable-machine-sink disable-post-ra disable-promote-alloca-to-lds
    disable-promote-alloca-to-vector enable-amdgpu-aa enable-ipra enable-misched enable-post-misched
    greedy-reverse-local-assignment misched-cluster new-reg-bank-select post-RA-scheduler
    simplifycfg-require-and-preserve-domtree structurizecfg-skip-uniform-regions verify-coalescing
    verify-dom-info verify-misched verify-regalloc
""".split()
TUNING_VALUES = """
    amdgpu-atomic-optimizer-strategy amdgpu-max-memory-clause amdgpu-nsa-threshold
    amdgpu-s-branch-bits amdgpu-sched-strategy global-isel-abort misched pre-RA-sched
    sgpr-regalloc stress-regalloc tail-dup-size vgpr-regalloc
""".split()
TUNING_FEATURES = """
    auto-waitcnt-before-barrier back-off-barrier enable-ds128 load-store-opt
    max-private-element-size-4 max-private-element-size-8 max-private-element-size-16 promote-alloca
    real-true16 si-scheduler sramecc trap-handler unaligned-access-mode unaligned-buffer-access
    unaligned-ds-access unaligned-scratch-access unsafe-ds-offset-folding
""".split()
