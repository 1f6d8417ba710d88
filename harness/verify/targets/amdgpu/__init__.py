"""Runs AMDGPU assembly text in waves, and holds it to a run of the IR for each lane."""
