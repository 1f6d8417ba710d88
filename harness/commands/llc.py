"""usage: harness llc [OPTION...] [FILE]

Compile a module of LLVM IR to AMDGPU assembly. FILE.ll becomes FILE.s, and standard input goes
to standard output, unless -o says otherwise.
"""

import re

from harness.backend.amdgpu.pipeline import PASSES, compile_module
from harness.commands import compiler
from harness.errors import Error
from harness.files import encode
from harness.ir import llvm
from harness.ir.reader import read_module
from harness.options import Option, parse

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
    Option("global-isel", "Accepted; one selector serves both"),
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, words)
    target = compiler.make_target(arguments)
    target.simplifies_ir = not arguments.value("start-before")
    observer = compiler.make_observer(arguments, PASSES)
    for name in ("denormal-fp-math", "denormal-fp-math-f32"):
        if arguments.value(name):
            target.attributes[name] = arguments.value(name)
    if arguments.flag("enable-no-signed-zeros-fp-math"):
        target.attributes["no-signed-zeros-fp-math"] = "true"
    source = compiler.read_source(arguments)

    module = read_module(
        llvm.load(source, arguments.value("mtriple"), fallback_triple="amdgcn"), source
    )
    target.triple = module.triple
    if arguments.value("march"):
        target.triple = "amdgcn" + re.sub("^[^-]*", "", target.triple)
    if not target.is_amdgpu:
        raise Error(f"cannot compile for '{target.triple}'; the only architecture is amdgcn")
    text = compile_module(module, source, target, observer, arguments.flag("verify-machineinstrs"))

    from_stdin = arguments.positional in ([], ["-"])
    default = "-" if from_stdin else re.sub(r"\.(ll|bc)$", "", source.name) + ".s"
    compiler.write_output(arguments.value("o", default), encode(text))
    return 0
