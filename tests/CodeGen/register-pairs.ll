; RUN: llc -mtriple=amdgcn -mcpu=fiji -verify-machineinstrs < %s | FileCheck -enable-var-scope %s

; The filecheck package crashes on an escaped bracket in a variable's regex.
; UNSUPPORTED: pypi-filecheck

; A double lives in two consecutive registers, and its sign in the second.

; CHECK-LABEL: {{^}}pair_is_stored_whole:
; CHECK: v_cvt_f64_f32_e64 [[WIDE:v\[[0-9]+:[0-9]+\]]], -v2
; CHECK: flat_store_dwordx2 v[0:1], [[WIDE]]
define void @pair_is_stored_whole(ptr addrspace(1) %out, float %x) {
  %wide = fpext float %x to double
  %negated = fneg double %wide
  store double %negated, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}sign_is_in_the_second:
; CHECK: flat_load_dwordx2 v[[[#LOW:]]:{{[0-9]+}}]
; CHECK: v_xor_b32_e32 v[[#LOW+1]], 0x80000000, v[[#LOW+1]]
; CHECK: flat_store_dwordx2 v[0:1], v[[[#LOW]]:[[#LOW+1]]]
define void @sign_is_in_the_second(ptr addrspace(1) %p) {
  %x = load double, ptr addrspace(1) %p
  %negated = fneg double %x
  store double %negated, ptr addrspace(1) %p
  ret void
}
