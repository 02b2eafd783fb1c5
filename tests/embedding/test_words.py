import mmap
import os

import numpy as np

from byheart.embedding.words import WordTable


def test_rows_are_right_where_mapping_rewinds_the_file_as_on_windows(tmp_path, monkeypatch):
    def rewinding(descriptor, length, real=mmap.mmap, **options):
        os.lseek(descriptor, 0, os.SEEK_SET)
        return real(descriptor, length, **options)

    rows = np.arange(600, dtype=np.float16).reshape(100, 6)
    np.save(tmp_path / "words.npy", rows)
    monkeypatch.setattr(mmap, "mmap", rewinding)
    assert (WordTable(tmp_path / "words.npy").look_up(np.array([3, 99])) == rows[[3, 99]]).all()
