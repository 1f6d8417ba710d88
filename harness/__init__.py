"""A FileCheck-compatible regression test harness, with a small AMDGPU backend to test."""

__version__ = "0.1.0"
