"""Shorthands for the tests of `harness verify`."""

from harness.ir import llvm
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.runner.command import Command
from harness.verify.amdgpu.listing import Listing
from harness.verify.environment import Environment
from harness.verify.judge import judge
from harness.verify.verdicts import Trials

AGREES, DIFFERS, NOT_CHECKED = "agrees", "differs", "not checked"


def environments(ir, options=""):
    """One for each function, by its name."""
    command = Command(("llc", *options.split()))
    text = llvm.load(Source("test.ll", ir.encode()), command.option("mtriple") or "amdgcn")
    module = Symbols(text)
    return {name: Environment(f, command, module) for name, f in module.functions.items()}


def refines(source, target, options=""):
    """The judgement on two versions of @f."""
    return judge(environments(source, options)["f"], environments(target, options)["f"], Trials())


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
