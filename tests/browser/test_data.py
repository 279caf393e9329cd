from playwright.sync_api import expect

from tests.drawn import pictures_in, written
from tests.walk import go_to


def test_an_uploaded_folder_reaches_the_playground_and_can_be_removed(visit, tmp_path):
    odd_name = "![x](y) **b** :smile:"
    files = pictures_in("cat", odd_name, count=5) | {"cat/half.jpg": b"\xff\xd8"}
    page = visit("/data")
    page.get_by_role("radio", name="Folder").click()
    page.locator("input[webkitdirectory]").set_input_files(written(files, tmp_path / "pets"))
    page.get_by_text("Size and colour").click()
    page.get_by_role("spinbutton").fill("500")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("from 28 to 128 pixels, not 500")).to_be_visible()
    page.get_by_role("spinbutton").fill("40")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("images of 40×40 pixels")).to_be_visible()
    page.reload()
    expect(page.get_by_role("tab", name="Skipped (1)")).to_be_visible()
    expect(page.get_by_role("tabpanel").first).to_contain_text("![x](y) **b** ")

    page.get_by_role("button", name="Train on this").click()
    page.wait_for_url("**/*dataset=own-*")

    go_to(page, "Fix my model")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("grey images of 28×28")).to_be_visible()
