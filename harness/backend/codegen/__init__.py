"""The AMDGPU code generator. `pipeline` has its passes in order."""

from harness.backend.codegen import combines
from harness.backend.codegen.pipeline import PASSES, compile_module

__all__ = ["PASSES", "combines", "compile_module"]
