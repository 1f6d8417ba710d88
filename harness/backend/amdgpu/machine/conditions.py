"""The hardware's names for LLVM's comparison predicates."""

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
