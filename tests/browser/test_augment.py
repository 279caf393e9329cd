import io
import re
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.walk import go_to


def draw_one(page):
    return page.get_by_alt_text("Draw 1:")


def slider(page, name):
    return page.get_by_role("slider", name=name)


def test_transforms_are_previewed_downloaded_tried_and_carried_to_the_playground(visit):
    page = visit("/studio?v=1&dataset=digits&train_size=100&val_size=100&epochs=3")
    sliders_redraw_and_keep_their_values(page)
    does_it_help_agrees_with_the_playground(page)
    go_to(page, "Augment", "Random draws")
    an_upload_is_previewed_and_downloaded(page)


def sliders_redraw_and_keep_their_values(page):
    expect(page.get_by_alt_text("Draw ")).to_have_count(16)
    first = draw_one(page).get_attribute("src")
    page.get_by_role("button", name="Shuffle").click()
    expect(draw_one(page)).not_to_have_attribute("src", first)

    slider(page, "Rotation").press("End")
    expect(page.get_by_alt_text("turned 180°, still labelled 6")).to_be_visible()
    page.get_by_test_id("stSidebar").get_by_text("Horizontal flip", exact=True).click()
    expect(page.get_by_alt_text("mirrored, still labelled 2")).to_be_visible()
    page.get_by_role("tab", name="Keras code").click()
    for layer in ("RandomRotation(180 / 360", 'RandomFlip("horizontal")', "RandomZoom(0.1,"):
        expect(page.get_by_test_id("stCode")).to_contain_text(layer)
    page.reload()
    expect(page.get_by_test_id("stCode")).to_contain_text("RandomRotation(180 / 360")
    page.go_back()
    expect(page.get_by_alt_text("mirrored, still labelled 2")).to_be_visible()


def an_upload_is_previewed_and_downloaded(page):
    page.get_by_role("radio", name="None").click()
    page.get_by_role("radio", name="Upload").click()
    field = page.locator("input[type=file]")
    field.set_input_files({"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"words"})
    expect(page.get_by_text("not a picture")).to_be_visible()

    pixels, file = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8), io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    field.set_input_files({"name": "*my* photo.png", "mimeType": "image/png", "buffer": file.getvalue()})
    expect(page.get_by_test_id("stCaptionContainer").get_by_text("*my* photo.png")).to_be_visible()
    page.get_by_test_id("stSidebar").get_by_text("Vertical flip", exact=True).click()
    flipped = page.get_by_alt_text("upside down")
    expect(flipped.first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(Path(download.value.path())) as archive:
        draws = [np.array(Image.open(archive.open(f"draw-{number:02}.png"))) for number in range(1, 17)]
    assert sum(np.array_equal(each, pixels[::-1]) for each in draws) == flipped.count()
    assert sum(np.array_equal(each, pixels) for each in draws) == 16 - flipped.count()


def does_it_help_agrees_with_the_playground(page):
    page.get_by_role("tab", name="Does it help?").click()
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart").first.locator(".mark-line path")).to_have_count(4)
    result = re.search(r"Validation.*? ± .*?\)", page.locator("p", has_text="Without → with").inner_text())[0]
    page.get_by_role("button", name="Open in the playground").click()
    expect(page.locator("p", has_text="Against the baseline")).to_contain_text(result)
    expect(page.locator("p", has_text="Against the baseline")).to_contain_text("rotation 0° → 180°")
