"""What any kernel may call."""

from typing import Annotated, Any

Bytes = Annotated[Any, "uint8"]
Integers = Annotated[Any, "int64"]

LOADED = 64
WIDTH = LOADED - 1
"""Of a mask. Without its top bit, a machine's integer behaves as Python's does."""
ALL_BITS = (1 << WIDTH) - 1


def bytes_between(data: Bytes, place: int, low: int, high: int) -> int:
    """A bit for each of `WIDTH` bytes from a place on, the first lowest. `LOADED` bytes must be there."""
    return sum(1 << bit for bit in range(LOADED) if low <= data[place + bit] <= high) & ALL_BITS


def count_bits(mask: int) -> int:
    return mask.bit_count()


def first_bit(mask: int) -> int:
    return count_bits((mask & -mask) - 1)


def goes_on(byte: int) -> bool:
    """Whether a byte of UTF-8 is not its character's first."""
    return byte & 0xC0 == 0x80


def add_span(spans: Integers, count: int, start: int, stop: int, slack: int) -> int:
    """To `count` starts and stops in order, taking in all that lie near it or after it. Gives the new count."""
    while count and start <= spans[2 * count - 1] + slack:
        count -= 1
        start, stop = min(start, spans[2 * count]), max(stop, spans[2 * count + 1])
    spans[2 * count], spans[2 * count + 1] = start, stop
    return count + 1


def as_instructions() -> dict[str, Any]:
    """The first two for Numba. LLVM turns them into the vector instructions of any processor."""
    from llvmlite import ir
    from numba import int64
    from numba.extending import intrinsic

    byte, whole, vector = ir.IntType(8), ir.IntType(LOADED), ir.VectorType(ir.IntType(8), LOADED)

    def compare(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def repeated(number: Any) -> Any:
            first = builder.insert_element(vector(None), builder.trunc(number, byte), whole(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LOADED)(None))

        data, place, low, high = arguments
        loaded = builder.load(builder.bitcast(builder.gep(data, [place]), vector.as_pointer()), align=1)
        are = builder.icmp_unsigned("<=", builder.sub(loaded, repeated(low)), repeated(builder.sub(high, low)))
        return builder.and_(builder.bitcast(are, whole), whole(ALL_BITS))

    def count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return {
        "bytes_between": intrinsic(lambda _, data, place, low, high: (int64(data, int64, int64, int64), compare)),
        "count_bits": intrinsic(lambda _, mask: (int64(int64), count)),
    }
