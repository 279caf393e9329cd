"""Stored bytes are verified before they are believed."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from models.archive import read_arrays
from models.config.experiment import Experiment
from models.data import catalog, collection
from models.data.building import Options
from models.data.importing import import_path, import_upload
from models.errors import Damaged, InputError
from models.plan import plan
from tests.data.test_page import opened
from tests.drawn import pictures_in, written, zipped
from tests.server import ROOT


@pytest.fixture
def pets(tmp_path):
    return import_path(str(written(pictures_in("cat", "dog") | {"a.jpg": b"?"}, tmp_path / "pets")))


def alter(path, change):
    path.write_bytes(change(path.read_bytes()))


def narrower(data):
    assert b"(20, 32, 32, 3)" in data
    return data.replace(b"(20, 32, 32, 3)", b"(20, 32, 22, 3)")


DAMAGE = {
    "a smaller shape": (".npz", narrower),
    "pictures cut short": (".npz", lambda data: data[:5000]),
    "report cut short": (".report", lambda data: data[:9]),
    "a letter of the report": (".report", lambda data: data.replace(b"a.jpg", b"b.jpg")),
}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_any_altered_byte_is_noticed_or_changes_nothing(tmp_path, save):
    path, arrays = tmp_path / "a.npz", {"first": np.arange(24, dtype="u1").reshape(2, 12), "last": np.ones(2)}
    save(path, **arrays)
    whole = path.read_bytes()
    for place, byte in enumerate(whole):
        for bits in (0x01, 0x40):
            path.write_bytes(whole[:place] + bytes([byte ^ bits]) + whole[place + 1 :])
            try:
                found = read_arrays(path)
            except Damaged:
                continue
            np.testing.assert_equal(found, arrays, err_msg=f"byte {place}")


def test_nothing_trains_on_scrambled_pictures(pets):
    alter(pets.data_path, narrower)
    with pytest.raises(InputError, match="damaged"):
        plan(Experiment(dataset=pets.name, train_size=4, val_size=2))


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_page_says_so_and_keeps_its_form_and_importing_again_mends_it(pets, damage):
    digest, report = catalog.load(pets.name).digest, pets.report()
    suffix, change = DAMAGE[damage]
    alter(pets.data_path.with_suffix(suffix), change)
    page = opened().selectbox[0].select(pets.name).run()
    assert not page.exception and "damaged" in page.error[0].value and page.file_uploader
    mended = import_path(pets.source)
    assert (mended, catalog.load(pets.name).digest, mended.report()) == (pets, digest, report)


def test_a_guest_with_no_room_left_can_still_mend(monkeypatch):
    monkeypatch.setattr(collection, "GUEST_COLLECTIONS", 1)
    upload = [("pets.zip", zipped(pictures_in("cat", "dog")))]
    pets = import_upload(upload, "guest", Options())
    alter(pets.data_path, narrower)
    assert import_upload(upload, "guest", Options()) == pets
    assert catalog.load(pets.name).image_shape == (32, 32, 3)


def test_a_page_whose_data_is_damaged_under_it_says_so_and_goes_on(pets):
    page = AppTest.from_file(ROOT / "pages/fix.py", default_timeout=30)
    page.query_params.update(v="1", dataset=pets.name, train_size="4", val_size="2")
    assert page.run().session_state["view"].experiment.dataset == pets.name
    alter(pets.data_path, narrower)
    assert not page.run().exception and "damaged" in page.warning[0].value
    assert page.session_state["view"].experiment.dataset != pets.name


def test_folders_nested_without_end_are_refused(tmp_path):
    files = pictures_in(*("d/" * 250 + name for name in ("cat", "dog")), count=3)
    with pytest.raises(InputError, match="nested more than 200"):
        import_path(str(written(files, tmp_path / "deep")))
    with pytest.raises(InputError, match="nested more than 200"):
        import_upload([("deep.zip", zipped(files))], "host", Options())
