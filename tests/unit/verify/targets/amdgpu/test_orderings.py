"""LLVM's code for each ordering, scope and address space agrees, and needs all that it has."""

import random
import re
import subprocess
from itertools import product

from verifying import environments

from harness.verify.verdicts import Trials

TARGETS = """hawaii fiji gfx900 gfx90a gfx90a+tgsplit gfx942 gfx942+tgsplit gfx1010 gfx1030
    gfx1030+cumode gfx1100 gfx1200 gfx1200+cumode""".split()
SCOPES = ["wavefront", "workgroup", "agent", "", "workgroup-one-as", "agent-one-as"]
ONLY = '!mmra !{{!"amdgpu-synchronize-as", !"%s"}}'
OPERATIONS = {
    "relaxed_load": "%r = load atomic i32, {flag} {scope} monotonic, align 4",
    "acquire_load": "%r = load atomic i32, {flag} {scope} acquire, align 4",
    "ordered_load": """store atomic i32 1, ptr addrspace(1) %after {scope} seq_cst, align 4
        %r = load atomic i32, {flag} {scope} seq_cst, align 4""",
    "release_store": "store atomic i32 %id, {flag} {scope} release, align 4",
    "volatile_store": "store atomic volatile i32 %id, {flag} {scope} monotonic, align 4",
    "exchange": "%r = atomicrmw xchg {flag}, i32 %id {scope} acq_rel",
    "unused_sum": "%unused = atomicrmw add {flag}, i32 %id {scope} acquire",
    "loop": "%r = atomicrmw nand {flag}, i32 %id {scope} seq_cst",
    "compare": """%pair = cmpxchg {flag}, i32 0, i32 %id {scope} release acquire
        %r = extractvalue {{i32, i1}} %pair, 0""",
    "fences": """fence {scope} release
        %r = atomicrmw or {flag}, i32 %id {scope} monotonic
        fence {scope} acquire""",
    "total_fence": """fence {scope} seq_cst
        %r = load atomic i32, {flag} {scope} monotonic, align 4""",
    **{
        f"barrier{name}": f"""fence {{scope}} release{tag}
            call void @llvm.amdgcn.s.barrier()
            fence {{scope}} acquire{tag}"""
        for name, tag in [("", ""), *((f"_{n}", f", {ONLY % n}") for n in ("local", "global"))]
    },
}
# With plain accesses to both memories on either side.
FUNCTION = """define {convention} void @{name}(ptr addrspace(1) %global, ptr addrspace(3) %lds,
    ptr addrspace({space}) %flags) "amdgpu-flat-work-group-size"="1,128" {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %before = getelementptr [4 x i32], ptr addrspace(1) %global, i32 %id
  %near = getelementptr [4 x i32], ptr addrspace(3) %lds, i32 %id
  %after = getelementptr i32, ptr addrspace(1) %before, i32 2
  %far = getelementptr i32, ptr addrspace(3) %near, i32 2
  %flag = getelementptr i32, ptr addrspace({space}) %flags, i32 %id
  store i32 %id, ptr addrspace(1) %before
  store i32 %id, ptr addrspace(3) %near
  {operation}
  %a = load i32, ptr addrspace(1) %after
  %b = load i32, ptr addrspace(3) %far
  %sum = add i32 %a, %b
  %all = add i32 %sum, {result}
  store i32 %all, ptr addrspace(1) %after
  ret void
}}
"""
WAITS = re.compile(r"s_wait|s_nop|s_barrier|buffer_(wb|gl|inv)|global_(wb|inv)")
TRIALS = Trials(32)


def functions(count, seed):
    found = {}
    for kind, scope, space, convention in product(OPERATIONS, SCOPES, "130", ["", "amdgpu_kernel"]):
        if kind.startswith("barrier") and space != "1":
            continue
        name = re.sub(r"\W", "_", f"{kind}.{scope}.{space}.{convention}")
        words = {"flag": f"ptr addrspace({space}) %flag", "scope": f'syncscope("{scope}")'}
        operation = OPERATIONS[kind].format(**words)
        result = "%r" if "%r =" in operation else "1"
        parts = {"operation": operation, "result": result, "convention": convention}
        found[name] = FUNCTION.format(name=name, space=space, **parts)
    return "".join(random.Random(seed).sample(list(found.values()), min(count, len(found))))


def compiled(llvm, target, count):
    cpu, _, feature = target.partition("+")
    options = f"-mtriple=amdgcn-amd-amdhsa -mcpu={cpu}" + f" -mattr=+{feature}" * bool(feature)
    ir = functions(count, target)
    run = subprocess.run([llvm / "llc", *options.split()], input=ir, capture_output=True, text=True)
    assert not run.returncode, run.stderr
    return environments(ir, options), run.stdout


def weakened(body):
    """Without one wait, one of its counters, one cache operation or one cache bit."""
    lines = body.split("\n")
    for number, line in enumerate(lines):
        bits = [] if "atomic" in line else ["glc", "dlc", "sc0"]
        parts = re.findall(
            rf" (?:{'|'.join([*bits, 'sc1'])}|scope:\w+|\w+cnt\(\d+\))(?=\s|$)", line
        )
        edits = [
            line.replace(part, "") for part in parts if line.split() != ["s_waitcnt", part[1:]]
        ]
        for edit in edits + [""] * bool(WAITS.match(line.strip())):
            yield number, edit, "\n".join([*lines[:number], edit, *lines[number + 1 :]])
