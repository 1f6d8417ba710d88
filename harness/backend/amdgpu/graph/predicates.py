"""The negation of each of LLVM's comparison predicates."""

_OPPOSITES = {
    "icmp": "eq ne  slt sge  sle sgt  ult uge  ule ugt",
    "fcmp": "oeq une  one ueq  olt uge  ole ugt  ogt ule  oge ult  ord uno",
}
INVERSE = {
    op: {
        first: second
        for pair in map(str.split, pairs.split("  "))
        for first, second in (pair, pair[::-1])
    }
    for op, pairs in _OPPOSITES.items()
}
