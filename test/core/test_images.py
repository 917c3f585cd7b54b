import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from tanav_core import images
from tanav_core.errors import InputError

ROWS, COLUMNS = np.mgrid[:24, :32]
RGB = np.dstack([200 - 2 * COLUMNS, 60 + 3 * ROWS, 40 + COLUMNS]).astype(np.uint8)
GREY = RGB[..., 0]


def saved(pixels, kind, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def difference(a, b):
    assert (a.shape, a.dtype) == (b.shape, np.uint8)
    return np.abs(a.astype(int) - b).mean()


def mosaic(pattern):
    channel = np.array(["rgb".index(letter) for letter in pattern]).reshape(2, 2)
    return RGB[ROWS, COLUMNS, channel[ROWS % 2, COLUMNS % 2]]


def yuv422(luma_first):
    red, green, blue = np.moveaxis(RGB / 255, 2, 0)
    luma = 16 + 65.481 * red + 128.553 * green + 24.966 * blue
    u = 128 - 37.797 * red - 74.203 * green + 112 * blue
    v = 128 + 112 * red - 93.786 * green - 18.214 * blue
    planes = [luma, np.where(COLUMNS % 2, v, u)]
    return np.dstack(planes if luma_first else planes[::-1]).round().astype(np.uint8)


RAW = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1],
    "rgba8": np.dstack([RGB, GREY]),
    "bgra8": np.dstack([RGB[..., ::-1], GREY]),
    "rgb16": RGB.astype("<u2") << 8,
    "yuyv": yuv422(True),
    "yuv422_yuy2": yuv422(True),
    "uyvy": yuv422(False),
    "yuv422": yuv422(False),
    "bayer_rggb16": mosaic("rggb").astype("<u2") << 8,
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
}


@pytest.mark.parametrize("padding", [b"", b"\xff" * 3])
@pytest.mark.parametrize("encoding", RAW)
def test_every_encoding_gives_the_same_picture_padded_or_not(encoding, padding):
    data = b"".join(row.tobytes() + padding for row in RAW[encoding])
    assert difference(images.unpack_image(encoding, 32, 24, len(data) // 24, data), RGB) < 1.5


@pytest.mark.parametrize(
    ("encoding", "pixels", "big"),
    [
        ("mono8", GREY, False),
        ("mono16", GREY.astype("<u2") << 8, False),
        ("mono16", (GREY.astype("u2") << 8).astype(">u2"), True),
    ],
)
def test_grey_fills_all_three_channels(encoding, pixels, big):
    picture = images.unpack_image(encoding, 32, 24, pixels[0].nbytes, pixels.tobytes(), big)
    assert difference(picture, np.dstack([GREY] * 3)) == 0


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        (("rgb8", 4, 2, 11, bytes(24)), "step is 11"),
        (("rgb8", 4, 2, 12, bytes(23)), "23 bytes"),
        (("rgb8", 0, 0, 0, b""), "empty"),
        (("yuyv", 3, 1, 6, bytes(6)), "even width"),
        (("32FC1", 1, 1, 4, bytes(4)), "'32FC1' is not one of"),
    ],
)
def test_a_bad_buffer_is_refused_with_the_reason(fields, reason):
    with pytest.raises(InputError, match=reason):
        images.unpack_image(*fields)


def test_depth_comes_in_metres_with_nan_for_no_reading():
    millimetres = images.unpack_depth("16UC1", 2, 1, 6, struct.pack(">3H", 1500, 0, 9), True)
    np.testing.assert_array_equal(millimetres, [[1.5, np.nan]])
    metres = images.unpack_depth("32FC1", 3, 1, 12, struct.pack("<3f", 2, np.inf, -np.inf))
    assert metres.tolist() == [[2, np.inf, -np.inf]]
    with pytest.raises(InputError, match="rgb8"):
        images.unpack_depth("rgb8", 1, 1, 3, bytes(3))


def test_encoded_pictures_decode_to_the_same_colours():
    assert difference(images.decode_picture(images.encode_png(RGB)), RGB) == 0
    assert difference(images.decode_picture(images.encode_jpeg(RGB)), RGB) < 2


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "WEBP"])
def test_a_photo_taken_sideways_is_upright(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(np.rot90(RGB), kind, exif=exif.tobytes(), quality=95)
    assert difference(images.decode_picture(data), RGB) < 3


def test_transparency_shows_white():
    data = saved(np.array([[(9, 9, 9, 0), (9, 8, 7, 255)]], np.uint8), "PNG")
    assert images.decode_picture(data).tolist() == [[[255, 255, 255], [9, 8, 7]]]


def test_sixteen_bits_are_scaled_and_not_clipped():
    colour = cv2.imencode(".png", RGB[..., ::-1].astype(np.uint16) * 257)[1].tobytes()
    assert difference(images.decode_picture(colour), RGB) == 0
    grey = saved(GREY.astype(np.uint16) * 257, "PNG")
    assert difference(images.decode_picture(grey), np.dstack([GREY] * 3)) == 0


def test_a_48_megapixel_photo_is_read(tmp_path):
    Image.new("L", (8064, 6048), 90).save(tmp_path / "big.jpg")
    assert images.read_picture(tmp_path / "big.jpg").shape == (6048, 8064, 3)


@pytest.mark.parametrize("side", [9_000, 12_000, 60_000])
def test_a_picture_past_the_limit_is_refused_from_its_header(side):
    png = images.encode_png(RGB)
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(InputError, match="80 megapixels"):
        images.decode_picture(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "WEBP", "PPM", "BMP", "GIF"])
def test_a_file_cut_anywhere_is_refused(kind):
    data = saved(RGB, kind)
    for length in range(0, len(data) - 40, 37):
        with pytest.raises(InputError):
            images.decode_picture(data[:length])


def test_an_unreadable_file_is_named(tmp_path):
    (tmp_path / "notes.jpg").write_text("not a picture")
    for path in (tmp_path / "notes.jpg", tmp_path / "gone.jpg", tmp_path):
        with pytest.raises(InputError, match=path.name):
            images.read_picture(path)


def test_resizing_averages_areas():
    stripes = np.dstack([COLUMNS % 4 == 0] * 3).astype(np.uint8) * 200
    assert images.resize(stripes, 8, 3).tolist() == np.full((3, 8, 3), 50).tolist()
