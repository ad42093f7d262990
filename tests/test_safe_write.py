from pathlib import Path

import pytest

from regdesk.safe_write import replacing


def test_a_read_only_file_is_left_alone_with_no_draft_beside_it(tmp_path):
    (target := tmp_path / "kept.txt").write_text("old")
    target.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"), replacing(target) as draft:
        draft.write_text("new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    rename, refusals = Path.replace, [PermissionError(), PermissionError()]

    def as_on_windows(draft, target):
        if refusals:
            raise refusals.pop()
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with replacing(tmp_path / "synced.txt") as draft:
        draft.write_text("new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]
