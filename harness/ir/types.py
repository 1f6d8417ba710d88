"""IR types. Equal types are one object, so they compare and hash by identity."""

from __future__ import annotations

from functools import cache


class Type:
    """A type, printed as LLVM prints it. Types that we never look into are plain `Type`s."""

    def __init__(self, text: str, bits: int = 0) -> None:
        self.text = text
        self.bits = bits  # of a value in registers; 0 where that has no meaning
        self.scalar: Type = self  # the type of one lane
        self.lanes = 1
        self.scalars = 1  # in a value, however deep they lie
        self.depth = 0  # of the structs and arrays within each other

    def __repr__(self) -> str:
        return self.text

    def with_scalar(self, scalar: Type) -> Type:
        """The type of the same shape whose lanes are `scalar`."""
        return scalar


class IntType(Type):
    pass


class FloatType(Type):
    """An IEEE binary format: half, float or double."""

    def __init__(self, text: str, bits: int, fraction_bits: int) -> None:
        super().__init__(text, bits)
        self.fraction_bits = fraction_bits
        self.sign_bit = 1 << (bits - 1)
        self.infinity = self.sign_bit - (1 << fraction_bits)
        self.quiet_bit = 1 << (fraction_bits - 1)


class PointerType(Type):
    def __init__(self, address_space: int, bits: int) -> None:
        super().__init__(f"ptr addrspace({address_space})" if address_space else "ptr", bits)
        self.address_space = address_space


class VectorType(Type):
    """A vector of fixed length. A scalable one is a plain `Type`, unless its length is given."""

    def __init__(self, scalar: Type, lanes: int) -> None:
        super().__init__(f"<{lanes} x {scalar}>", scalar.bits * lanes)
        self.scalar = scalar
        self.lanes = self.scalars = lanes

    def with_scalar(self, scalar: Type) -> Type:
        return vector(scalar, self.lanes)


class ScalableType(VectorType):
    """At one value of vscale."""

    def __init__(self, scalar: Type, least: int, vscale: int) -> None:
        super().__init__(scalar, least * vscale)
        self.text, self.vscale = f"<vscale x {least} x {scalar}>", vscale

    def with_scalar(self, scalar: Type) -> Type:
        return scalable(scalar, self.lanes // self.vscale, self.vscale)


class ArrayType(Type):
    def __init__(self, element: Type, length: int) -> None:
        super().__init__(f"[{length} x {element}]")
        self.element = element
        self.length = length
        self.scalars = length * max(element.scalars, 1)
        self.depth = element.depth + 1


class StructType(Type):
    def __init__(self, text: str, fields: tuple[Type, ...], packed: bool) -> None:
        super().__init__(text)
        self.fields = fields
        self.packed = packed
        self.scalars = sum(max(field.scalars, 1) for field in fields)
        self.depth = max((field.depth for field in fields), default=0) + 1


@cache
def integer(bits: int) -> IntType:
    return IntType(f"i{bits}", bits)


@cache
def pointer(address_space: int, bits: int) -> PointerType:
    return PointerType(address_space, bits)


@cache
def vector(scalar: Type, lanes: int) -> VectorType:
    return VectorType(scalar, lanes)


@cache
def scalable(scalar: Type, least: int, vscale: int) -> ScalableType:
    return ScalableType(scalar, least, vscale)


@cache
def array(element: Type, length: int) -> ArrayType:
    return ArrayType(element, length)


@cache
def struct(fields: tuple[Type, ...], packed: bool) -> StructType:
    text = "{ " + ", ".join(map(str, fields)) + " }" if fields else "{}"
    return StructType(f"<{text}>" if packed else text, fields, packed)


@cache
def other(text: str) -> Type:
    return Type(text)


def member(aggregate: Type, index: int) -> Type:
    """The type of a struct's field, an array's element or a vector's lane."""
    if isinstance(aggregate, StructType):
        return aggregate.fields[index]
    return aggregate.element if isinstance(aggregate, ArrayType) else aggregate.scalar


VOID, LABEL, METADATA = other("void"), other("label"), other("metadata")
I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))
F16 = FloatType("half", 16, 10)
F32 = FloatType("float", 32, 23)
F64 = FloatType("double", 64, 52)
# The formats whose constants we leave as text.
RARE_FLOATS = {
    name: Type(name, bits)
    for name, bits in (("bfloat", 16), ("x86_fp80", 80), ("fp128", 128), ("ppc_fp128", 128))
}


def holds_pointer(type_: Type, address_space: int) -> bool:
    if isinstance(type_, StructType):
        return any(holds_pointer(field, address_space) for field in type_.fields)
    if isinstance(type_, ArrayType):
        return holds_pointer(type_.element, address_space)
    return isinstance(type_.scalar, PointerType) and type_.scalar.address_space == address_space
