"""A private file is replaced whole or not at all."""

import pytest

from byheart.files import write_private


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_private(tmp_path / "config.toml", "port = 1")
    with pytest.raises(UnicodeEncodeError):
        write_private(tmp_path / "config.toml", "\ud800")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"config.toml": "port = 1"}
