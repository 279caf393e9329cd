import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from components.server import internals


def test_a_download_outlasts_the_refreshes_of_a_live_panel_and_is_then_freed(monkeypatch):
    internals.patch_streamlit()
    files = MediaFileManager(MemoryMediaFileStorage("/media"))

    def refresh(content):
        button = files.add_deferred(lambda: content, "text/csv", "the button's place")
        files.remove_orphaned_files()
        return button

    clicked, _ = refresh(b"on screen"), refresh(b"on its way")
    name = files.execute_deferred(clicked).removeprefix("/media/")
    for _ in range(5):
        refresh(b"later")
    assert files.read_file(name).content == b"on screen"

    monkeypatch.setattr(internals, "DOWNLOAD_GRACE_SECONDS", 0)
    for _ in range(2):
        refresh(b"much later")
    assert files.read_file(name) is None
    with pytest.raises(MediaFileStorageError):
        files.execute_deferred(clicked)
