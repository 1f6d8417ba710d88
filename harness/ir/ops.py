"""The op table: LLVM's instructions by family, and the flags that they can carry."""

DIVISIONS = frozenset({"udiv", "sdiv", "urem", "srem"})
SHIFTS = frozenset({"shl", "lshr", "ashr"})
BITWISE = frozenset({"and", "or", "xor"})
INTEGER_BINARY = frozenset({"add", "sub", "mul"}) | DIVISIONS | SHIFTS | BITWISE
FLOAT_BINARY = frozenset({"fadd", "fsub", "fmul", "fdiv", "frem"})
BINARY = INTEGER_BINARY | FLOAT_BINARY
COMPARISONS = frozenset({"icmp", "fcmp"})
CASTS = frozenset(
    {"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"}
    | {"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast"}
)
# These are written as a plain list of typed operands.
LISTED = frozenset({"fneg", "freeze", "select", "extractelement", "insertelement", "shufflevector"})
ATOMICS = frozenset({"atomicload", "atomicstore", "atomicrmw", "cmpxchg", "fence"})
# An unused one of these can simply be deleted.
PURE = (
    BINARY | COMPARISONS | CASTS | LISTED | {"extractvalue", "insertvalue", "getelementptr", "phi"}
)

FAST_MATH = frozenset({"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"})
FLAGS = FAST_MATH | {"nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw"}
FLAGS |= {"volatile", "atomic", "weak"}
