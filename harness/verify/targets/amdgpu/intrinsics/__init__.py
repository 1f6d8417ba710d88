"""The meanings of `llvm.amdgcn.*` in IR."""
