"""A table for each dialect, with the meaning that its documentation gives."""

from harness.verify.languages.mlir.dialects import (
    affine,
    arith,
    cf,
    func,
    index,
    math,
    memref,
    scf,
    ub,
    vector,
    vector_memory,
    vector_reductions,
    views,
)

_MODULES = (affine, arith, cf, func, index, math, memref, scf, ub, views)
_OF_VECTORS = (vector, vector_memory, vector_reductions)
MEANINGS = {name: own for each in (*_MODULES, *_OF_VECTORS) for name, own in each.TABLE.items()}
