from playwright.sync_api import expect

from tests.drawn import pictures_in, written
from tests.histories import as_csv, as_keras_2, drawn
from tests.walk import go_to


def test_people_bring_their_curves_and_their_photos(visit, tmp_path):
    page = visit("/explain?v=1&dataset=digits&epochs=2")
    an_example_a_paste_and_uploads_are_explained(page)
    page.get_by_role("tab", name="Your photos").click()
    page.get_by_text("Bring your photos").wait_for()
    page.go_back()
    expect(page.get_by_text("No validation loss was recorded")).to_be_visible()
    page.go_forward()
    an_uploaded_folder_reaches_the_playground_and_can_be_removed(page, tmp_path)


def an_uploaded_folder_reaches_the_playground_and_can_be_removed(page, tmp_path):
    odd_name = "![x](y) **b** :smile:"
    files = pictures_in("cat", odd_name, count=5) | {"cat/half.jpg": b"\xff\xd8"}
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
    expect(page.get_by_role("tabpanel", name="Samples")).to_contain_text("![x](y) **b** ")

    page.get_by_role("button", name="Train on this").click()
    page.wait_for_url("**/*dataset=own-*")

    go_to(page, "Fix my model")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("colour images of 128×128")).to_be_visible()


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def an_example_a_paste_and_uploads_are_explained(page):
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_role("heading", name="Overfitting")).to_be_visible()
    expect(page.locator(".mark-line.role-mark path")).to_have_count(4)
    expect(page.get_by_text("validation loss rises")).to_be_visible()
    expect(page.get_by_role("link", name="Early stopping")).to_have_attribute("href", "learn?lesson=7")

    page.get_by_role("textbox").fill(as_keras_2(drawn("still-improving", 10)))
    page.get_by_role("button", name="Explain", exact=True).click()
    expect(page.get_by_role("heading", name="Still improving")).to_be_visible()
    expect(page.get_by_text("would not have stopped")).to_be_visible()

    columns = drawn("good-fit", 10_000, noise=0.02)
    best = columns["val_loss"].index(min(columns["val_loss"])) + 1
    upload(page, "**long**.csv", as_csv(columns).encode("utf-16"))
    expect(page.get_by_text("**long**.csv, 10,000 epochs")).to_be_visible()
    expect(page.get_by_text(f"best: epoch {best:,}", exact=True)).to_be_visible()

    upload(page, "training only.csv", as_csv({"loss": [2, 1]}).encode())
    expect(page.get_by_text("No validation loss was recorded")).to_be_visible()
    expect(page.locator(".mark-line")).to_have_count(0)
