"""Pictures as people save them, turned into what a viewer would show: upright 8-bit sRGB on white."""

import io
import threading
import warnings
from contextlib import nullcontext
from functools import cache, lru_cache

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin, UnidentifiedImageError

from models.errors import InputError

EXTENSIONS = (
    "jpg", "jpeg", "jpe", "jfif", "mpo", "png", "apng", "gif", "webp", "avif", "heic", "heif", "hif",
    "bmp", "tif", "tiff", "jp2", "ppm", "pgm", "pbm", "pnm",
)  # fmt: skip
MAX_BYTES = 200_000_000
TOO_MANY_BYTES = f"The file is larger than {MAX_BYTES // 10**6} MB. Save a smaller copy."
MAX_PHOTO_PIXELS = 250_000_000  # JPEG and HEIC, in which phones save up to 200 megapixels
MAX_PIXELS = 120_000_000

# Pillow also has decoders for rare formats, and one that runs Ghostscript. None of those is ever tried.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "HEIF", "JPEG2000")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DISPLAY_P3_CODE = 12  # how a HEIC without a profile names that colour space
_HUGE = 30_000_000  # pixels; such pictures are decoded one at a time, which bounds the memory they take
_one_huge_picture = threading.Lock()

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS
PngImagePlugin.MAX_TEXT_CHUNK = 32_000_000  # Photoshop's profiles and edit histories pass the default
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")  # odd EXIF


def read_picture(data: bytes, *, longest_side: int | None = None) -> Image.Image:
    """The picture in mode "RGB" or "L", whatever its file is called, shrunk to `longest_side` if larger."""
    if not data:
        raise InputError("The file is empty.")
    if len(data) > MAX_BYTES:
        raise InputError(TOO_MANY_BYTES)
    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        limit = MAX_PHOTO_PIXELS if picture.format in ("JPEG", "MPO", "HEIF") else MAX_PIXELS
        if picture.width * picture.height > limit:
            raise Image.DecompressionBombError
        if longest_side and max(picture.size) > 2 * longest_side:
            scale = longest_side / max(picture.size)
            picture.draft(None, (max(1, round(picture.width * scale)), max(1, round(picture.height * scale))))
        with _one_huge_picture if picture.width * picture.height > _HUGE else nullcontext():
            return _as_shown(picture, longest_side)
    except Image.DecompressionBombError:
        raise InputError(
            f"The picture has too many pixels: the limit is {MAX_PHOTO_PIXELS // 10**6} megapixels for JPEG "
            f"and HEIC, and {MAX_PIXELS // 10**6} for other formats. Save a smaller copy."
        ) from None
    except UnidentifiedImageError:
        raise InputError(
            "The file is damaged or is not a picture in a known format, such as JPEG, PNG, WebP or HEIC."
        ) from None
    except Exception as error:  # each decoder fails in its own way
        raise InputError("The picture is cut short or damaged. Download or save it again.") from error


def fit_picture(picture: Image.Image, image_shape: tuple[int, int, int]) -> np.ndarray:
    """The middle of the picture, scaled without distortion to uint8 (height, width, channels)."""
    height, width, channels = image_shape
    if picture.size != (width, height):
        picture = ImageOps.fit(picture, (width, height), Image.Resampling.BICUBIC)
    mode = "RGB" if channels == 3 else "L"
    return np.array(picture if picture.mode == mode else picture.convert(mode)).reshape(image_shape)


def _as_shown(source: Image.Image, longest_side: int | None) -> Image.Image:
    picture = _eight_bit(source)
    turn, profile = _turn(source), source.info.get("icc_profile")
    if not profile and source.info.get("nclx_profile", {}).get("color_primaries") == _DISPLAY_P3_CODE:
        profile = _display_p3()
    if longest_side:
        picture.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    plain_mode = "L" if picture.mode in ("L", "LA") else "RGB"
    alpha = picture.getchannel("A") if picture.mode in ("LA", "RGBA") else None
    if alpha:
        picture = picture.convert(plain_mode)
    if isinstance(profile, bytes) and (transform := _to_srgb(profile, picture.mode)):
        picture = transform.apply(picture)
    picture = picture.convert(plain_mode)
    if alpha:
        picture = Image.composite(picture, Image.new(plain_mode, picture.size, "white"), alpha)
    picture.info = {}  # or a saved copy would be turned and corrected a second time
    return picture if turn is None else picture.transpose(turn)


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Decode into one of the modes L, LA, RGB, RGBA and CMYK."""
    stored = picture.tile[0].args if picture.format == "PNG" else None  # type: ignore[attr-defined]
    picture.load()
    if picture.mode == "F" or picture.mode.startswith("I"):
        return _deep_grey(picture)
    # Pillow scales a 16-bit PNG's pixels to 8 bits, but not the colour that marks the transparent ones.
    if stored == "RGB;16B" and (key := picture.info.get("transparency")):
        picture.info["transparency"] = tuple(value >> 8 for value in key)
    mode = "L" if picture.mode in ("1", "L", "LA", "La") or stored == "LA;16B" else "RGB"
    if picture.has_transparency_data:
        mode += "A"
    return picture if picture.mode in (mode, "CMYK") else picture.convert(mode)


def _deep_grey(picture: Image.Image) -> Image.Image:
    values, tags = np.asarray(picture), getattr(picture, "tag_v2", {})
    if picture.mode.startswith("I;16") or picture.format == "PPM":
        white = 4095.0 if tags.get(ExifTags.Base.BitsPerSample) == (12,) else 65535.0
    else:  # 32-bit files do not say what white is
        values = np.nan_to_num(values, posinf=0, neginf=0)
        brightest = float(values.max())
        white = next((usual for usual in (1.0, 255.0, 65535.0) if brightest <= 1.1 * usual), brightest)
    grey = (values.astype("f4") * (255 / white) + 0.5).clip(0, 255).astype("u1")
    if tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # zero is white
        grey = 255 - grey
    if "transparency" in picture.info:
        grey[values == picture.info["transparency"]] = 255
    return Image.fromarray(grey)


def _turn(picture: Image.Image) -> Image.Transpose | None:
    """The turn that is left to make. The TIFF and HEIC decoders have made theirs."""
    try:
        return _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # viewers show a picture whose EXIF is broken
        return None


@cache
def _display_p3() -> bytes:
    """The sRGB profile with wider primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=True):
        entry = profile.index(tag)
        start = int.from_bytes(profile[entry + 4 : entry + 8]) + 8
        profile[start : start + 12] = (np.array(xyz) * 65536).astype(">i4").tobytes()
    return bytes(profile)


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is broken or belongs to another kind of picture, which viewers ignore too."""
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
