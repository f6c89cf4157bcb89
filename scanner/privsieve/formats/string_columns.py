"""An Arrow array of strings as a batch's column."""

from collections.abc import Sequence
from itertools import pairwise, starmap

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from privsieve.core.batch import SHORT_VALUE, Column, Positions
from privsieve.core.records import Field

_FEW = 256
"""Strings. Arrow joins more of them in less time than Python slices them."""


def column_of(strings: pa.Array, owners: Positions, fields: Sequence[Field], field_numbers: Positions) -> Column:
    """Nulls are no strings. Short values that repeat within a field are kept once."""
    if strings.null_count:
        present = strings.is_valid().to_numpy(zero_copy_only=False)
        strings, owners, field_numbers = strings.drop_null(), owners[present], field_numbers[present]
    values, offsets = np.arange(len(strings)), _offsets(strings)
    if is_short := offsets[-1] - offsets[0] < SHORT_VALUE * len(strings):
        encoded = strings.dictionary_encode()
        strings, values = encoded.dictionary, encoded.indices.to_numpy().astype(np.int64)
        if len(fields) > 1:
            pairs, values = np.unique(values * len(fields) + field_numbers, return_inverse=True)
            strings, field_numbers = strings.take(pairs // len(fields)), pairs % len(fields)
        field_numbers, offsets = field_numbers[: len(strings)], _offsets(strings)
    data = memoryview(strings.buffers()[2] or b"")
    if is_short and len(strings) > _FEW:
        whole = pa.LargeListArray.from_arrays(np.array([0, len(strings)]), strings.cast(pa.large_binary()))
        pieces = [pc.binary_join(whole, pa.scalar(b"\0", pa.large_binary()))[0].as_buffer()]
    else:
        pieces = list(map(data.__getitem__, starmap(slice, pairwise(offsets.tolist()))))
    return Column(pieces, offsets[1:] - offsets[:-1] + 1, fields, field_numbers, values, owners)


def _offsets(strings: pa.Array) -> Positions:
    if not len(strings):
        return np.zeros(1, np.int64)
    width = 8 if pa.types.is_large_string(strings.type) or pa.types.is_large_binary(strings.type) else 4
    return np.frombuffer(strings.buffers()[1], f"i{width}", len(strings) + 1, width * strings.offset).astype(np.int64)
