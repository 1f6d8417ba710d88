"""Runs AMDGPU assembly text. Each input gets a wave of its own, in which one lane is active."""

from harness.verify.amdgpu.run import emulate

__all__ = ["emulate"]
