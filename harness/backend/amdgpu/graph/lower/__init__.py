"""Turns an IR function into a graph of scalars. Whatever we refuse is refused here."""

from harness.backend.amdgpu.graph.lower.blocks import lower

__all__ = ["lower"]
