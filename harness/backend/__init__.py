"""The compiler under test: an instcombine and an AMDGPU code generator."""

from importlib import import_module

from harness.backend.rules import REGISTRY, Rule


def all_rules() -> list[Rule]:
    """The rules of both tools. Each tool by itself loads only its own."""
    for package in ("instcombine", "amdgpu.pipeline"):
        import_module(f"harness.backend.{package}")
    return list(REGISTRY.values())
