"""Instructions of LLVM's code whose loss shows only on rare inputs, or only to somebody else."""

import re
import subprocess

import pytest
from verifying import AGREES, DIFFERS, environments, judge

from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Trials

CALL = """declare void @g()
define amdgpu_kernel void @f() {
  call void @g()
  ret void }"""
BESIDE_A_POINTER = """define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in
  %none = and i32 %word, 0
  store i32 %none, ptr addrspace(1) %out
  ret void }"""
FIELD = """define amdgpu_kernel void @f(ptr %record) {
  %field = getelementptr i8, ptr %record, i32 24
  store i32 7, ptr %field
  ret void }"""
KILLING = """define amdgpu_ps void @f(float %a, i32 %keep) {
  %is_kept = icmp ne i32 %keep, 0
  call void @llvm.amdgcn.kill(i1 %is_kept)
  call void @llvm.amdgcn.exp(i32 0, i32 1, float %a, float %a, float %a, float %a, i1 1, i1 1)
  ret void }"""
RESIDENCY = """define amdgpu_cs float @f(<4 x i32> inreg %buffer, i32 %index) {
  %pair = call {float, i32} @llvm.amdgcn.struct.buffer.load.format(
      <4 x i32> %buffer, i32 %index, i32 0, i32 0, i32 0)
  %status = extractvalue {float, i32} %pair, 1
  %r = bitcast i32 %status to float
  ret float %r }"""
SHUFFLE = """define i32 @f(i32 %a, i32 %low, i32 %high) {
  %r = call i32 @llvm.amdgcn.permlane16(i32 %a, i32 %a, i32 %low, i32 %high, i1 0, i1 0)
  ret i32 %r }"""
HSA = "-mtriple=amdgcn-amd-amdhsa -mcpu="
BARE = "-mtriple=amdgcn -mcpu="

# The IR, llc's options, the last line like this goes, and the report.
DELETIONS = {
    "stack_pointer": (CALL, HSA + "gfx900", r"s_mov_b32 s32, 0", "its stack pointer"),
    "carry_of_the_stack": (CALL, HSA + "gfx900", r"s_addc_u32 s1, s1, 0", "stack's descriptor"),
    "flat_scratch": (CALL, HSA + "fiji", r"s_mov_b32 flat_scratch_lo.*", "needs flat_scratch"),
    "buffer_size": (BESIDE_A_POINTER, BARE + "tahiti", r"s_mov_b32 s\d+, -1", "size"),
    "carry_of_a_field": (FIELD, BARE + "fiji", r"s_addc_u32 .*", ""),
    "last_export": (KILLING, BARE + "fiji", r"exp null .*", "without its last export"),
    "status_cleared": (RESIDENCY, BARE + "gfx1100", r"v_mov_b32_e32 v[1-9], v\d", "is wrong"),
    "shuffle_by_arguments": (SHUFFLE, BARE + "gfx1100", r"v_permlane16.*", "is wrong"),
}


@pytest.mark.parametrize(("ir", "options", "line", "report"), DELETIONS.values(), ids=DELETIONS)
def test_deletion_is_caught(llvm, ir, options, line, report):
    whole = subprocess.check_output([llvm / "llc", *options.split()], input=ir, text=True)
    source = environments(ir, options)["f"]
    found = judge(source, Listing(whole), Trials(200))
    assert found.verdict.value == AGREES, found.detail
    *_, last = re.finditer(line, whole)
    found = judge(source, Listing(whole.replace(last[0], "")), Trials(200))
    assert found.verdict.value == DIFFERS and report in found.detail, found.detail
