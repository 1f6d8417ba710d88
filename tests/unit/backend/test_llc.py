"""What llc gives a loader, which command lines it takes, and what it refuses."""

import re
import subprocess
from pathlib import Path

import pytest

from harness.backend.amdgpu.allocate import assign
from harness.backend.amdgpu.machine.opcodes import OPCODES
from harness.backend.amdgpu.target.processors import PROCESSORS
from harness.backend.amdgpu.target.tuning import TUNING_FEATURES, TUNING_SWITCHES, TUNING_VALUES
from harness.backend.rules import load_rules
from harness.errors import Error

KERNEL = """
@tile = internal addrspace(3) global [4 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  store volatile i32 %x, ptr addrspace(3) @tile
  fence acquire
  store i32 %x, ptr addrspace(1) %out
  ret void
}
"""


@pytest.fixture
def llc(harness):
    def run(text, *options):
        Path("in.ll").write_text(text)
        return harness("llc", "in.ll", "-o", "-", *options)

    return run


def tool(*words, text=""):
    return subprocess.run(words, input=text, capture_output=True, text=True, check=True).stdout


def assemble(llvm, text, triple, cpu):
    tool(llvm / "llvm-mc", f"-triple={triple}", f"-mcpu={cpu}", "-filetype=obj", "-o=o", text=text)
    return "o"


def test_we_know_llvms_processors(llvm):
    listing = subprocess.run([llvm / "llc", "-mtriple=amdgcn", "-mcpu=help"], capture_output=True)
    names = re.findall(r"(\S+) +- Select the", listing.stderr.decode())
    assert {name for name in names if not name.startswith("gfx125")} == set(PROCESSORS)


@pytest.mark.parametrize("system", ["amdhsa", "amdpal"])
def test_each_processor_gets_a_code_object(llc, llvm, system):
    triple = f"amdgcn-amd-{system}"
    for cpu, (name, row) in PROCESSORS.items():
        if cpu == name != "generic" and (row.flat or system != "amdhsa"):
            compiled = llc(KERNEL, f"-mtriple={triple}", f"-mcpu={cpu}").stdout
            notes = tool(llvm / "llvm-readelf", "-n", assemble(llvm, compiled, triple, cpu))
            assert re.search(r"\.(group_segment_fixed|lds)_size: +16\n", notes), cpu


@pytest.mark.parametrize(
    ("system", "field"),
    [("amdhsa", '.symbol: "__unnamed_1.kd"'), ("amdpal", '.entry_point_symbol: "__unnamed_1"')],
)
def test_the_note_names_the_symbol_of_an_unnamed_kernel(llc, system, field):
    text = "define amdgpu_kernel void @0() { ret void }"
    compiled = llc(text, f"-mtriple=amdgcn-amd-{system}", "-mcpu=gfx900").stdout
    assert "\n__unnamed_1:" in compiled and field in compiled


def test_data_has_llvms_bytes(llc, llvm):
    text = """
    @a = addrspace(4) constant { i8, double, [3 x i16] } { i8 1, double -2.5, [3 x i16] [i16 1, i16 -1, i16 7] }
    @b = addrspace(4) constant [5 x i8] c"a\\00\\FF\\22z"
    @c = addrspace(4) constant { [40 x i8], <3 x half> } { [40 x i8] zeroinitializer, <3 x half> splat (half 1.0) }
    """  # noqa: E501
    theirs = tool(llvm / "llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", text=text)
    ours = llc(text, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900").stdout
    dumps = [
        tool(
            llvm / "llvm-readelf", "-x.rodata", assemble(llvm, each, "amdgcn-amd-amdhsa", "gfx900")
        )
        for each in (theirs, ours)
    ]
    assert "000004c0" in dumps[0] and dumps[0] == dumps[1]


@pytest.mark.parametrize("cpu", ["tahiti", "gfx900", "gfx1030", "gfx1100"])
def test_formats_have_llvms_names(llc, llvm, cpu):
    call = "call void @llvm.amdgcn.raw.tbuffer.store.f32(float %x, <4 x i32> %b, i32 0, i32 0, i32"
    stores = "".join(f"{call} {code}, i32 0)\n" for code in range(128))
    text = f"define amdgpu_ps void @f(<4 x i32> inreg %b, float %x) {{\n{stores} ret void }}"
    theirs = tool(llvm / "llc", "-mtriple=amdgcn", f"-mcpu={cpu}", text=text)
    formats = [
        re.findall(r"format:\S+", each) for each in (theirs, llc(text, f"-mcpu={cpu}").stdout)
    ]
    assert len(formats[0]) == 127 and formats[0] == formats[1]


def test_tuning_changes_nothing(llc):
    options = [f"-{name}" for name in TUNING_SWITCHES] + [f"-{name}=1" for name in TUNING_VALUES]
    options += ["-O3", *(f"-mattr=+{name}" for name in TUNING_FEATURES)]
    assert "s_endpgm" in llc(KERNEL, "-mcpu=gfx900").stdout
    assert llc(KERNEL, "-mcpu=gfx900", *options).stdout == llc(KERNEL, "-mcpu=gfx900").stdout


def test_an_option_that_asks_for_other_output_is_honoured_or_refused(llc):
    assert "buffer_wbinvl1" in llc(KERNEL, "-mcpu=gfx900").stdout
    skipped = llc(KERNEL, "-mcpu=gfx900", "-amdgcn-skip-cache-invalidations").stdout
    assert "s_endpgm" in skipped and "buffer_wbinvl1" not in skipped
    assert "cannot show encodings" in llc(KERNEL, "-show-mc-encoding").stderr
    assert "did you mean '-enable-misched'" in llc(KERNEL, "-enable-mished").stderr


LOAD_TEXEL = (
    "call {} @llvm.amdgcn.image.load.1d(i32 {}, {} 1, <8 x i32> splat (i32 1), i32 0, i32 0)"
)


@pytest.mark.parametrize(
    ("body", "what"),
    [
        ("br i1 %c, label %a, label %b\na: br label %b\nb: br label %a\nz:", "a loop with more"),
        (
            "%v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %d, i32 0, i32 0, i32 0)\n"
            "store float %v, ptr addrspace(1) null",
            "a descriptor or scalar offset that differs between lanes",
        ),
        ("%r = call float @sqrtf(float 2.0)", "a call"),  # it may set errno
        ("%r = call float @fabsf(float 2.0) nobuiltin", "a call"),
        (
            "%r = call float @llvm.amdgcn.interp.p1.f16(float 0.0, i32 1, i32 2, i1 0, i32 0)",
            "'llvm.amdgcn.interp.p1.f16'",
        ),
        (
            "call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) null, ptr addrspace(1) null,"
            " i64 257, i1 0)",
            "a copy whose length",
        ),
        (LOAD_TEXEL.format("float", 1, "i64"), "an image address of the type 'i64'"),
        (LOAD_TEXEL.format("float", 1, "i8"), "an image address of the type 'i8'"),
        (LOAD_TEXEL.format("<2 x double>", 0, "i32"), "a texel of the type '<2 x double>'"),
    ],
)
def test_refusals(llc, body, what):
    library = "declare float @sqrtf(float)\ndeclare float @fabsf(float)\n"
    text = f"{library}define void @f(i1 %c, <4 x i32> %d) {{\n{body}\nret void\n}}"
    assert f"in function @f: cannot compile {what}" in llc(text, "-mcpu=gfx900").stderr


def test_a_quoted_attribute_is_no_calling_convention(llc):
    assert "s_setpc_b64" in llc('define "access"="x" i32 @f() { ret i32 0 }').stdout
    refused = llc("define ghccc void @f() { ret void }").stderr
    assert "cannot compile the calling convention 'ghccc'" in refused


def test_the_checker_notices_two_values_in_one_register(llc, monkeypatch):
    text = """define float @f(float %x, float %y) {
      %sum = fadd float %x, %y
      %product = fmul float %sum, %x
      %result = fsub float %product, %y
      ret float %result
    }"""
    assert llc(text, "-verify-machineinstrs").returncode == 0
    place = assign._Allocator.place

    def carelessly(self, register, choices):
        self.start[register] = 0
        return place(self, register, choices)

    monkeypatch.setattr(assign._Allocator, "place", carelessly)
    assert (
        "after allocate: a source has lost its value" in llc(text, "-verify-machineinstrs").stderr
    )


def test_an_unknown_opcode_names_the_table():
    with pytest.raises(Error, match=r"did you mean 'v_bfe_u32'.*machine/opcodes\.py"):
        OPCODES["v_bfe_u23"]


def test_a_new_file_of_rules_is_loaded(tmp_path, monkeypatch):
    (tmp_path / "more_folds").mkdir()
    (tmp_path / "more_folds/__init__.py").write_text("")
    (tmp_path / "more_folds/new.py").write_text("raise LookupError('loaded')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(LookupError, match="loaded"):
        load_rules("more_folds")


@pytest.mark.parametrize(
    ("cpu", "policy", "load"),
    [
        ("tahiti", 1, r"\tbuffer_load_dword .* glc\n"),
        ("tahiti", 2, r"\ts_buffer_load_dword .* 0x5\n"),
        ("tonga", 1, r"\ts_buffer_load_dword .* glc\n"),
        ("gfx942", 1, r"\ts_buffer_load_dword .* glc\n"),
        ("gfx942", 16, r"\tbuffer_load_dword .* sc1\n"),
        ("gfx1200", 4, r"\tbuffer_load_b32 .* th:TH_LOAD_NT_RT\n"),
    ],
)
def test_a_load_is_scalar_only_if_it_can_keep_its_cache_policy(harness, cpu, policy, load):
    Path("load.ll").write_text(f"""
define float @f(<4 x i32> inreg %buffer) {{
  %data = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 20, i32 {policy})
  ret float %data
}}""")
    compiled = harness("llc", "-mtriple=amdgcn", f"-mcpu={cpu}", "load.ll", "-o", "-")
    assert re.search(load, compiled.stdout), compiled.stdout


@pytest.mark.parametrize("space", [0, 1, 2, 3, 4, 5, 6, 8, 9])
def test_a_pointer_argument_is_of_the_kind_that_llvm_says(llc, llvm, space):
    kernel = f"define amdgpu_kernel void @k(ptr addrspace({space}) %p) {{ ret void }}"
    options = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"]
    ours, theirs = llc(kernel, *options).stdout, tool(llvm / "llc", *options, text=kernel)
    field = r'\.(address_space|value_kind): +"?(?!hidden)(\w+)'
    assert re.findall(field, ours) == re.findall(field, theirs) != []


@pytest.mark.parametrize("type_", ["ptr addrspace(7)", "{ i8, [2 x <2 x ptr addrspace(7)>] }"])
def test_a_fat_pointer_is_refused_as_a_kernels_argument(llc, type_):
    kernel = f"define amdgpu_kernel void @k({type_} %p) {{ ret void }}"
    assert "cannot compile a fat pointer" in llc(kernel, "-mcpu=gfx900").stderr


def test_gfx12_waits_after_a_compare_that_writes_the_pair_that_it_reads(llc):
    shader = """
define amdgpu_cs float @f(float inreg %x) {
  %power = call float @llvm.exp2.f32(float %x)
  ret float %power
}"""
    compiled = llc(shader, "-mtriple=amdgcn", "-mcpu=gfx1200").stdout
    assert re.search(r"v_cmp_lt_f32_e64 s1, s0, .*\n\ts_wait_alu 0xf1fd\n", compiled), compiled
