"""Photos as phones, cameras and editors write them."""

import contextlib
import io
import struct

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ImageCms

from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.images import read_image

CORNERS = np.array([[(200, 40, 40), (40, 180, 40)], [(40, 60, 200), (120, 120, 120)]], np.uint8)
PHOTO = PIL.Image.fromarray(CORNERS.repeat(32, 0).repeat(48, 1))
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"]


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return io.BytesIO(file.getvalue())


def corners(file, **options):
    image = read_image(file, **options)
    assert image.shape == (64, 96, 3) and image.dtype == np.uint8
    return image[16::32, 24::48].astype(int)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(("tag", "turn"), [(1, 0), (3, 180), (6, 90), (8, 270)])
def test_a_photo_is_upright_however_the_phone_was_held(kind, tag, turn):
    exif = PIL.Image.Exif()
    exif[0x0112] = tag
    file = saved(PHOTO.rotate(turn, expand=True), kind, exif=exif.tobytes())
    assert corners(file) == pytest.approx(CORNERS, abs=6)


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("P", "GIF"), ("RGBA", "WEBP")],
)
def test_other_ways_of_storing_colour(mode, kind):
    picture = PHOTO.quantize() if mode == "P" else PHOTO.convert(mode)
    assert corners(saved(picture, kind)) == pytest.approx(CORNERS, abs=6)


def test_the_first_picture_of_a_portrait_or_stereo_file():
    file = saved(PHOTO, "MPO", save_all=True, append_images=[PIL.Image.new("RGB", (8, 8))])
    assert corners(file) == pytest.approx(CORNERS, abs=6)


@pytest.mark.parametrize(
    ("dtype", "scale", "kind"), [("<u2", 257, "PNG"), (">u2", 257, "TIFF"), ("f4", 1 / 255, "TIFF")]
)
def test_deep_grey_is_scaled(dtype, scale, kind):
    levels = (np.asarray(PHOTO)[..., 0] * float(scale)).astype(dtype)
    assert (corners(saved(PIL.Image.fromarray(levels), kind)) == CORNERS[..., :1]).all()


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_black_ink_on_nothing_is_on_white(mode):
    ink = PIL.Image.new("RGBA", PHOTO.size)
    ink.paste((0, 0, 0, 255), (0, 0, 48, 32))
    file = saved(ink.convert(mode), "PNG")
    assert corners(file)[..., 0].tolist() == [[0, 255], [255, 255]]
    assert not corners(file, as_stored=True).any()


def test_a_colour_profile_is_applied_and_a_damaged_one_ignored():
    """In this profile, the first channel is green and the second red."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")
    profile = profile.replace("sRGB".encode("utf-16-be"), "sGRB".encode("utf-16-be"))
    file = saved(PHOTO, "JPEG", icc_profile=profile)
    assert corners(file) == pytest.approx(CORNERS[..., [1, 0, 2]], abs=6)
    assert corners(file, as_stored=True) == pytest.approx(CORNERS, abs=6)
    assert corners(saved(PHOTO, "JPEG", icc_profile=profile[:99])) == pytest.approx(CORNERS, abs=6)


def test_a_large_jpeg_is_decoded_no_larger_than_needed():
    file = saved(PHOTO.resize((768, 512), PIL.Image.Resampling.NEAREST), "JPEG")
    assert corners(file, least=60) == pytest.approx(CORNERS, abs=6)
    assert read_image(file).shape == (512, 768, 3)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_that_is_cut_short_is_named(tmp_path, kind):
    content = saved(PIL.Image.effect_noise((96, 64), 60).convert("RGB"), kind).getvalue()
    (path := tmp_path / "IMG 1é.jpg").write_bytes(content[: len(content) * 2 // 3])
    with pytest.raises(GraspnetError, match=r"IMG 1é\.jpg: (it is damaged or cut short|not a pic)"):
        read_image(path)


def test_postscript_is_not_run():
    with pytest.raises(GraspnetError, match="not a picture"):
        read_image(saved(PHOTO, "EPS"))


@pytest.mark.parametrize("side", [8001, 60_000])
def test_too_many_pixels_are_refused_by_the_header_alone(side):
    content = saved(PHOTO, "BMP").getvalue()
    with pytest.raises(GraspnetError, match="over 64 million pixels"):
        read_image(io.BytesIO(content[:18] + struct.pack("<ii", side, side) + content[26:]))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(30, 130), st.integers(0, 255)), min_size=1, max_size=3))
@example([(56, 1)])
def test_damaged_exif_never_crashes(changes):
    exif = PIL.Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Phone", 0x011A: 72.0, 0x8769: {0x829A: 0.01}})
    content = bytearray(saved(PHOTO, "JPEG", exif=exif).getvalue())
    for place, value in changes:
        content[place] = value
    with contextlib.suppress(GraspnetError):
        assert read_image(io.BytesIO(content)).size == 64 * 96 * 3
