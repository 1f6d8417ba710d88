"""The AMDGPU code generator. `pipeline` has its passes in order."""
