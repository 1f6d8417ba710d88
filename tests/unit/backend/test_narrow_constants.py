"""A truncated constant keeps its high bits in its register. They are no part of its value."""

from pathlib import Path

import pytest

TEST = """\
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
define <4 x i32> @f(ptr addrspace(1) %p, ptr addrspace(1) %q, <4 x i32> %v, i32 %x) {{
  %two = trunc i32 770 to i8
  {}
  ret <4 x i32> %r
}}
"""
USES = {
    "offset": """%at = getelementptr <4 x i32>, ptr addrspace(1) %p, i8 %two
  %r = load <4 x i32>, ptr addrspace(1) %at""",
    "lane_to_read": """%lane = extractelement <4 x i32> %v, i8 %two
  %r = insertelement <4 x i32> %v, i32 %lane, i32 0""",
    "lane_to_write": "%r = insertelement <4 x i32> %v, i32 %x, i8 %two",
    "length_of_copy": """\
  call void @llvm.memmove.p1.p1.i8(ptr addrspace(1) %p, ptr addrspace(1) %q, i8 %two, i1 0)
  %r = freeze <4 x i32> %v""",
}


@pytest.mark.parametrize("use", USES)
def test_only_its_own_bits_count(harness, use):
    Path("t.ll").write_text(TEST.format(USES[use]))
    assert harness("verify", "t.ll").stdout.endswith("1 agree, 0 differ, 0 not checked\n")
