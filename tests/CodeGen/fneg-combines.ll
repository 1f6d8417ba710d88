; RUN: llc -mtriple=amdgcn -mcpu=hawaii -mattr=+flat-for-global -start-before=amdgpu-unify-divergent-exit-nodes -verify-machineinstrs < %s | FileCheck -enable-var-scope --check-prefixes=GCN,GFX7,SAFE %s
; RUN: llc -mtriple=amdgcn -mcpu=hawaii -mattr=+flat-for-global -enable-no-signed-zeros-fp-math -start-before=amdgpu-unify-divergent-exit-nodes -verify-machineinstrs < %s | FileCheck -enable-var-scope --check-prefixes=GCN,GFX7,NSZ %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -start-before=amdgpu-unify-divergent-exit-nodes -verify-machineinstrs < %s | FileCheck -enable-var-scope --check-prefixes=GCN,GFX8,SAFE %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -enable-no-signed-zeros-fp-math -start-before=amdgpu-unify-divergent-exit-nodes -verify-machineinstrs < %s | FileCheck -enable-var-scope --check-prefixes=GCN,GFX8,NSZ %s

; Where a negation ends up: cancelled, as a source modifier, or as a v_xor_b32
; of the sign bit. Loads and stores are volatile so that they keep their order,
; and each work item loads from its own address so that the values are in vector
; registers. Register numbers are captured, not fixed.

; --- fpext ---

; -(fpext a) is fpext(-a), and the conversion takes the modifier.
; GCN-LABEL: {{^}}fpext_has_one_use:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: v_cvt_f64_f32_e64 v[[[WR_LO:[0-9]+]]:[[WR_HI:[0-9]+]]], -[[A]]{{$}}
; GCN-NOT: v_xor_b32
; GCN: flat_store_dwordx2 v[{{[0-9:]+}}], v[[[WR_LO]]:[[WR_HI]]]
define amdgpu_kernel void @fpext_has_one_use(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.ext = fpext float %a to double
  %a.ext.neg = fneg double %a.ext
  store volatile double %a.ext.neg, ptr addrspace(1) %out
  ret void
}

; -(fpext(-a)) is fpext a.
; GCN-LABEL: {{^}}fpext_cancels_negation:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN-NOT: v_xor_b32
; GCN: v_cvt_f64_f32_e32 v[[[WR_LO:[0-9]+]]:[[WR_HI:[0-9]+]]], [[A]]{{$}}
; GCN-NOT: v_xor_b32
; GCN: flat_store_dwordx2 v[{{[0-9:]+}}], v[[[WR_LO]]:[[WR_HI]]]
define amdgpu_kernel void @fpext_cancels_negation(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %a.neg.ext = fpext float %a.neg to double
  %neg = fneg double %a.neg.ext
  store volatile double %neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fpext_inner_negation_is_stored:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN-DAG: v_cvt_f64_f32_e32 v[[[WR_LO:[0-9]+]]:[[WR_HI:[0-9]+]]], [[A]]{{$}}
; GCN-DAG: v_xor_b32_e32 [[NEG:v[0-9]+]], 0x80000000, [[A]]{{$}}
; GCN-DAG: flat_store_dwordx2 v[{{[0-9:]+}}], v[[[WR_LO]]:[[WR_HI]]]
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
define amdgpu_kernel void @fpext_inner_negation_is_stored(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %a.neg.ext = fpext float %a.neg to double
  %neg = fneg double %a.neg.ext
  store volatile double %neg, ptr addrspace(1) %out
  store volatile float %a.neg, ptr addrspace(1) %out
  ret void
}

; Folding would convert twice; flipping the sign of the high word is cheaper.
; GCN-LABEL: {{^}}fpext_has_second_use:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: v_cvt_f64_f32_e32 v[[[WEXT_LO:[0-9]+]]:[[WEXT_HI:[0-9]+]]], [[A]]{{$}}
; GCN-NOT: v_cvt_f64_f32
; GCN: v_xor_b32_e32 v[[NEG_HI:[0-9]+]], 0x80000000, v[[WEXT_HI]]{{$}}
; GCN-NOT: v_cvt_f64_f32
; GCN: flat_store_dwordx2 v[{{[0-9:]+}}], v[{{[0-9]+}}:[[NEG_HI]]]
; GCN-NOT: v_cvt_f64_f32
; GCN: flat_store_dwordx2
define amdgpu_kernel void @fpext_has_second_use(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.ext = fpext float %a to double
  %a.ext.neg = fneg double %a.ext
  store volatile double %a.ext.neg, ptr addrspace(1) %out
  store volatile double %a.ext, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fpext_second_use_is_multiply:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: v_cvt_f64_f32_e32 v[[[WEXT_LO:[0-9]+]]:[[WEXT_HI:[0-9]+]]], [[A]]{{$}}
; GCN-DAG: v_xor_b32_e32 v[[NEG_HI:[0-9]+]], 0x80000000, v[[WEXT_HI]]{{$}}
; GCN-DAG: v_mul_f64 v[[[WMUL_LO:[0-9]+]]:[[WMUL_HI:[0-9]+]]], v[[[WEXT_LO]]:[[WEXT_HI]]], 4.0
; GCN-DAG: flat_store_dwordx2 v[{{[0-9:]+}}], v[{{[0-9]+}}:[[NEG_HI]]]
; GCN-DAG: flat_store_dwordx2 v[{{[0-9:]+}}], v[[[WMUL_LO]]:[[WMUL_HI]]]
define amdgpu_kernel void @fpext_second_use_is_multiply(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.ext = fpext float %a to double
  %a.ext.neg = fneg double %a.ext
  %mul = fmul double %a.ext, 4.0
  store volatile double %a.ext.neg, ptr addrspace(1) %out
  store volatile double %mul, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fpext_of_abs:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: v_cvt_f64_f32_e64 v[[[WR_LO:[0-9]+]]:[[WR_HI:[0-9]+]]], -|[[A]]|
; GCN: flat_store_dwordx2 v[{{[0-9:]+}}], v[[[WR_LO]]:[[WR_HI]]]
define amdgpu_kernel void @fpext_of_abs(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.abs = call float @llvm.fabs.f32(float %a)
  %a.abs.ext = fpext float %a.abs to double
  %neg = fneg double %a.abs.ext
  store volatile double %neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fpext_from_half:
; GCN: flat_load_ushort [[X:v[0-9]+]],
; GCN: v_cvt_f32_f16_e64 [[R:v[0-9]+]], -[[X]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @fpext_from_half(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load volatile half, ptr addrspace(1) %in.item
  %x.ext = fpext half %x to float
  %x.ext.neg = fneg float %x.ext
  store volatile float %x.ext.neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fpext_from_half_cancels_negation:
; GCN: flat_load_ushort [[X:v[0-9]+]],
; GCN: v_cvt_f32_f16_e32 [[R:v[0-9]+]], [[X]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @fpext_from_half_cancels_negation(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load volatile half, ptr addrspace(1) %in.item
  %x.neg = fneg half %x
  %x.neg.ext = fpext half %x.neg to float
  %neg = fneg float %x.neg.ext
  store volatile float %neg, ptr addrspace(1) %out
  ret void
}

; On gfx7 a second conversion with a modifier is as good as flipping the sign.
; GCN-LABEL: {{^}}fpext_from_half_has_second_use:
; GCN: flat_load_ushort [[X:v[0-9]+]],
; GCN-DAG: v_cvt_f32_f16_e32 [[EXT:v[0-9]+]], [[X]]{{$}}
; GFX7-DAG: {{v_xor_b32_e32|v_cvt_f32_f16_e64}} [[NEG:v[0-9]+]], {{0x80000000, |-}}v
; GFX8-DAG: v_xor_b32_e32 [[NEG:v[0-9]+]], 0x80000000, [[EXT]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[EXT]]{{$}}
define amdgpu_kernel void @fpext_from_half_has_second_use(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load volatile half, ptr addrspace(1) %in.item
  %x.ext = fpext half %x to float
  %x.ext.neg = fneg float %x.ext
  store volatile float %x.ext.neg, ptr addrspace(1) %out
  store volatile float %x.ext, ptr addrspace(1) %out
  ret void
}

; --- fptrunc and rcp ---

; GCN-LABEL: {{^}}fptrunc_from_double:
; GCN: flat_load_dwordx2 v[[[WA_LO:[0-9]+]]:[[WA_HI:[0-9]+]]],
; GCN: v_cvt_f32_f64_e64 [[R:v[0-9]+]], -v[[[WA_LO]]:[[WA_HI]]]
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @fptrunc_from_double(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr double, ptr addrspace(1) %in, i32 %id
  %a = load volatile double, ptr addrspace(1) %in.item
  %narrow = fptrunc double %a to float
  %narrow.neg = fneg float %narrow
  store volatile float %narrow.neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fptrunc_to_half_cancels_negation:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: v_cvt_f16_f32_e32 [[R:v[0-9]+]], [[A]]{{$}}
; GCN: flat_store_short v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @fptrunc_to_half_cancels_negation(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %narrow = fptrunc float %a.neg to half
  %narrow.neg = fneg half %narrow
  store volatile half %narrow.neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fptrunc_has_second_use:
; GCN: flat_load_dwordx2 v[[[WA_LO:[0-9]+]]:[[WA_HI:[0-9]+]]],
; GCN: v_cvt_f32_f64_e32 [[R:v[0-9]+]], v[[[WA_LO]]:[[WA_HI]]]
; GCN: v_xor_b32_e32 [[NEG:v[0-9]+]], 0x80000000, [[R]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @fptrunc_has_second_use(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr double, ptr addrspace(1) %in, i32 %id
  %a = load volatile double, ptr addrspace(1) %in.item
  %narrow = fptrunc double %a to float
  %narrow.neg = fneg float %narrow
  store volatile float %narrow.neg, ptr addrspace(1) %out
  store volatile float %narrow, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}rcp_inner_negation_is_stored:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN-DAG: v_rcp_f32_e32 [[R:v[0-9]+]], [[A]]{{$}}
; GCN-DAG: v_xor_b32_e32 [[NEG:v[0-9]+]], 0x80000000, [[A]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
define amdgpu_kernel void @rcp_inner_negation_is_stored(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %rcp = call float @llvm.amdgcn.rcp.f32(float %a.neg)
  %rcp.neg = fneg float %rcp
  store volatile float %rcp.neg, ptr addrspace(1) %out
  store volatile float %a.neg, ptr addrspace(1) %out
  ret void
}

; --- Signed zeros ---

; For a = -b, -(a + b) is -0.0 but -a - b is +0.0.
; GCN-LABEL: {{^}}add_needs_nsz:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; SAFE: v_add_f32_e32 [[SUM:v[0-9]+]], [[A]], [[B]]{{$}}
; SAFE: v_xor_b32_e32 [[R:v[0-9]+]], 0x80000000, [[SUM]]{{$}}
; NSZ: v_sub_f32_e64 [[R:v[0-9]+]], -[[A]], [[B]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @add_needs_nsz(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %add = fadd float %a, %b
  %add.neg = fneg float %add
  store volatile float %add.neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}fma_needs_nsz:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: flat_load_dword [[C:v[0-9]+]],
; SAFE: v_fma_f32 [[FMA:v[0-9]+]], [[A]], [[B]], [[C]]{{$}}
; SAFE: v_xor_b32_e32 [[R:v[0-9]+]], 0x80000000, [[FMA]]{{$}}
; NSZ: v_fma_f32 [[R:v[0-9]+]], [[A]], -[[B]], -[[C]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @fma_needs_nsz(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %c = load volatile float, ptr addrspace(1) %in.item
  %fma = call float @llvm.fma.f32(float %a, float %b, float %c)
  %fma.neg = fneg float %fma
  store volatile float %fma.neg, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}mul_needs_no_flag:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: v_mul_f32_e64 [[R:v[0-9]+]], [[A]], -[[B]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @mul_needs_no_flag(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  store volatile float %mul.neg, ptr addrspace(1) %out
  ret void
}

; --- Source modifiers ---

; GCN-LABEL: {{^}}neg_modifier:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: v_mul_f32_e64 [[R:v[0-9]+]], -[[A]], [[B]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @neg_modifier(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %mul = fmul float %a.neg, %b
  store volatile float %mul, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}abs_modifier:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: v_add_f32_e64 [[R:v[0-9]+]], |[[A]]|, [[B]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @abs_modifier(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %a.abs = call float @llvm.fabs.f32(float %a)
  %add = fadd float %a.abs, %b
  store volatile float %add, ptr addrspace(1) %out
  ret void
}

; The hardware applies abs first and neg second, so an inner neg is dropped.
; GCN-LABEL: {{^}}abs_hides_inner_neg:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN-NOT: v_xor_b32
; GCN: v_mul_f32_e64 [[R:v[0-9]+]], |[[A]]|, [[B]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @abs_hides_inner_neg(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %a.neg.abs = call float @llvm.fabs.f32(float %a.neg)
  %mul = fmul float %a.neg.abs, %b
  store volatile float %mul, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}modifier_on_every_operand:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: flat_load_dword [[C:v[0-9]+]],
; GCN: v_fma_f32 [[R:v[0-9]+]], -[[A]], |[[B]]|, -|[[C]]|
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @modifier_on_every_operand(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %c = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %b.abs = call float @llvm.fabs.f32(float %b)
  %c.abs = call float @llvm.fabs.f32(float %c)
  %c.abs.neg = fneg float %c.abs
  %fma = call float @llvm.fma.f32(float %a.neg, float %b.abs, float %c.abs.neg)
  store volatile float %fma, ptr addrspace(1) %out
  ret void
}

; GCN-LABEL: {{^}}modifiers_on_double:
; GCN: flat_load_dwordx2 v[[[WA_LO:[0-9]+]]:[[WA_HI:[0-9]+]]],
; GCN: flat_load_dwordx2 v[[[WB_LO:[0-9]+]]:[[WB_HI:[0-9]+]]],
; GCN: flat_load_dwordx2 v[[[WC_LO:[0-9]+]]:[[WC_HI:[0-9]+]]],
; GCN: v_fma_f64 v[[[WR_LO:[0-9]+]]:[[WR_HI:[0-9]+]]], -|v[[[WA_LO]]:[[WA_HI]]]|, v[[[WB_LO]]:[[WB_HI]]], -v[[[WC_LO]]:[[WC_HI]]]
; GCN: flat_store_dwordx2 v[{{[0-9:]+}}], v[[[WR_LO]]:[[WR_HI]]]
define amdgpu_kernel void @modifiers_on_double(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr double, ptr addrspace(1) %in, i32 %id
  %a = load volatile double, ptr addrspace(1) %in.item
  %b = load volatile double, ptr addrspace(1) %in.item
  %c = load volatile double, ptr addrspace(1) %in.item
  %a.abs = call double @llvm.fabs.f64(double %a)
  %a.abs.neg = fneg double %a.abs
  %c.neg = fneg double %c
  %fma = call double @llvm.fma.f64(double %a.abs.neg, double %b, double %c.neg)
  store volatile double %fma, ptr addrspace(1) %out
  ret void
}

; A store takes no modifier.
; GCN-LABEL: {{^}}store_needs_explicit_sign_bit:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN-DAG: v_xor_b32_e32 [[NEG:v[0-9]+]], 0x80000000, [[A]]{{$}}
; GCN-DAG: v_or_b32_e32 [[NABS:v[0-9]+]], 0x80000000, [[B]]{{$}}
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[NABS]]{{$}}
define amdgpu_kernel void @store_needs_explicit_sign_bit(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %b.abs = call float @llvm.fabs.f32(float %b)
  %b.abs.neg = fneg float %b.abs
  store volatile float %a.neg, ptr addrspace(1) %out
  store volatile float %b.abs.neg, ptr addrspace(1) %out
  ret void
}

; --- Use counts ---

; GCN-LABEL: {{^}}two_users_take_modifier:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: flat_load_dword [[C:v[0-9]+]],
; GCN-NOT: v_xor_b32
; GCN-DAG: v_mul_f32_e64 [[MUL:v[0-9]+]], -[[A]], [[B]]{{$}}
; GCN-DAG: v_fma_f32 [[FMA:v[0-9]+]], -[[A]], [[B]], [[C]]{{$}}
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[MUL]]{{$}}
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[FMA]]{{$}}
define amdgpu_kernel void @two_users_take_modifier(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %c = load volatile float, ptr addrspace(1) %in.item
  %a.neg = fneg float %a
  %mul = fmul float %a.neg, %b
  %fma = call float @llvm.fma.f32(float %a.neg, float %b, float %c)
  store volatile float %mul, ptr addrspace(1) %out
  store volatile float %fma, ptr addrspace(1) %out
  ret void
}

; An fma has the long encoding anyway; a modifier on the trunc would grow it.
; GCN-LABEL: {{^}}user_is_cheaper_than_source:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: flat_load_dword [[C:v[0-9]+]],
; GCN: v_trunc_f32_e32 [[TRUNC:v[0-9]+]], [[A]]{{$}}
; GCN: v_fma_f32 [[R:v[0-9]+]], -[[TRUNC]], [[B]], [[C]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[R]]{{$}}
define amdgpu_kernel void @user_is_cheaper_than_source(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %c = load volatile float, ptr addrspace(1) %in.item
  %trunc = call float @llvm.trunc.f32(float %a)
  %trunc.neg = fneg float %trunc
  %fma = call float @llvm.fma.f32(float %trunc.neg, float %b, float %c)
  store volatile float %fma, ptr addrspace(1) %out
  ret void
}

; The multiply is negated instead, and its other user negates it back.
; GCN-LABEL: {{^}}second_use_takes_modifier:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: v_mul_f32_e64 [[NEG:v[0-9]+]], [[A]], -[[B]]{{$}}
; GCN-DAG: v_mul_f32_e32 [[MUL:v[0-9]+]], -4.0, [[NEG]]{{$}}
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
; GCN-DAG: flat_store_dword v[{{[0-9:]+}}], [[MUL]]{{$}}
define amdgpu_kernel void @second_use_takes_modifier(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  %mul2 = fmul float %mul, 4.0
  store volatile float %mul.neg, ptr addrspace(1) %out
  store volatile float %mul2, ptr addrspace(1) %out
  ret void
}

; Inline assembly needs the product as it is, so the negation stays.
; GCN-LABEL: {{^}}second_use_is_inline_asm:
; GCN: flat_load_dword [[A:v[0-9]+]],
; GCN: flat_load_dword [[B:v[0-9]+]],
; GCN: v_mul_f32_e32 [[MUL:v[0-9]+]], [[A]], [[B]]{{$}}
; GCN-DAG: v_xor_b32_e32 [[NEG:v[0-9]+]], 0x80000000, [[MUL]]{{$}}
; GCN-DAG: ; use [[MUL]]{{$}}
; GCN: flat_store_dword v[{{[0-9:]+}}], [[NEG]]{{$}}
define amdgpu_kernel void @second_use_is_inline_asm(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.item = getelementptr float, ptr addrspace(1) %in, i32 %id
  %a = load volatile float, ptr addrspace(1) %in.item
  %b = load volatile float, ptr addrspace(1) %in.item
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  call void asm sideeffect "; use $0", "v"(float %mul)
  store volatile float %mul.neg, ptr addrspace(1) %out
  ret void
}
