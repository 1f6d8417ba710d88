"""usage: harness llc [OPTION...] [FILE]

Compile a module of LLVM IR to AMDGPU assembly. FILE.ll becomes FILE.s, and standard input goes
to standard output, unless -o says otherwise.
"""

import re

from harness.backend.amdgpu.pipeline import PASSES, compile_module
from harness.backend.amdgpu.target.tuning import TUNING_SWITCHES, TUNING_VALUES
from harness.backend.target import Observer, Target
from harness.commands import compiler
from harness.errors import Error
from harness.files import encode
from harness.ir import llvm
from harness.ir.layout import AMDGPU
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.options import Arguments, Option, parse, with_response_files

# LLVM's passes up to selection. Starting at any of them skips the simplification of the IR.
_START_POINTS = (
    "amdgpu-codegenprepare",
    "amdgpu-lower-kernel-arguments",
    "codegenprepare",
    "amdgpu-late-codegenprepare",
    "amdgpu-unify-divergent-exit-nodes",
    "structurizecfg",
    "si-annotate-control-flow",
    "amdgpu-isel",
)
_DENORMAL_MODES = ("ieee", "preserve-sign")
_TUNING = "Only tunes LLVM; here it does nothing"
OPTIONS = [
    Option("march", "The architecture, if there is no triple", choices=("amdgcn",)),
    *compiler.OPTIONS,
    Option("verify-machineinstrs", "Check the machine code after every pass"),
    Option("enable-no-signed-zeros-fp-math", "Give all arithmetic the nsz flag"),
    Option(
        "denormal-fp-math", "The denormal mode of functions without one", choices=_DENORMAL_MODES
    ),
    Option("denormal-fp-math-f32", "Likewise, for float alone", choices=_DENORMAL_MODES),
    Option("start-before", "Skip what LLVM does before this pass", "PASS", choices=_START_POINTS),
    Option(
        "amdhsa-code-object-version",
        "Overrides the module's; 6 by default",
        choices=("4", "5", "6"),
    ),
    Option("amdgcn-skip-cache-invalidations", "A fence that acquires invalidates no cache"),
    Option("show-mc-encoding", "Refused; llvm-mc -show-encoding adds them to our output"),
    Option("filetype", "There is only assembly", choices=("asm",)),
    Option(
        "fp-contract", "Accepted; only the IR's flags let us fuse", choices=("fast", "on", "off")
    ),
    Option("global-isel", "Accepted; one selector serves both"),
    Option("O", "Accepted; every level gives the same code", choices=("0", "1", "2", "3")),
    *(Option(name, _TUNING) for name in TUNING_SWITCHES),
    *(Option(name, _TUNING, "VALUE") for name in TUNING_VALUES),
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, with_response_files(words))
    if arguments.flag("show-mc-encoding"):
        raise Error("cannot show encodings; pipe the assembly through llvm-mc -show-encoding")
    target = compiler.make_target(arguments)
    target.invalidates_caches = not arguments.flag("amdgcn-skip-cache-invalidations")
    target.simplifies_ir = not arguments.value("start-before")
    target.code_object_version = int(arguments.value("amdhsa-code-object-version", "0"))
    for name in ("denormal-fp-math", "denormal-fp-math-f32"):
        if arguments.value(name):
            target.attributes[name] = arguments.value(name)
    if arguments.flag("enable-no-signed-zeros-fp-math"):
        target.attributes["no-signed-zeros-fp-math"] = "true"
    with compiler.observing(arguments, PASSES) as observer:
        source = compiler.read_source(arguments)
        text = _compiled(source, target, observer, arguments)

    from_stdin = arguments.positional in ([], ["-"])
    default = "-" if from_stdin else re.sub(r"\.(ll|bc)$", "", source.name) + ".s"
    compiler.write_output(arguments.value("o", default), encode(text))
    return 0


def _compiled(source: Source, target: Target, observer: Observer, arguments: Arguments) -> str:
    ir = llvm.load(source, arguments.value("mtriple"), fallback_triple="amdgcn")
    module = Symbols(ir, source, AMDGPU)
    target.triple = module.triple
    if arguments.value("march"):
        target.triple = "amdgcn" + re.sub("^[^-]*", "", target.triple)
    if not target.is_amdgpu:
        raise Error(f"cannot compile for '{target.triple}'; the only architecture is amdgcn")
    return compile_module(module, source, target, observer, arguments.flag("verify-machineinstrs"))
