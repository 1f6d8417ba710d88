"""Functions of MLIR for the tests, and ways to judge them."""

import os
import re
import subprocess
from pathlib import Path

from harness.ir.source import Source
from harness.runner.command import Command
from harness.verify.suite.modules import Request, judgements
from harness.verify.toolchain import Printer, Toolchain
from harness.verify.verdicts import Trials

PARTS = Path(__file__).with_name("operations.mlir").read_text().split("// -----\n")
STRUCTURED = {re.findall(r"func.func @(\w+)", part)[-1]: part for part in PARTS}


def opt(text, *options, check=True):
    command = ["mlir-opt-22", *options]
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=check
    ).stdout


def judged(source, output, *options, **trials):
    sides = Source("test.mlir", source.encode()), Source("output", output.encode())
    tools = Toolchain(printer=Printer(("mlir-opt-22",), None, tuple(os.environ.items())))
    request = Request(Trials(200, **trials), toolchain=tools)
    return judgements(*sides, Command(("mlir-opt", *options)), request)
