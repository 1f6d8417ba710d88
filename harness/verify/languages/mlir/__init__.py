"""MLIR's core dialects. We translate both sides to LLVM IR ourselves, and judge that."""
