"""usage: harness opt [OPTION...] [FILE]

Run passes on a module of LLVM IR, given as text or bitcode in FILE or on standard input.
"""

import sys

from harness.backend.instcombine import run_instcombine
from harness.commands import compiler
from harness.errors import Error, unknown_name
from harness.files import encode
from harness.ir import llvm
from harness.ir.attributes import add_target_attributes, function_names
from harness.ir.reader import read_module
from harness.ir.writer import write_module
from harness.options import Option, parse, with_response_files

PASSES = ["instcombine", "verify"]
OPTIONS = [
    Option("S", "Write text instead of bitcode"),
    Option("passes", f"The passes to run: {', '.join(PASSES)}", "A,B", alias="p"),
    Option("instcombine", "The same as -passes=instcombine"),
    Option("verify", "The same as -passes=verify; input and output are always verified"),
    Option("disable-output", "Write nothing"),
    *compiler.OPTIONS,
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, with_response_files(words))
    passes = arguments.items("passes") + [name for name in PASSES if arguments.flag(name)]
    for name in passes:
        if name not in PASSES:
            raise unknown_name("pass", name, PASSES)
    target = compiler.make_target(arguments)
    with compiler.observing(arguments, ["instcombine"]) as observer:
        source = compiler.read_source(arguments)
        text = original = llvm.load(source, arguments.value("mtriple"))
        if "instcombine" in passes:
            module = read_module(text, source)
            target.triple = module.triple
            if run_instcombine(module, text, target, observer):
                text = llvm.reprint(write_module(module), source.name)
    if target.cpu or target.features:
        features = ",".join(f if f[0] in "+-" else f"+{f}" for f in target.features)
        functions = function_names(original)
        text = add_target_attributes(text, source.name, functions, target.cpu, features)

    if arguments.flag("disable-output"):
        return 0
    output = arguments.value("o", "-")
    if not arguments.flag("S") and output == "-" and sys.stdout.isatty():
        raise Error("refusing to write bitcode to a terminal; use -S for text, or -o FILE")
    compiler.write_output(output, encode(text) if arguments.flag("S") else llvm.to_bitcode(text))
    return 0
