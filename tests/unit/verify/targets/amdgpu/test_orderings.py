"""LLVM's code for each ordering, scope and address space agrees, and needs all that it has."""

import random
import re
import subprocess
from itertools import product

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, environments, judge, with_body

from harness.verify.targets.amdgpu.listing import Listing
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
ACCESSES = re.compile(r"ds_|flat_|global_|buffer_|s_barrier|s_endpgm")
TRIALS = Trials(32)


def functions(count, seed, spaces="130", conventions=("", "amdgpu_kernel")):
    found = {}
    for kind, scope, space, convention in product(OPERATIONS, SCOPES, spaces, conventions):
        if kind.startswith("barrier") and space != "1":
            continue
        name = re.sub(r"\W", "_", f"{kind}.{scope}.{space}.{convention}")
        words = {"flag": f"ptr addrspace({space}) %flag", "scope": f'syncscope("{scope}")'}
        operation = OPERATIONS[kind].format(**words)
        result = "%r" if "%r =" in operation else "1"
        parts = {"operation": operation, "result": result, "convention": convention}
        found[name] = FUNCTION.format(name=name, space=space, **parts)
    return "".join(random.Random(seed).sample(list(found.values()), min(count, len(found))))


def compiled(llvm, target, ir, *flags):
    cpu, _, feature = target.partition("+")
    options = f"-mtriple=amdgcn-amd-amdhsa -mcpu={cpu}" + f" -mattr=+{feature}" * bool(feature)
    command = [llvm / "llc", *options.split(), *flags]
    run = subprocess.run(command, input=ir, capture_output=True, text=True)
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


def lacks_a_wait_for_its_write_back(judgement):
    """A fault of LLVM 22's, which docs/llvm-faults.md has."""
    return "comes before a wait for 'buffer_wbl2" in judgement.detail


@pytest.mark.parametrize("target", TARGETS)
def test_no_false_alarms(llvm, fuzz_scale, target):
    sources, assembly = compiled(llvm, target, functions(40 * fuzz_scale, target))
    listing = Listing(assembly)
    found = {name: judge(source, listing, TRIALS) for name, source in sources.items()}
    wrong = {name: each for name, each in found.items() if each.verdict.value != AGREES}
    assert {n: e.detail for n, e in wrong.items() if not lacks_a_wait_for_its_write_back(e)} == {}
    assert len(wrong) < len(found) / 8


def test_a_store_that_nothing_publishes_may_be_overwritten(llvm):
    ir = """define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, i32 %b) {
      store i32 %a, ptr addrspace(1) %p
      fence syncscope("workgroup") acq_rel
      store i32 %b, ptr addrspace(1) %p
      ret void }"""
    sources, assembly = compiled(llvm, "gfx900", ir)
    assert judge(sources["f"], Listing(assembly), TRIALS).verdict.value == AGREES


def is_needless(name, target, lost, lines):
    """By AMDGPUUsage. `lines` are the waits and the accesses that follow the edit."""
    is_gfx6_to_9 = not target.startswith("gfx1")
    if "tgsplit" in target and "vmcnt" not in lost and "lgkmcnt" in lost:
        return True  # there is no LDS
    if "cumode" in target and "workgroup" in name and lines[0].startswith(("ds_", "global_load")):
        return "lgkmcnt" not in lost and "dscnt" not in lost  # one cache serves the group in order
    is_local = "_local" in name or (is_gfx6_to_9 and "workgroup" in name)
    if lines[0].startswith("s_barrier") and is_gfx6_to_9 and "tgsplit" not in target:
        # All counters are drained there, whatever the fence orders.
        is_unordered = "wavefront" in name or "one_as" in name or "_global" in name
        return ("vmcnt" not in lost or is_local or "wavefront" in name) and (
            "lgkmcnt" not in lost or is_unordered
        )
    # A loop of cmpswaps waits for its first load, and so for all before it.
    return "fences" in name and lines[0].startswith(("flat_load", "global_load"))


@pytest.mark.parametrize("target", TARGETS)
def test_each_wait_and_cache_operation_is_needed(llvm, fuzz_scale, target):
    """For kernels whose atomics are in global memory, where the tables ask for the most."""
    ir = functions(8 * fuzz_scale, target, spaces="1", conventions=["amdgpu_kernel"])
    sources, assembly = compiled(llvm, target, ir)
    listing, caught, survivors = Listing(assembly), 0, []
    for name, source in sources.items():
        if judge(source, listing, TRIALS).verdict.value != AGREES:
            continue
        lines = [line.strip() for line in listing.bodies[name].split("\n")]
        for number, edit, body in weakened(listing.bodies[name]):
            if judge(source, with_body(assembly, name, body), TRIALS).verdict.value == DIFFERS:
                caught += 1
                continue
            lost = " ".join(set(lines[number].split()) - set(edit.split()))
            later = [line for line in lines[number + 1 :] if ACCESSES.match(line)]
            if not is_needless(name, target, lost, later):
                survivors.append((name, lines[number], lost, later[0]))
    assert survivors == []
    assert caught > 20


OVERWRITTEN = """define void @f(ptr addrspace(1) %p, i32 %x) {{
  %rare = icmp eq i32 %x, 1
  %value32 = select i1 %rare, i32 {constant}, i32 %x
  %value8 = trunc i32 %value32 to i8
  {operation}
  store atomic i32 0, ptr addrspace(1) %p syncscope("agent") release, align 4
  ret void
}}"""


@pytest.mark.parametrize("target", ["fiji", "gfx1030"])
@pytest.mark.parametrize(
    "operation",
    [
        "atomicrmw xchg ptr addrspace(1) %p, i32 %value32 monotonic",
        "atomicrmw add ptr addrspace(1) %p, i32 %value32 monotonic",
        "atomicrmw nand ptr addrspace(1) %p, i32 %value32 monotonic",
        "atomicrmw add ptr addrspace(1) %p, i8 %value8 monotonic",
        "cmpxchg ptr addrspace(1) %p, i32 0, i32 %value32 monotonic monotonic",
        "store atomic i32 %value32, ptr addrspace(1) %p monotonic, align 4",
    ],
)
def test_an_atomic_leaves_its_value_even_if_that_is_overwritten(llvm, target, operation):
    right, wrong = (OVERWRITTEN.format(constant=n, operation=operation) for n in (5, 58))
    sources, assembly = compiled(llvm, target, right)
    assert judge(sources["f"], Listing(assembly), Trials(512)).verdict.value == AGREES
    found = judge(sources["f"], Listing(compiled(llvm, target, wrong)[1]), Trials(512))
    assert "stores another value" in found.detail


FLOAT_SUM = """define amdgpu_kernel void @f(ptr addrspace(3) %sum, ptr addrspace(1) %out) {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %own
  %before = atomicrmw fadd ptr addrspace(3) %sum, float {added} syncscope("workgroup") monotonic
  store float %before, ptr addrspace(1) %own
  ret void
}}"""
ONLY_THE_FIRST_LANE = r"""v_readfirstlane_b32 s9, v0
  v_cmp_eq_u32_e32 vcc, s9, v0
  s_nop 4
  v_cndmask_b32_e32 \3, 0, \3, vcc
  \g<0>"""


@pytest.mark.parametrize(
    ("added", "strategy", "edit", "verdict"),
    [
        ("%x", "None", None, AGREES),
        (
            "3.0",
            "None",
            (r"ds_add_rtn_f32 (v\d+), (v\d+), (v\d+)", ONLY_THE_FIRST_LANE),
            NOT_CHECKED,
        ),
        ("3.0", "Iterative", None, NOT_CHECKED),
        ("3.0", "Iterative", (r"ubyte0(_e32 v\d+, v)", r"ubyte1\1"), NOT_CHECKED),
        ("%x", "Iterative", None, NOT_CHECKED),
        ("%x", "DPP", None, NOT_CHECKED),
    ],
)
def test_one_lane_is_no_evidence_for_a_sum_of_floats(llvm, added, strategy, edit, verdict):
    flag = f"-amdgpu-atomic-optimizer-strategy={strategy}"
    sources, assembly = compiled(llvm, "gfx900", FLOAT_SUM.format(added=added), flag)
    if edit:
        assembly, count = re.subn(*edit, assembly)
        assert count
    found = judge(sources["f"], Listing(assembly), TRIALS)
    assert found.verdict.value == verdict, found.detail
