"""Picture files and raw ROS image buffers, as (height, width, 3) RGB arrays of 8 bits."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats

MAX_PIXELS = 80_000_000
MAX_FILE_BYTES = 256_000_000

Buffer = bytes | memoryview

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "PPM", "BMP", "TIFF", "GIF")
_JPEG_QUALITY = 90

_LAYOUTS: dict[str, tuple[int, int | None]] = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerRGGB2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerBGGR2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGBRG2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGRBG2RGB),
}
_ENCODINGS: dict[str, tuple[str, int, int | None]] = {
    **{f"{name}8": ("u1", *layout) for name, layout in _LAYOUTS.items()},
    **{f"{name}16": ("u2", *layout) for name, layout in _LAYOUTS.items()},
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
    **dict.fromkeys(("uyvy", "yuv422"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
}
"""Per `sensor_msgs/Image` encoding: sample type, samples per pixel, and conversion to RGB."""

LONGEST_SIDE = 640
"""Pixels. A larger goal picture is shrunk before it is kept or sent on."""
DEPTH_ENCODINGS = {"32FC1": "f4", "16UC1": "u2"}

pillow_heif.register_heif_opener()
warnings.filterwarnings("ignore", module="PIL")  # odd metadata, and sizes that are refused here


class UnknownFormatError(InputError):
    """The data is not a picture at all, as opposed to a damaged one."""


def read_picture(path: Path) -> Bytes:
    """The picture in a file, as `decode_picture` gives it."""
    return _on_white(open_picture(path))


def decode_picture(data: Buffer) -> Bytes:
    """A JPEG, PNG, HEIC or similar picture as a person sees it: upright, and on white paper.

    Pictures of more than `MAX_PIXELS` are refused before they are decoded.
    """
    return _on_white(_decode(data, "The picture"))


def open_picture(path: Path) -> Image.Image:
    """The picture in a file, upright and with 8 bits a channel, keeping its transparency."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the picture {path}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"The picture {path} is larger than {MAX_FILE_BYTES // 10**6} MB.")
    return _decode(data, f"The picture {path}")


def is_whole_jpeg(data: bytes) -> bool:
    """Whether `data` starts and ends as a JPEG does, which is far quicker than decoding it."""
    return data.startswith(b"\xff\xd8") and data.rstrip(b"\0").endswith(b"\xff\xd9")


def encode_jpeg(rgb: Bytes) -> bytes:
    """A JPEG file's content, at quality 90."""
    return _encode(rgb, ".jpg", [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])


def encode_png(rgb: Bytes) -> bytes:
    """A PNG file's content."""
    return _encode(rgb, ".png", [])


def shrink(picture: Bytes) -> Bytes:
    """The picture with no side above `LONGEST_SIDE`."""
    height, width, _ = picture.shape
    scale = min(LONGEST_SIDE / max(height, width), 1.0)
    return resize(picture, max(round(width * scale), 1), max(round(height * scale), 1))


def resize(rgb: Bytes, width: int, height: int) -> Bytes:
    """The picture at another size, each pixel the mean of the area that it covers."""
    return np.asarray(cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def unpack_image(
    encoding: str, width: int, height: int, step: int, data: Buffer, is_bigendian: bool = False
) -> Bytes:
    """The picture in the fields of a `sensor_msgs/Image`."""
    if encoding not in _ENCODINGS:
        raise InputError(f"The image encoding {encoding!r} is not one of: {', '.join(_ENCODINGS)}.")
    sample, channels, conversion = _ENCODINGS[encoding]
    if channels == 2 and width % 2:
        raise InputError(f"A {encoding} image needs an even width, not {width}.")
    samples = _samples(sample, (height, width, channels), step, data, is_bigendian)
    pixels = (samples >> 8 if sample == "u2" else samples).astype(np.uint8)
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def unpack_depth(
    encoding: str, width: int, height: int, step: int, data: Buffer, is_bigendian: bool = False
) -> Floats:
    """(height, width) metres from a depth image's fields; zero, for no reading, becomes NaN."""
    if encoding not in DEPTH_ENCODINGS:
        known = ", ".join(DEPTH_ENCODINGS)
        raise InputError(f"The depth encoding {encoding!r} is not one of: {known}.")
    samples = _samples(DEPTH_ENCODINGS[encoding], (height, width, 1), step, data, is_bigendian)
    depth = samples[..., 0].astype(np.float32)
    depth[depth == 0] = np.nan
    return depth / np.float32(1000) if encoding == "16UC1" else depth


def _samples(
    sample: str, shape: tuple[int, int, int], step: int, data: Buffer, is_bigendian: bool
) -> NDArray[np.uint16]:
    height, width, channels = shape
    dtype = np.dtype((">" if is_bigendian else "<") + sample)
    row = width * channels * dtype.itemsize
    if not width or not height:
        raise InputError(f"The image is empty: it has {width}x{height} pixels.")
    if step < row:
        raise InputError(f"The image's step is {step}, but {width} pixels need {row} bytes.")
    if len(data) < step * height:
        raise InputError(
            f"The image holds {len(data)} bytes, but {height} rows need {step * height}."
        )
    return np.ndarray(shape, dtype, data, strides=(step, row // width, dtype.itemsize))


def _decode(data: Buffer, subject: str) -> Image.Image:
    too_large = InputError(f"{subject} has more than {MAX_PIXELS // 10**6} megapixels.")
    try:
        picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            raise too_large
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise UnknownFormatError(
            f"{subject} is not in a known format such as JPEG or PNG."
        ) from error
    except (OSError, ValueError, TypeError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{subject} is damaged or cut short.") from error
    if picture.mode.startswith("I"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return picture


def _on_white(picture: Image.Image) -> Bytes:
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))


def _encode(rgb: Bytes, suffix: str, options: list[int]) -> bytes:
    return cv2.imencode(suffix, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()
