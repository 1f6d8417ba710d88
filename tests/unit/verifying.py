"""Shorthands for the tests of `harness verify`."""

import os
import re
import subprocess
from contextlib import suppress
from types import SimpleNamespace

import numpy as np

from harness.ir import llvm
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.runner.command import Command
from harness.verify import judge as core
from harness.verify import reports
from harness.verify.engines.solver.proofs import prove
from harness.verify.langref.environment import Environment
from harness.verify.model.behaviour import Differs
from harness.verify.model.world import Globals
from harness.verify.parts import ENGINES, IR
from harness.verify.runs import Refuted, Runs
from harness.verify.smt.terms import Obstacle
from harness.verify.suite.modules import Request, judgements
from harness.verify.targets.amdgpu.intrinsics.formulas import GpuMachine
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.platform import GpuPlatform
from harness.verify.targets.amdgpu.target import Compiled
from harness.verify.targets.ir.case import IRCase
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import DEFAULT_COUNT, NotChecked, Trials

AGREES, DIFFERS, NOT_CHECKED = "agrees", "differs", "not checked"
PROVED, BOUNDED, SAMPLED = "proved", "bounded", "sampled"


def environments(ir, options=""):
    """One for each function, by its name."""
    command = Command(("llc", *options.split()))
    text = llvm.load(Source("test.ll", ir.encode()), command.option("mtriple") or "amdgcn")
    module = Symbols(text)
    return {name: Environment(f, command, module) for name, f in module.functions.items()}


def judge(source, output, trials):
    """`output` is the environment of a function, or a listing. The result is also put in words."""
    is_ir = isinstance(output, Environment)
    unit = IR.pair(source, output) if is_ir else Compiled(source, output)
    found = core.Judge(ENGINES, trials).unit(unit)
    return SimpleNamespace(
        verdict=found.verdict,
        reason=found.reason,
        basis=found.basis,
        detail=reports.described(found),
    )


def refines(source, target, options=""):
    """The judgement on two versions of @f."""
    return judge(environments(source, options)["f"], environments(target, options)["f"], Trials())


def proof_of(source, output, trials=None):
    """What the solver makes of two environments by itself: a basis, or that they differ."""
    runs = Runs(IRCase(source, output, GpuPlatform, Globals()), trials or Trials())
    try:
        with suppress(Obstacle, NotChecked), np.errstate(all="ignore"):
            runs.case.check_interface()
            prove(runs, runs.case.pair, GpuMachine(source))
    except (Refuted, Differs):
        return DIFFERS
    return runs.proof.basis.value


def runs_as(source, assembly, options="-mcpu=gfx900"):
    """The judgement on assembly for @f, whose instructions may be separated by slashes."""
    return judge(
        environments(source, options)["f"],
        Listing("f:\n" + assembly.replace(" / ", "\n")),
        Trials(),
    )


def with_body(assembly, name, body):
    """The listing, with other code for one function."""
    listing = Listing(assembly)
    listing.bodies[name] = body
    return listing


def side(case, number):
    """A case is one text. `«old|new»` is where the output differs, and `;` ends a line."""
    text = re.sub(r"«(.*?)\|(.*?)»", lambda found: found[number], case, flags=re.DOTALL)
    return text.replace(";", "\n")


def in_modules(source, output, *options, inputs=DEFAULT_COUNT):
    """The judgement on each cell of a module. Without options, it is as under `--ir`."""
    sides = Source("before.ll", source.encode()), Source("after.ll", output.encode())
    return judgements(*sides, Command(("opt", *options)), Request(Trials(inputs)))


def compiled_for(ir, options):
    """By LLVM."""
    command = ["llc-22", *options.split()]
    return subprocess.run(command, input=ir, capture_output=True, text=True, check=True).stdout


def said_of(ir, listing, options, inputs=200):
    """The verdict on each function of a listing for a CPU, with its headline."""
    sides = Source("test.ll", ir.encode()), Source("test.s", listing.encode())
    request = Request(Trials(inputs), toolchain=Toolchain(os.environ["PATH"]))
    found = judgements(*sides, Command(("llc", *options.split())), request)
    return {name: f"{each.verdict.value}: {reports.headline(each)}" for name, each in found.items()}
