"""The languages, targets and engines that the judge has. A new one is added here."""

from harness.verify.engines.sampling import Sampling
from harness.verify.engines.solver.engine import SolverEngine
from harness.verify.judge import Engine, Language, Target
from harness.verify.languages.llvm import LLVMIR
from harness.verify.languages.mlir.language import MLIR
from harness.verify.targets.amdgpu.intrinsics.formulas import GpuMachine
from harness.verify.targets.amdgpu.platform import GpuPlatform
from harness.verify.targets.amdgpu.target import AmdgpuTarget
from harness.verify.targets.cpu.target import CpuTarget
from harness.verify.targets.ir.target import IRTarget
from harness.verify.targets.unknown import UnknownTarget

# IR for any machine may call AMDGPU's intrinsics, as a test without a triple does.
IR = IRTarget(GpuPlatform)
# The first that takes an output has it.
TARGETS: list[Target] = [IR, AmdgpuTarget(), CpuTarget(), UnknownTarget()]
LANGUAGES: list[Language] = [LLVMIR(TARGETS), MLIR(IR)]
ENGINES: list[Engine] = [Sampling(), SolverEngine(GpuMachine)]  # in the order in which they run
