"""A model's word vectors, which stay on disk: they are most of its size, and a text needs few."""

import mmap
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class WordTable:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            start = file.tell()  # now, since on Windows mapping a file rewinds it
            self._mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self._rows: NDArray[np.float16] = np.ndarray(shape, dtype, self._mapping, start)
        self.width: int = shape[1]

    def look_up(self, ids: NDArray[np.int32]) -> NDArray[np.float16]:
        """The graph's input for one text."""
        rows = self._rows.take(ids, axis=0)
        if sys.platform != "win32":
            # The system maps many pages around each row, so the whole table would soon count as resident.
            self._mapping.madvise(mmap.MADV_DONTNEED)
        return rows[np.newaxis]
