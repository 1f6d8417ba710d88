"""What a listing says outside a function's body must not be hidden by a cached verdict."""

import pytest
from verifying import AGREES, DIFFERS

from harness.cache import Cache
from harness.ir.source import Source
from harness.runner.command import Command
from harness.verify.suite.modules import Request, judgements

LLC = Command(("llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"))
SEVEN = "define i32 @f() { ret i32 7 }"
BY_SYMBOL = """f: / s_waitcnt 0 {0} / v_mov_b32 v0, .Lseven / s_setpc_b64 s[30:31] {0}
.Lfunc_end0: / .set .Lseven, {1}"""
KERNEL = """define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void }"""
STORE = """f: / s_load_dwordx2 s[0:1], s[8:9], 0x0 / v_mov_b32 v0, 0 / s_waitcnt lgkmcnt(0)
global_store_dword v0, v0, s[0:1] / s_endpgm / .Lfunc_end0:"""

CASES = {
    "symbol": (SEVEN, BY_SYMBOL.format("", 7), BY_SYMBOL.format("", 8)),
    "symbol_between_quotes": (SEVEN, BY_SYMBOL.format('; "', 7), BY_SYMBOL.format('; "', 8)),
    "empty_descriptor": (KERNEL, STORE, f"{STORE} / .amdhsa_kernel f / .end_amdhsa_kernel"),
}


@pytest.mark.parametrize(("ir", "right", "wrong"), CASES.values(), ids=CASES)
def test_a_change_beside_the_body_is_judged(cache_folder, ir, right, wrong):
    def verdict(assembly):
        after = Source("t.s", assembly.replace(" / ", "\n").encode())
        request = Request(cache=Cache(cache_folder))
        return judgements(Source("t.ll", ir.encode()), after, LLC, request)["f"].verdict.value

    assert verdict(right) == AGREES
    assert verdict(wrong) == DIFFERS
