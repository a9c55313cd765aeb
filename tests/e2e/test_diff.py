"""`tidepool diff`: the metric, the verdict, and the files that people give it."""
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw

from .flip import flip
from .support import decode, encode, tidepool


def flat(color, width=64, height=64):
    return np.full((height, width, 4), (*color, 255)[:4])


def grey(level, *size):
    return flat((level,) * 3, *size)


def noise(seed, width, height):
    pixels = np.random.default_rng(seed).integers(1, 255, (height, width, 4))
    pixels[..., 3] = 255
    return pixels


def with_block(pixels, x, y, side, color):
    pixels = pixels.copy()
    pixels[y:y + side, x:x + side, :len(color)] = color
    return pixels


def strokes(supersampling, shift=0, lines=slice(None)):
    """Thin white shapes on black, some of which run along or off the sides."""
    scale = 8
    image = Image.new("L", (96 * scale, 96 * scale))
    for line in [(0, 0.5, 96, 0.5), (95.5, 0, 95.5, 96), (20.5, 10, 20.5, 96), (30, 20, 90, 33),
                 (30, 96, 80, 45)][lines]:
        ImageDraw.Draw(image).line([(end + shift) * scale for end in line], 255, scale)
    resampling = Image.Resampling.BOX if supersampling else Image.Resampling.NEAREST
    return np.asarray(image.resize((96, 96), resampling).convert("RGBA"))


def run_json(*arguments):
    run = tidepool("diff", "--json", *arguments)
    assert run.stderr == ""
    verdict = json.loads(run.stdout)
    assert run.returncode == (0 if verdict["pass"] else 1)
    return verdict


@pytest.fixture
def save(tmp_path):
    def write(name, pixels):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pixels if isinstance(pixels, bytes) else encode(pixels))
        return path
    return write


@pytest.fixture
def diff(save):
    return lambda a, b, *options: run_json(save("a.png", a), save("b.png", b), *options)


@pytest.fixture(params=[(), ("--other-driver",)], ids=["same driver", "other driver"])
def limits(request):
    return request.param


@pytest.mark.parametrize("size", [(1, 1), (3, 70), (64, 64), (65, 63), (150, 131)])
@pytest.mark.parametrize("strength", [2, 255])
def test_the_metric_matches_a_plain_implementation_at_any_size(diff, size, strength):
    a = noise(1, *size)
    b = a + (noise(2, *size) - a) * strength // 255
    expected = flip(a, b)
    assert diff(a, b)["flip"] == pytest.approx({"mean": expected.mean(), "max": expected.max()},
                                               abs=2e-5)


@pytest.mark.parametrize("x, y", [(54, 54), (63, 63), (64, 64), (73, 73), (139, 0)])
def test_skipping_identical_tiles_loses_no_error_that_spreads_into_them(diff, x, y):
    a = flat((250, 250, 0), 140, 140)
    b = with_block(a, x, y, 1, (0, 0, 255))
    assert diff(a, b)["flip"]["mean"] == pytest.approx(flip(a, b).mean(), rel=1e-3)


def test_the_result_does_not_depend_on_the_number_of_threads(diff):
    a, b = noise(1, 300, 200), noise(2, 300, 200)
    assert diff(a, b, "--jobs", 1) == diff(a, b, "--jobs", 7)


def test_identical_images_have_no_error(diff):
    verdict = diff(noise(1, 70, 70), noise(1, 70, 70))
    assert verdict["pass"] and verdict["identical"] and verdict["flip"] == {"mean": 0, "max": 0}


@pytest.mark.parametrize("widths", [(64, 65), (65, 64)])
def test_another_size_fails_in_either_order(diff, limits, widths):
    verdict = diff(grey(9, widths[0]), grey(9, widths[1]), *limits)
    assert verdict["failed"] == ["size"]
    assert "64x64" in verdict["summary"] and "65x64" in verdict["summary"]


def test_opaque_black_against_transparent_black_fails(diff, limits):
    verdict = diff(flat((0, 0, 0)), flat((0, 0, 0, 0)), *limits)
    assert verdict["failed"] == ["alpha"]
    assert verdict["rules"]["alpha"]["value"] == 1 and verdict["flip"]["max"] == 0


def test_colour_that_neither_image_shows_is_no_change(diff):
    verdict = diff(flat((0, 0, 0, 0)), flat((255, 0, 255, 0)))
    assert verdict["pass"] and not verdict["identical"]


@pytest.mark.parametrize("alpha, passes", [(8, True), (128, False)])
def test_colour_counts_by_how_opaque_the_pixel_is(diff, alpha, passes):
    assert diff(flat((100, 0, 0, alpha)), flat((120, 0, 0, alpha)))["pass"] == passes


def test_grey_128_against_grey_148_fails(diff, limits):
    assert diff(grey(128), grey(148), *limits)["failed"] == ["local", "mean"]


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (1280, 720)])
def test_every_pixel_off_by_one_passes_at_any_resolution(diff, size):
    a = noise(1, *size)
    verdict = diff(a, a + (1, -1, 1, -1))
    assert verdict["pass"] and verdict["flip"]["mean"] > 0
    assert (verdict["different_pixels"], verdict["changed_pixels"]) == (size[0] * size[1], 0)


def test_the_rounding_allowance_ends_where_it_says(diff):
    assert not diff(grey(128), grey(130))["pass"]
    assert diff(grey(128), grey(130), "--rounding", 2)["pass"]
    assert not diff(grey(128), grey(129), "--rounding", 0)["pass"]


def test_a_small_block_in_a_large_frame_fails_and_is_located(diff, limits):
    a = grey(128, 1280, 720)
    verdict = diff(a, with_block(a, 1001, 403, 6, (255, 0, 255)), *limits)
    where = verdict["rules"]["local"]["where"]
    assert "local" in verdict["failed"] and verdict["changed_pixels"] == 36
    assert where["x"] <= 1001 and where["x"] + where["width"] >= 1007
    assert where["y"] <= 403 and where["y"] + where["height"] >= 409


@pytest.mark.parametrize("x, y", [(0, 0), (64, 64), (98, 80)])
def test_one_wrong_pixel_fails_on_the_same_driver(diff, x, y):
    a = grey(128, 99, 81)
    assert "local" in diff(a, with_block(a, x, y, 1, (255, 0, 255)))["failed"]


def test_a_change_too_thin_for_any_window_fails_on_the_mean(diff):
    a, b = grey(128), grey(128)
    b[::8, ::8, :3] = 200
    assert diff(a, b, "--local", 0.1)["failed"] == ["mean"]
    assert diff(a, b, "--local", 0.1, "--mean", 0.1)["pass"]


def test_a_mask_hides_a_change_from_the_rules_but_not_from_the_plain_metric(diff):
    a = grey(128)
    b = with_block(a, 10, 20, 8, (255, 0, 255, 9))
    verdict = diff(a, b, "--mask", "8x8+10+20")
    assert verdict["pass"] and verdict["flip"] == diff(a, b)["flip"]
    assert diff(a, b, "--mask", "4X9999+10+0", "--mask", "999x8+14+20,5x5+900+900")["pass"]


@pytest.mark.parametrize("x", [9, 18, 50])
def test_a_change_beside_a_mask_in_the_same_rows_fails(diff, x):
    a = grey(128)
    masked = with_block(a, 10, 20, 8, (255, 0, 255))
    verdict = diff(a, with_block(masked, x, 24, 1, (0, 0, 0)), "--mask", "8x8+10+20")
    assert not verdict["pass"]
    assert verdict["rules"] == diff(a, with_block(a, x, 24, 1, (0, 0, 0)))["rules"]


@pytest.mark.parametrize("shift", [0, 0.4])
def test_thin_shapes_and_borders_smoothed_differently_pass_under_edge_tolerance(diff, shift):
    hard, smooth = strokes(False), strokes(True, shift)
    for pair in ((hard, smooth), (smooth, hard)):
        assert not diff(*pair)["pass"]
        assert diff(*pair, "--other-driver")["pass"]


@pytest.mark.parametrize("lines", [slice(1, None), slice(-1)])
def test_edge_tolerance_does_not_excuse_a_thin_shape_that_comes_or_goes(diff, lines):
    every, fewer = strokes(True), strokes(True, lines=lines)
    assert not diff(every, fewer, "--other-driver")["pass"]
    assert not diff(fewer, every, "--other-driver")["pass"]


def test_edge_tolerance_excuses_a_shift_only_as_far_as_it_says(diff):
    a, b = (with_block(grey(20), x, 20, 20, (250, 90, 0)) for x in (20, 22))
    assert not diff(a, b, "--edges", 1)["pass"]
    assert diff(a, b, "--edges", 2)["pass"]


def test_a_failure_says_which_rule_by_how_much_and_where(save):
    a = grey(0)
    run = tidepool("diff", save("a.png", a), save("b.png", with_block(a, 32, 16, 16, (0, 0, 0, 0))))
    assert run.stdout.startswith("FAIL: alpha error 1 (limit 0) in 16x16 at (32, 16)\n")


def test_the_heat_map_glows_where_the_change_is_and_changes_no_number(diff, tmp_path):
    a = grey(128, 150, 90)
    b = with_block(with_block(a, 100, 60, 9, (255, 0, 255)), 20, 60, 9, (128, 128, 128, 0))
    assert diff(a, b, "--heat", tmp_path / "heat.png") == diff(a, b)
    heat = decode((tmp_path / "heat.png").read_bytes())
    assert heat.shape == a.shape
    assert heat[64, 104, 0] > 240 and heat[64, 24, 0] > 240 and heat[:45, :, :3].max() < 40


def test_a_heat_map_never_replaces_an_input(save):
    a, b = save("a.png", grey(0)), save("b.png", grey(99))
    run = tidepool("diff", a, b, "--heat", b)
    assert run.returncode == 2 and "will not overwrite" in run.stderr
    assert b.read_bytes() == encode(grey(99))


def test_a_heat_map_replaces_no_file_of_another_kind_and_no_later_input(save, tmp_path):
    notes = save("notes.txt", b"My own.")
    for folder, level in (("old", 0), ("new", 99)):
        for name in ("a.png", "z/a.png"):
            save(f"{folder}/{name}", grey(level))
    for words in (["old/a.png", "new/a.png", "--heat", notes], ["old", "new", "--heat", "old/z"]):
        assert tidepool("diff", *words, "--jobs", 1, cwd=tmp_path).returncode == 2
    assert notes.read_bytes() == b"My own."
    assert (tmp_path / "old/z/a.png").read_bytes() == encode(grey(0))


def test_folders_compare_their_jpegs_too(save, tmp_path):
    for folder, level in (("old", 9), ("new", 200)):
        save(f"{folder}/same.png", grey(9))
        for name in ("a.jpg", "b.JPEG"):
            save(f"{folder}/{name}", encode(grey(level)[..., :3], "JPEG"))
    results = run_json(tmp_path / "old", tmp_path / "new", "--heat", tmp_path / "heat")
    assert [file["status"] for file in results["files"]] == ["changed", "changed", "same"]
    assert {path.name for path in (tmp_path / "heat").iterdir()} == {"a.jpg.png", "b.JPEG.png"}


@pytest.mark.parametrize("level, code", [(9, 0), (200, 2)])
def test_a_picture_that_cannot_be_decoded_passes_only_as_an_exact_copy(save, tmp_path, level, code):
    for folder, shade in (("old", 9), ("new", level)):
        save(f"{folder}/same.png", grey(9))
        save(f"{folder}/a.tiff", encode(grey(shade), "TIFF"))
    run = tidepool("diff", tmp_path / "old", tmp_path / "new")
    assert run.returncode == code and ("a.tiff" in run.stdout) == bool(code)


def test_folders_are_matched_by_path(save, tmp_path):
    for name, old, new in [("same.png", 9, 9), ("deep/é r.PNG", 9, 10), ("deep/z.png", 9, 99),
                           ("deep-gone.png", 9, None), ("added.png", None, 9)]:
        for folder, level in (("old", old), ("new", new)):
            if level:
                save(f"{folder}/{name}", grey(level))
    save("new/notes.txt", b"not an image")
    results = run_json(tmp_path / "old", tmp_path / "new", "--heat", tmp_path / "heat")
    assert {file["name"]: file["status"] for file in results["files"]} == {
        "same.png": "same", "deep/é r.PNG": "tolerated", "deep/z.png": "changed",
        "deep-gone.png": "missing", "added.png": "new"}
    assert sorted(path.name for path in (tmp_path / "heat").rglob("*.*")) == ["z.png", "é r.PNG"]
    run = tidepool("diff", tmp_path / "old", tmp_path / "new")
    assert run.stdout.endswith("FAIL: 1 same, 1 tolerated, 1 changed, 1 missing, 1 new\n")
    assert run_json(tmp_path / "old", tmp_path / "old")["pass"]


def test_a_damaged_file_in_a_folder_is_named_and_the_rest_are_compared(save, tmp_path):
    for name in ("old/a.png", "old/b.png", "new/b.png"):
        save(name, grey(9))
    save("new/a.png", b"")
    run = tidepool("diff", tmp_path / "old", tmp_path / "new")
    assert run.returncode == 2
    assert "new/a.png" in run.stdout and "1 same, 1 error" in run.stdout


def test_empty_folders_are_no_pass(tmp_path):
    run = tidepool("diff", tmp_path, tmp_path)
    assert run.returncode == 2 and "no PNG files" in run.stderr


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


GOOD = encode(noise(1, 64, 64))
AFTER_HEADER = 33


def test_a_gamma_chunk_changes_nothing(diff):
    dark = GOOD[:AFTER_HEADER] + chunk(b"gAMA", struct.pack(">I", 250000)) + GOOD[AFTER_HEADER:]
    assert diff(GOOD, dark)["identical"]


@pytest.mark.parametrize("data, cause", [
    (b"", "not a PNG"),
    (GOOD[:len(GOOD) // 2], "ends too soon"),
    (GOOD[:999] + b"damage" + GOOD[1005:], "damaged PNG"),
    (GOOD.replace(b"\r\n", b"\n"), "damaged PNG"),
    (GOOD[:8] + chunk(b"IHDR", struct.pack(">IIB4B", 60000, 60000, 8, 6, 0, 0, 0))
     + GOOD[AFTER_HEADER:], "the limit is"),
    (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
], ids=["empty", "cut short", "overwritten", "line ends converted", "too large", "LFS pointer"])
def test_a_bad_file_is_named_with_the_cause(save, data, cause):
    good, bad = save("good.png", GOOD), save("bad.png", data)
    for pair in ((good, bad), (bad, good)):
        run = tidepool("diff", *pair)
        assert run.returncode == 2 and "bad.png" in run.stderr and cause in run.stderr


@pytest.mark.parametrize("arguments, cause", [
    (["a.png", "absent.png"], "absent.png"),
    (["a.png", "."], "two images or two folders"),
    (["a.png", "a.png", "--mask", "1,2,3,4"], "WxH+X+Y"),
    (["a.png", "a.png", "--mask", "0x8+0+0"], "WxH+X+Y"),
    (["a.png", "a.png", "--mask", "64x30+0+0,99x99+0+30"], "cover the whole 64x64 frame"),
    (["a.png", "a.png", "--local", "nan"], "from 0 to 1"),
])
def test_bad_usage_is_explained(save, tmp_path, arguments, cause):
    save("a.png", GOOD)
    run = tidepool("diff", *arguments, cwd=tmp_path)
    assert run.returncode == 2 and cause in run.stderr


def test_every_kind_of_png_is_read_as_another_decoder_reads_it(corpus, save, tmp_path):
    """Pillow truncates 16-bit samples, and mistakes a transparent colour unless it has 8 bits."""
    files = sorted((corpus / "pngsuite").glob("*.png"))
    keyed = set()
    for file in files:
        image = Image.open(file)
        if "transparency" in image.info and image.mode != "P" and file.read_bytes()[24] != 8:
            keyed.add(file.name)
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        save(f"plain/{file.name}", np.asarray(image.convert("RGBA")))
    results = run_json(corpus / "pngsuite", tmp_path / "plain")["files"]
    assert len(results) == len(files) > 150 and len(keyed) < 6
    for result in results:
        assert result["flip"]["max"] < 0.06, result["name"]
        assert result["changed_pixels"] == 0 or result["name"] in keyed
