"""Each transform against SciPy, Pillow or its definition."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageEnhance
from scipy import ndimage

from models.augment.apply import apply, apply_to_picture, to_bytes
from models.augment.draws import chosen, draw, epoch_draws, sweep
from models.augment.files import to_image
from models.config.experiment import TRANSFORMS, Experiment
from models.config.presets import PRESETS, preset_of, with_preset
from tests.transforms import AMOUNTS, EVERYTHING

SHAPE = (21, 34, 3)
PICTURE = np.random.default_rng(0).random(SHAPE, np.float32)
MODES = {"nearest": "nearest", "reflect": "reflect", "wrap": "grid-wrap", "constant": "grid-constant"}


def changed(picture=PICTURE, fill="nearest", **values):
    draws = chosen({name: [value] for name, value in values.items()}, picture.shape)
    return apply(np, picture[None], draws.arrays, fill)[0]


@pytest.mark.parametrize("fill", MODES)
def test_rotation_and_shift_match_scipy(fill):
    options = {"order": 1, "mode": MODES[fill]}
    for angle in (-170, 13, 90):
        expected = ndimage.rotate(PICTURE, angle, reshape=False, **options)
        np.testing.assert_allclose(changed(fill=fill, rotation=angle), expected, atol=2e-5)
    expected = ndimage.shift(PICTURE, (-0.4 * 21, 0.3 * 34, 0), **options)
    np.testing.assert_allclose(changed(fill=fill, shift_x=0.3, shift_y=-0.4), expected, atol=2e-5)


@pytest.mark.parametrize("fill", MODES)
def test_all_geometry_together_matches_scipy(fill):
    geometry = {name: AMOUNTS[name] for name in TRANSFORMS[: TRANSFORMS.index("crop") + 1]}
    draws = draw(Experiment(**geometry), 12, SHAPE, np.random.default_rng(1))
    results = apply(np, np.repeat(PICTURE[None], 12, axis=0), draws.arrays, fill)
    centre = (np.array(SHAPE[:2]) - 1) / 2
    for index, result in enumerate(results):
        v = draws.values_of(index)
        cos, sin = np.cos(np.radians(v["rotation"])), np.sin(np.radians(v["rotation"]))
        forward = (  # in (row, column) order
            np.array([[cos, -sin], [sin, cos]])
            @ [[1, 0], [-np.tan(np.radians(v["shear"])), 1]]
            @ np.diag([-1 if v[flip] else 1 for flip in ("flip_vertical", "flip_horizontal")])
        ) * v["zoom"]
        moved = centre + np.array([v["shift_y"] * 21 + v["crop_y"], v["shift_x"] * 34 + v["crop_x"]])
        back = np.linalg.inv(forward)
        expected = ndimage.affine_transform(
            PICTURE[..., 1], back, centre - back @ moved, order=1, mode=MODES[fill]
        )
        np.testing.assert_allclose(result[..., 1], expected, atol=5e-5)


def test_a_horizontal_shift_moves_horizontally():
    dot = np.zeros((20, 40, 1), np.float32)
    dot[5, 10] = 1
    assert np.argwhere(changed(dot, shift_x=0.25)).tolist() == [[5, 20, 0]]
    assert np.argwhere(changed(dot, shift_y=0.25)).tolist() == [[10, 10, 0]]


def test_flips_and_crops_copy_pixels_exactly():
    assert np.array_equal(changed(flip_horizontal=True), PICTURE[:, ::-1])
    assert np.array_equal(changed(flip_vertical=True), PICTURE[::-1])
    padded = np.pad(PICTURE, ((4, 4), (4, 4), (0, 0)))
    assert np.array_equal(changed(fill="constant", crop_x=3, crop_y=-4), padded[8:29, 1:35])


def test_colours():
    means = PICTURE.mean(axis=(0, 1))
    np.testing.assert_allclose(changed(brightness=-0.2), (PICTURE - 0.2).clip(0), atol=1e-6)
    np.testing.assert_allclose(changed(contrast=-0.5), (PICTURE + means) / 2, atol=1e-6)
    np.testing.assert_allclose(changed(hue=120), np.roll(PICTURE, 1, axis=2), atol=1e-6)
    image = Image.fromarray(to_bytes(PICTURE))
    np.testing.assert_allclose(changed(grey=True) * 255, image.convert("L").convert("RGB"), atol=1.1)
    np.testing.assert_allclose(
        changed(saturation=0.5) * 255, ImageEnhance.Color(image).enhance(1.5), atol=2.5
    )


@pytest.mark.parametrize("sigma", [0, 0.4, 2.5, 4])
def test_blur_matches_scipy(sigma):
    expected = ndimage.gaussian_filter(PICTURE, (sigma, sigma, 0), mode="nearest")
    np.testing.assert_allclose(changed(blur=sigma), expected, atol=2e-3)


def test_noise_has_its_strength_and_differs_everywhere():
    draws = epoch_draws(Experiment(noise=0.1), 1, 40, (64, 64, 1))
    grain = apply(np, np.full((40, 64, 64, 1), 0.5, np.float32), draws.arrays, "nearest") - 0.5
    assert (grain.mean(), grain.std()) == pytest.approx((0, 0.1), abs=0.002)
    assert abs(np.corrcoef(grain.reshape(40, -1)) - np.eye(40)).max() < 0.08
    assert abs(np.corrcoef(grain[:, 1:].ravel(), grain[:, :-1].ravel())[0, 1]) < 0.02


def test_cutout_blanks_one_whole_square():
    draws = epoch_draws(Experiment(cutout=0.5), 1, 100, (20, 30, 1))
    holes = 1 - apply(np, np.ones((100, 20, 30, 1), np.float32), draws.arrays, "nearest")[..., 0]
    for index, hole in enumerate(holes):
        x, y = draws.values["cutout_x"][index], draws.values["cutout_y"][index]
        assert hole.sum() == hole[y : y + 10, x : x + 10].sum() == 100


@pytest.mark.parametrize("name", TRANSFORMS)
def test_a_transform_keeps_its_draws_whatever_else_is_on(name):
    alone = epoch_draws(Experiment(**{name: AMOUNTS[name]}), 3, 20, SHAPE)
    together = epoch_draws(EVERYTHING, 3, 500, SHAPE)
    assert alone.values and any(alone.describe(index) for index in range(20))
    for key, column in alone.values.items():
        assert np.array_equal(column, together.values[key][:20])
    steps = sweep(name, AMOUNTS[name], 5, SHAPE)
    swept = apply(np, np.repeat(PICTURE[None], steps.count, axis=0), steps.arrays, "nearest")
    assert len({each.tobytes() for each in swept}) == steps.count


def test_draws_fill_their_ranges_independently():
    values = epoch_draws(EVERYTHING, 1, 20_000, SHAPE).values
    for name in ("rotation", "shear", "shift_x", "shift_y", "brightness", "contrast", "saturation", "hue"):
        assert (values[name].min(), values[name].max()) == pytest.approx(
            (-AMOUNTS[name], AMOUNTS[name]), 0.01
        )
    assert set(values["crop_x"]) == set(values["crop_y"]) == set(range(-3, 4))
    assert (values["flip_vertical"].mean(), values["grey"].mean()) == pytest.approx((0.5, 0.3), abs=0.02)
    random = [column for name, column in values.items() if name not in ("noise", "cutout")]
    assert abs(np.corrcoef(random) - np.eye(len(random))).max() < 0.04


def test_epochs_differ_unless_the_copy_is_fixed():
    def turns(epoch, **settings):
        return epoch_draws(Experiment(rotation=30, **settings), epoch, 5, SHAPE).values["rotation"].tolist()

    assert turns(1) == turns(1) != turns(2)
    assert turns(1) != turns(1, seed=1)
    assert turns(1, augment_mode="fixed") == turns(7, augment_mode="fixed")


@pytest.mark.parametrize("experiment", [EVERYTHING, Experiment(blur=2, noise=0.1), Experiment()])
def test_a_big_picture_in_bands_equals_the_whole(experiment):
    picture = np.random.default_rng(0).integers(0, 256, (400, 500, 3), np.uint8)
    draws = epoch_draws(experiment, 1, 2, picture.shape)
    whole = apply(np, np.stack([picture] * 2) / np.float32(255), draws.arrays, "wrap")
    np.testing.assert_allclose(apply_to_picture(picture, draws.arrays, 1, "wrap"), whole[1] * 255, atol=0.55)


def test_a_big_picture_needs_little_more_memory_than_its_result():
    picture = np.zeros((3000, 1000, 3), np.uint8)
    draws = epoch_draws(with_preset(Experiment(), "too much"), 1, 1, picture.shape)
    tracemalloc.start()
    result = apply_to_picture(picture, draws.arrays, 0, "reflect")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert to_image(result).size == (1000, 3000)
    assert peak < 3 * picture.nbytes  # one float32 copy alone would be 4


def test_presets_replace_the_transforms_and_nothing_else():
    for name in PRESETS:
        experiment = with_preset(EVERYTHING.replace(dropout=0.5), name)
        assert (preset_of(experiment), experiment.dropout, experiment.blur) == (name, 0.5, 0)
    assert preset_of(EVERYTHING) is None
