"""A JPEG's EXIF orientation, against what Pillow makes of it."""
import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from .stage import Gltf, showing
from .support import decode, encode, tidepool

ORIENTATION = 0x0112
QUARTER_TURN = 6
QUARTERS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
XMP = b"\xff\xe1\0\x23http://ns.adobe.com/xap/1.0/\0<x/>"


def jpeg(orientation, byte_order=">"):
    exif = Image.Exif()
    exif.endian = byte_order
    exif[ORIENTATION] = orientation
    file = io.BytesIO()
    Image.fromarray(QUARTERS.repeat(8, 0).repeat(16, 1)).save(file, "JPEG", exif=exif.tobytes(),
                                                              subsampling=0)
    return file.getvalue()


def upright(data):
    return encode(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))


@pytest.mark.parametrize("byte_order", "<>")
def test_diff_sees_each_orientation_upright_and_an_unknown_one_as_stored(tmp_path, byte_order):
    for side in ("tagged", "upright"):
        (tmp_path / side).mkdir()
    for orientation in range(10):
        data = jpeg(orientation, byte_order)
        (tmp_path / f"tagged/{orientation}.jpg").write_bytes(data[:2] + XMP + data[2:])
        (tmp_path / f"upright/{orientation}.jpg").write_bytes(upright(data))
    run = tidepool("diff", tmp_path / "tagged", tmp_path / "upright")
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_screenshot_is_checked_upright(tmp_path):
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames/phone.jpg").write_bytes(jpeg(QUARTER_TURN))
    tidepool("check", "--frames", "frames", "--out", "out", cwd=tmp_path)
    (actual,) = (tmp_path / "out").rglob("*.actual.png")
    assert np.array_equal(decode(actual.read_bytes()), decode(upright(jpeg(QUARTER_TURN))))


def test_a_scene_s_texture_is_turned_and_a_model_s_own_is_not(daemon):
    def embedded(picture):
        return daemon.render(showing(daemon, {"a.glb": Gltf().texture(picture).binary()}))

    def beside(picture, **material):
        gltf = Gltf().texture()
        gltf.json["images"] = [{"uri": "a.jpg"}]
        files = {"a.glb": gltf.binary(), "a.jpg": picture}
        return daemon.render(showing(daemon, files, **material))

    turned = jpeg(QUARTER_TURN)
    for draw in embedded, beside:
        assert np.array_equal(draw(turned), draw(jpeg(1)))
        assert not np.array_equal(draw(turned), draw(upright(turned)))
    assert np.array_equal(beside(turned, texture="a.jpg"), beside(upright(turned), texture="a.jpg"))
