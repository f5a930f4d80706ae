"""Image files to grey pixels from 0 to 1, and back. Only stages import this, since it brings Pillow."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, ImageOps

from eigenlens_engine.core.errors import EigenlensError, LimitError, ReadError
from eigenlens_engine.sources.pictures.framing import Frame, Pixels, Size, size_text

MOST_FILE_PIXELS = 120_000_000

_FORMATS = ("JPEG", "PNG", "PPM", "GIF", "BMP", "TIFF", "WEBP")
_SIDEWAYS = {5, 6, 7, 8}  # EXIF orientations
_DRAFT_MARGIN = 4  # a JPEG is decoded at a fraction of its size only while it stays this much finer than the result

# Our own limit takes the place of Pillow's, which only warns. Its warnings about odd metadata concern no pixel.
Image.MAX_IMAGE_PIXELS = None
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


def describe(data: bytes, name: str) -> tuple[Size, bool]:
    """The upright size, and whether the file holds more than one frame, from the header."""
    with _opened(data, name) as image:
        # A PNG's `getexif` would decode the whole picture to look for metadata behind it.
        has_exif = image.format != "PNG" or b"eXIf" in data
        is_sideways = has_exif and image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
        # Pillow reports a TIFF's size upright already.
        size = image.size[::-1] if is_sideways and image.format != "TIFF" else image.size
        return size, image.format != "MPO" and getattr(image, "is_animated", False)


def decode(data: bytes, name: str, frame: Frame) -> Pixels:
    """The framed picture, row after row."""
    with _opened(data, name) as image:
        needed = _DRAFT_MARGIN * frame.resized[0] / frame.crop.width * max(frame.full)
        if min(image.size) >= 2 * needed:
            image.draft(None, (int(needed) + 1, int(needed) + 1))
        ImageOps.exif_transpose(image, in_place=True)
        pixels = _framed(_plain(image), frame)
    if not np.isfinite(pixels).all():
        raise ReadError(f"{name} holds pixels that are not finite numbers.")
    return pixels


def reframe(grey: Pixels, frame: Frame) -> Pixels:
    """The same for a picture that is an array already."""
    return _framed(Image.fromarray(grey), frame)


def png_bytes(grey: Pixels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.rint(np.clip(grey, 0, 1) * 255).astype(np.uint8)).save(file, "PNG", compress_level=1)
    return file.getvalue()


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MOST_FILE_PIXELS:
                raise LimitError(
                    f"{name} has {size_text(image.size)} pixels, past the limit of {MOST_FILE_PIXELS:,}. "
                    "Shrink or remove it."
                )
            yield image
    except (EigenlensError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise many types on damaged input
        raise ReadError(f"{name} is damaged, or is not a PGM, PNG, JPEG, GIF, BMP, TIFF or WebP picture.") from error


def _plain(image: Image.Image) -> Image.Image:
    """As 8-bit grey, 8-bit colour or floats from 0 to 1. What is transparent shows white."""
    if image.mode.startswith("I"):
        return Image.fromarray(np.asarray(image, dtype=np.float32) / np.float32(65535))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB", "F") else image.convert("RGB")


def _framed(image: Image.Image, frame: Frame) -> Pixels:
    resized = image.crop(frame.box_in(image.size)).resize(frame.resized, Image.Resampling.BICUBIC)
    width, height = frame.size
    values = np.asarray(resized)[frame.trim : frame.trim + height, frame.trim : frame.trim + width]
    if image.mode == "RGB":
        return ((values[..., 0].astype(np.float32) + values[..., 1] + values[..., 2]) / np.float32(3 * 255)).ravel()
    return (values if image.mode == "F" else values / np.float32(255)).ravel()
