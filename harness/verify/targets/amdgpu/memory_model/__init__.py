"""AMDGPU's memory model: races in the IR, and the waits and cache operations of the output."""
