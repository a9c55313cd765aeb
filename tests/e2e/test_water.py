"""The water's surface against facts: its colour, its foam, and what is seen through it."""
import numpy as np
import pytest

from .pool import ABOVE, PLAIN, SIDE, X, Z, bed, pool, project, solid, spot, white
from .stage import with_files
from .support import encode

MODES = ("world", "view")
HIGH_UP = {"position": [0, 12, 4], "target": [0, 0, 0], "fov": 40}
LOW_DOWN = {"position": [3, 5, 11], "target": [0, 0, 0], "fov": 40}
FLAT = {"position": [0, 7, 7], "target": [0, 0, 0], "ortho_height": 8}
EVERYTHING = {"foam": True, "spray": True, "ripples": True, "waves": True, "refraction": True,
              "caustics": True, "shallow_color": "#40e0d060", "deep_color": "#1070d0a0"}
SAND = {"color": "#d0c090"}


@pytest.mark.parametrize("mode", MODES)
def test_colour_runs_from_shallow_to_deep_without_bands(daemon, tier, mode):
    slope = bed(1, rotation=[0, 0, -np.degrees(np.arctan(0.2))])
    blue = daemon.render(pool(slope, depth_mode=mode, max_depth=2), tier=tier)[SIDE // 2, :, 2]
    assert np.abs(blue - 255 * (1 + 0.2 * X[0]) / 2).max() < 4
    assert np.abs(np.diff(blue)).max() <= 2


@pytest.mark.parametrize("camera", [HIGH_UP, LOW_DOWN, FLAT])
def test_only_in_view_mode_does_colour_depend_on_the_camera(daemon, tier, camera):
    def blue(mode):
        scene = pool(bed(1), camera=camera, depth_mode=mode, max_depth=4)
        return daemon.render(scene, tier=tier)[SIDE // 2, SIDE // 2, 2]

    slant = np.linalg.norm(camera["position"]) / camera["position"][1]
    assert blue("world") == pytest.approx(255 / 4, abs=2)
    assert blue("view") == pytest.approx(255 / 4 * slant, abs=3)


def test_water_blends_over_its_bed_by_its_alpha(daemon, tier):
    red = bed(3, material={"shading": "unlit", "color": "#ff0000"})
    pixels = daemon.render(pool(red, deep_color="#0000ffbf"), tier=tier)
    assert spot(pixels, 0, 0) == pytest.approx([64, 0, 191, 255], abs=1)


@pytest.mark.parametrize("mode, share", [("world", 1), ("view", 0)])
def test_from_above_a_box_has_foam_on_four_sides_only_in_world_mode(daemon, tier, mode, share):
    scene = pool(bed(3), solid(scale=2), depth_mode=mode, foam={"width": 0.3})
    foam = white(daemon.render(scene, tier=tier))
    for along, across in (X, Z), (-X, Z), (Z, X), (-Z, X):
        strip = (np.abs(along - 1.06) < 0.03) & (np.abs(across) < 1)
        assert foam[strip].mean() == pytest.approx(share, abs=0.05)
    assert not foam[np.maximum(np.abs(X), np.abs(Z)) > 1.35].any()


@pytest.mark.parametrize("camera", [HIGH_UP, FLAT], ids=["perspective", "orthographic"])
@pytest.mark.parametrize("mode", MODES)
def test_foam_lies_at_the_waterline_for_either_projection(daemon, tier, mode, camera):
    scene = pool(bed(4), solid(scale=[4, 6, 0.2]), camera=camera, depth_mode=mode, foam=True)
    foam = white(daemon.render(scene, tier=tier))
    assert all(foam[project(camera, [x, 0, 0.15])] for x in (-1.5, 0, 1.5))
    assert not any(foam[project(camera, [x, 0, 1.2])] for x in (-1.5, 0, 1.5))


def test_in_view_mode_foam_reaches_deeper_against_a_wall_than_over_flat_ground(daemon):
    def foam_over(thing):
        scene = pool(bed(4), thing, camera=FLAT, depth_mode="view", foam=True)
        return white(daemon.render(scene))[project(FLAT, [0, 0, 0.08])]

    assert foam_over(solid(position=[0, 0, -0.5], scale=[4, 6, 1]))
    assert not foam_over(bed(0.08))


@pytest.mark.parametrize("mode", MODES)
def test_an_object_in_front_of_the_water_has_no_halo(daemon, tier, mode):
    scene = pool(bed(4), solid("sphere", position=[0, 3, 1], scale=2), camera=HIGH_UP,
                 depth_mode=mode, foam=True)
    assert daemon.render(scene, tier=tier)[..., :2].max() <= 2


def test_spray_covers_a_fortieth_of_open_water_and_has_smooth_edges(daemon, tier):
    scene = pool(camera={**ABOVE, "ortho_height": 16}, spray=True, noise={"scale": 16})
    red = daemon.render(scene, tier=tier)[..., 0]
    assert 0.012 < red.mean() / 255 < 0.04
    assert ((red > 30) & (red < 225)).sum() > (red >= 225).sum() / 5


def test_spray_drifts_at_its_scroll_rate(daemon):
    scene = pool(spray=True, noise={"scale": 8, "scroll": [0.125, 0], "distortion": 0})
    before, after = (daemon.render(scene, time=time)[..., 0] for time in (0, 1))
    assert before.max() == 255
    assert np.abs(np.roll(before, -SIDE // 8, axis=1) - after).mean() < 0.2


def test_distant_spray_fades_out_and_does_not_shimmer(daemon, tier):
    camera = {"position": [0, 3, 0], "target": [0, 3, -1], "fov": 40}
    scene = pool(camera=camera, size=2000, spray=True)
    red = daemon.render(scene, tier=tier)[..., 0]
    assert red[project(camera, [0, 0, -15])[0]:].max() > 200
    assert red[:project(camera, [0, 0, -60])[0]].max() <= 2


def test_a_day_later_the_water_moves_as_smoothly(daemon, tier):
    scene = pool(bed(1, material=SAND), solid(scale=2), **EVERYTHING)

    def changes(start):
        frames = [daemon.render(scene, tier=tier, time=start + i / 60, width=128) for i in range(5)]
        return np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))

    early, late = changes(5), changes(86400)
    assert late.min() > 0.85 * late.max()
    assert late.mean() == pytest.approx(early.mean(), rel=0.35)


def test_refraction_bends_the_bed_but_takes_nothing_from_the_foreground(daemon, tier):
    checks = {"shading": "unlit", "color": "#008000", "repeat": 60, "pattern": {"color": "#000000"}}
    ball = solid("sphere", position=[0, 2, 0], scale=2,
                 material={"shading": "unlit", "color": "#ff0000"})
    straight, bent = (
        daemon.render(pool(bed(2, material=checks), ball, deep_color="#0000ff40", refraction=on),
                      tier=tier) for on in (False, {"strength": 0.4}))
    assert (np.abs(straight - bent)[..., 1] > 40).mean() > 0.1
    assert np.abs(straight - bent)[np.hypot(X, Z) > 1.07, 0].max() <= 2


def test_caustics_light_only_what_lies_under_water(daemon, tier):
    plain, lit = (
        daemon.render(pool(bed(0.5, material={"color": "#808080"}), size=[4, 20], caustics=on,
                           shallow_color="#00000000", deep_color="#00000000"), tier=tier)[..., 0]
        for on in (False, True))
    assert 0.05 < (lit - plain > 20)[np.abs(X) < 1.9].mean() < 0.6
    assert np.abs(lit - plain)[np.abs(X) > 2.1].max() <= 1


@pytest.mark.parametrize("tier", ["mid", "high"])
def test_a_shadow_falls_on_the_water_and_farther_on_its_bed(daemon, tier):
    scene = pool(bed(2, material={"color": "#ff0000"}), solid(position=[-2, 2, 0], scale=0.8),
                 shadow=1, deep_color="#0000ff80")
    pixels = daemon.render({**scene, "sun": {"direction": [1, -1, 0]}}, tier=tier)
    open_water, on_surface, on_bed = (spot(pixels, *place) for place in [(0, 3), (0, 0), (2, 0)])
    assert on_surface[2] < 0.8 * open_water[2] and abs(on_surface[0] - open_water[0]) <= 1
    assert on_bed[0] < 0.8 * open_water[0] and abs(on_bed[2] - open_water[2]) <= 1


def test_far_water_takes_the_far_colour_and_meets_the_sky_in_a_level_line(daemon, tier):
    camera = {"position": [0, 10, 0], "target": [0, 10, -1], "fov": 40}
    scene = pool(camera=camera, size=3000, waves={"shading": 0, "glint": 0},
                 far={"color": "#ff0000", "start": 40, "end": 60})
    pixels = daemon.render({**scene, "background": "#00ff00"}, tier=tier)
    assert pixels[project(camera, [0, 0, -32])][:3] == pytest.approx([0, 0, 255], abs=2)
    assert pixels[project(camera, [0, 0, -70])][:3] == pytest.approx([255, 0, 0], abs=3)
    assert np.ptp((pixels[..., 0] > 128).argmax(axis=0)) <= 1
    assert (pixels[:SIDE // 2, :, 1] == 255).all()


def test_murky_water_hides_the_edge_of_its_bed(daemon, tier):
    scene = pool(bed(3, scale=4, material=SAND), deep_color="#0000ff40", visibility=3)
    pixels = daemon.render({**scene, "background": "#ffffff"}, tier=tier)
    assert np.abs(pixels[..., :3] - [0, 0, 255]).max() <= 2


def test_waves_lift_the_surface_by_their_height(daemon):
    camera = {"position": [0, 0.2, 10], "target": [0, 0, 0], "ortho_height": 2}
    scene = pool(solid(scale=[40, 4, 0.1]), camera=camera, waves={"height": 0.3, "glint": 0})
    levels = [1 - 2 * (daemon.render(scene, time=time)[..., 2] > 100).argmax(axis=0) / SIDE
              for time in np.arange(0, 8, 0.7)]
    assert 0.2 < np.max(levels) < 0.32


def test_waters_at_two_heights_each_measure_their_own_depth(daemon, tier):
    waters = [{**PLAIN, "position": [x, y, 0], "size": [4, 8], "max_depth": 4}
              for x, y in [(-2, 0), (2, 2)]]
    pixels = daemon.render({**pool(bed(1)), "water": waters}, tier=tier)
    assert [spot(pixels, x, 0)[2] for x in (-2, 2)] == pytest.approx([64, 191], abs=2)


@pytest.mark.parametrize("water", [
    {"spray": True, "noise": {"texture": "map.png"}},
    {"ripples": {"texture": "map.png", "open_water": 1, "color": "#ffffff"}},
    {"caustics": {"texture": "map.png"}, "deep_color": "#0000ff00"},
], ids=["noise", "marble", "caustics"])
def test_an_image_replaces_a_generated_texture(daemon, tier, water):
    def red(level):
        scene = with_files(daemon, pool(bed(1.2, material={"color": "#000000"}), **water),
                           {"map.png": encode(np.full((5, 7, 3), level))})
        return daemon.render(scene, tier=tier)[..., 0]

    assert red(0).max() == 0
    assert red(255).min() > 50


def test_an_image_replaces_the_distortion_map(daemon):
    def frame(**noise):
        scene = pool(spray=True, noise={"scale": 8, **noise})
        return daemon.render(with_files(daemon, scene, {"map.png": encode([[[255, 0, 0]]])}))

    shifted = np.roll(frame(distortion=0), (SIDE // 4, -SIDE // 4), axis=(0, 1))
    assert np.abs(frame(distortion=0.25, distortion_texture="map.png") - shifted).mean() < 0.2


@pytest.mark.parametrize("height", [-0.3, 0.3])
def test_a_blended_object_is_under_water_only_below_the_waterline(daemon, tier, height):
    camera = {"position": [0, 3, 10], "target": [0, 0, 0], "ortho_height": 8}
    glass = solid(position=[0, height, 0], scale=3,
                  material={"shading": "unlit", "color": "#ff000080"})
    scene = pool(glass, camera=camera, shallow_color="#0000ff80", deep_color="#0000ff80")
    pixels = daemon.render(scene, tier=tier)
    assert pixels[project(camera, [0, 0.6, 1.5])][:3] == pytest.approx([128, 0, 64], abs=2)
    assert pixels[project(camera, [0, -0.6, 1.5])][:3] == pytest.approx([64, 0, 128], abs=2)


@pytest.mark.parametrize("camera", [HIGH_UP, LOW_DOWN, ABOVE])
@pytest.mark.parametrize("shape, height", [("plane", 0), ("box", -2)])
def test_a_top_that_is_flush_with_the_water_stays_dry(daemon, tier, camera, shape, height):
    tile = solid(shape, position=[0, height, 0], scale=4, rotation=[0, 20, 0])
    middle = slice(SIDE // 2 - 12, SIDE // 2 + 12)
    assert not daemon.render(pool(tile, camera=camera), tier=tier)[middle, middle, :3].any()


def test_glass_has_foam_at_its_walls_and_water_inside(daemon, tier):
    daemon.render(pool(solid(scale=3), foam=True), tier=tier)  # its slice must not be reused
    glass = solid(scale=3, material={"shading": "unlit", "color": "#00000020"})
    foam = white(daemon.render(pool(glass, foam=True), tier=tier))
    from_middle = np.maximum(np.abs(X), np.abs(Z))
    assert foam[np.abs(from_middle - 1.5) < 0.04].all()
    assert not foam[from_middle < 1.1].any()


def test_an_automatic_orthographic_camera_does_not_clip_the_sea(daemon):
    pixels = daemon.render(pool(solid(), camera={"ortho_height": 8}, size=200))
    assert (pixels[-1, :, 2] == 255).all()


@pytest.mark.parametrize("camera", [HIGH_UP, FLAT], ids=["perspective", "orthographic"])
@pytest.mark.parametrize("water", [{}, {"depth_mode": "view", "waves": False}], ids=MODES)
def test_shading_by_zones_gives_the_same_picture(daemon, camera, water):
    """The wider picture has just enough pixels to be split into zones."""
    things = [{"shape": "sphere", "position": [-3, -0.5, 0], "scale": [5, 2, 4], "material": SAND},
              {"position": [3, -1.5, 1], "material": SAND},
              {"position": [4, 2, -2], "material": SAND},
              {"position": [1, 0, 3], "scale": 0.6, "bob": True, "material": SAND}]
    scene = pool(*things, camera=camera,
                 **{**EVERYTHING, "size": 30, "shadow": 0.5, "visibility": 4, **water})
    zoned, whole = (daemon.render(scene, width=width, height=256) for width in (512, 504))
    assert white(whole).sum() > 1000
    assert (abs(zoned[:, 4:-4] - whole).max(axis=2) > 8).sum() < 30
