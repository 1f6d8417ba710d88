"""LLVM's comparison predicates: their negations, and the hardware's names for them."""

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

# An unordered predicate is the negation of an ordered one, and is named as such.
FLOAT_CONDITIONS = {
    "oeq": "eq",
    "one": "lg",
    "olt": "lt",
    "ole": "le",
    "ogt": "gt",
    "oge": "ge",
    "ord": "o",
    "une": "neq",
    "ueq": "nlg",
    "uge": "nlt",
    "ugt": "nle",
    "ule": "ngt",
    "ult": "nge",
    "uno": "u",
}
INTEGER_CONDITIONS = ("eq", "ne", "lt", "le", "gt", "ge")


def swapped(condition: str) -> str:
    """The hardware condition that holds with the operands exchanged."""
    return condition if "lg" in condition else condition.translate(str.maketrans("lg", "gl"))
