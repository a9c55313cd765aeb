"""Water among the things in it: hulls, waves, cut-outs, cameras and what falls."""
import numpy as np
import pytest

from .pool import EVEN_RINGS, PIXEL, SIDE, X, Z, bed, pool, project, runs, solid, spot, white
from .rig import rig
from .stage import Gltf, unlit, with_files
from .support import encode

RADIUS = np.hypot(X, Z)
OUTLINE = {**EVEN_RINGS, "rings": 0, "threshold": 1, "outline": 0.15}
WAVES = {"height": 0.25, "length": 10, "direction": 90, "period": 4, "shading": 0, "glint": 0}
SLANT = {"position": [0, 9, 6], "target": [0, 0, 0], "fov": 40}
BROWN = (0, 80, 0)
# Each goes from the axis or the foot outwards and up, as a radius and a height.
SKIN = [(0, -1), (1.5, -1), (2, 0.5)]
BUCKET = SKIN + [(1.8, 0.5), (1.35, -0.8), (0, -0.8)]
TUBE = [(2, -1), (2, 0.5)]
RING = [(1.6, -1), (2, -1), (2, 0.5), (1.6, 0.5), (1.6, -1)]
ATOLL = SKIN + [(0.8, 0.5), (0.7, -0.5), (0, -0.5)]


def lathe(profile, sides=24):
    model = Gltf(doubleSided=True)
    turns = np.arange(sides) * 2 * np.pi / sides
    points = [(r * np.sin(turn), y, r * np.cos(turn)) for r, y in profile for turn in turns]
    pairs = [(row + i, row + (i + 1) % sides) for row in range(0, len(points) - sides, sides)
             for i in range(sides)]
    corners = [i for a, b in pairs for i in (a, b, b + sides, a, b + sides, a + sides)]
    model.primitive.update(indices=model.add(corners, "<u4"),
                           attributes={"POSITION": model.add(points)})
    return model.binary()


def vessel(daemon, profile, *others, fields=None, **water):
    body = {"model": "a.glb", "material": unlit("#005000"), **(fields or {})}
    return with_files(daemon, pool(body, *others, **water), {"a.glb": lathe(profile)})


def rise(x, z, time):
    """The surface under WAVES, as the manual gives it."""
    return WAVES["height"] * sum(
        share * np.sin(2 * np.pi * ((x * np.cos(turn) - z * np.sin(turn)) / (10 * length)
                                    - time / (4 * length ** 0.5)))
        for length, turn, share in zip((1, 0.61, 0.37), np.radians([0, 38, -52]), (0.5, 0.3, 0.2)))


@pytest.mark.parametrize("profile", [SKIN, BUCKET], ids=["one skin", "two skins"])
@pytest.mark.parametrize("fields", [{}, {"bob": True}, {"scale": [-1, 1, 1]}],
                         ids=["still", "moving", "mirrored"])
def test_a_hull_is_dry_inside_and_has_water_all_round(daemon, tier, profile, fields):
    scene = vessel(daemon, profile, fields=fields, foam=True, visibility=1, caustics=True)
    pixels = daemon.render(scene, tier=tier)
    assert (pixels[RADIUS < 1.85][:, :3] == BROWN).all()
    assert pixels[RADIUS > 2.1][:, 2].min() > 200


@pytest.mark.parametrize("profile, water, fields", [
    (TUBE, {}, {}), (RING, {}, {}), (ATOLL, {}, {}), (BUCKET, {"size": 3.4}, {}),
    (BUCKET, {}, {"dry": False})], ids=["tube", "ring", "lagoon", "tank", "sunk"])
def test_what_is_no_hull_holds_water(daemon, profile, water, fields):
    scene = vessel(daemon, profile, fields=fields, foam={"width": 0.1}, **water)
    red, green, blue, _ = spot(daemon.render(scene), 0, 0)
    assert red == 0 and green + blue == pytest.approx(255, abs=3)


def test_a_dock_of_separate_walls_is_dry_if_it_says_so(daemon, tier):
    walls = [solid(position=[x, 0, z], scale=[0.2 + 2 * abs(z), 2, 0.2 + 2 * abs(x)])
             for x, z in ((-1, 0), (1, 0), (0, -1), (0, 1))]
    floor = bed(1, scale=2, material=unlit("#005000"))
    for dry in True, False:
        scene = pool({"dry": dry, "children": [*walls, floor]}, camera=SLANT)
        pixels = daemon.render(scene, tier=tier)
        assert (tuple(pixels[project(SLANT, [0, 0, 0])][:3]) == BROWN) == dry
        assert pixels[project(SLANT, [1.6, 0, 0])][2] > 200


@pytest.mark.parametrize("fields, afloat", [({}, False), ({"dry": False}, True)])
def test_a_slime_floats_in_a_hull_only_if_that_is_flooded(daemon, fields, afloat):
    slime = {"position": [0, 1, 0], "radius": 0.3, "speed": 0, "jump_interval": 0, "float": True}
    scene = {**vessel(daemon, BUCKET, fields=fields), "slimes": [slime], "time": 4}
    [pick] = daemon.record(scene, pick="0.5,0.5")["picks"]
    assert pick["pointer"] == "/slimes/0" and (pick["position"][1] > 0) == afloat


def test_no_pass_is_drawn_on_both_sides_of_the_water(daemon):
    slimes = [{"position": [x, y, 3], "speed": 0} for x, y in ((-1, -3), (1, 9))]
    scene = {**vessel(daemon, BUCKET), "slimes": slimes, "time": 0.1}
    names = [each["name"] for each in daemon.record(scene)["passes"]]
    assert names.index("submerged") < names.index("water") < names.index("slimes")


def test_one_waters_hollow_leaves_no_hole_in_another(daemon, tier):
    scene = vessel(daemon, BUCKET)
    scene["water"].append({**scene["water"][0], "position": [0, 3, 0], "deep_color": "#ff00ff"})
    assert spot(daemon.render(scene, tier=tier), 0, 0)[0] == 255


@pytest.mark.parametrize("time", [0, 1.7])
def test_a_waterline_follows_the_waves_up_and_down_a_beach(daemon, tier, time):
    beach = bed(0, scale=12, rotation=[0, 0, np.degrees(np.arctan(0.2))])
    scene = pool(beach, waves=WAVES, ripples=OUTLINE)
    pixels = daemon.render({**scene, "time": time}, tier=tier)
    shore = []
    for row in range(20, SIDE, 40):
        shore.append(X[0, pixels[row, :, :3].max(axis=1) > 128].max())
        assert 0.2 * shore[-1] == pytest.approx(rise(shore[-1], Z[row, 0], time), abs=0.03)
        assert runs(white(pixels)[row]) - 4 == pytest.approx([shore[-1] - 0.075], abs=0.05)
    assert np.ptp(shore) > 0.4


@pytest.mark.parametrize("time, tilt", [(0.3, 1), (2, 1), (2, 0.5)])
def test_a_floating_object_takes_the_height_and_slope_of_the_waves(daemon, time, tilt):
    camera = {"position": [0, 0.01, 20], "target": [0, 0.01, 0], "ortho_height": 8}
    marks = [solid(position=[0, y, 0], scale=0.3, material=unlit()) for y in (1, 3)]
    marks[0]["float"] = True
    raft = {"position": [1, 0, 0], "float": {"tilt": tilt}, "children": marks}
    seen = white(daemon.render({**pool(raft, camera=camera, waves=WAVES), "time": time}))
    slopes = [tilt * (rise(1 + x, z, time) - rise(1 - x, -z, time)) / 0.02
              for x, z in ((0.01, 0), (0, 0.01))]
    up = np.array([-slopes[0], 1]) / np.linalg.norm([*slopes, 1])
    for y in 1, 3:
        mark = seen & (np.abs(-Z - y) < 0.9)
        assert [X[mark].mean(), 0.01 - Z[mark].mean()] == pytest.approx(
            [1, rise(1, 0, time)] + y * up, abs=PIXEL)


HALF_CUT = encode(np.kron([[(0, 0, 0, 255), (0, 0, 0, 0)]], np.ones((8, 8, 1))))
SHADER = "shader_type spatial; render_mode unshaded, cull_disabled;\n"


@pytest.mark.parametrize("material, source", [
    (unlit(texture="a.png", alpha_mode="mask"), ""),
    (unlit(texture="a.png", alpha_mode="blend", wrap="clamp", filter="nearest"), ""),
    ({"shader": "a.gdshader"}, "void fragment() { if (UV.x > 0.5) discard; }"),
    ({"shader": "a.gdshader"}, "void vertex() { VERTEX.x = min(VERTEX.x, 0.0); }")],
    ids=["mask", "blend", "discard", "displace"])
def test_a_fence_has_foam_only_where_its_material_leaves_it(daemon, tier, material, source):
    fence = solid("plane", rotation=[90, 0, 0], scale=[6, 1, 2], material=material)
    files = {"a.png": HALF_CUT, "a.gdshader": (SHADER + source).encode()}
    scene = with_files(daemon, pool(fence, ripples={**OUTLINE, "outline": 0.4}), files)
    foam = white(daemon.render(scene, tier=tier))
    distance = np.hypot(np.maximum(np.abs(X + 1.5) - 1.5, 0), Z)
    assert foam[distance < 0.33].all() and not foam[distance > 0.52].any()


def test_a_skinned_mesh_is_sliced_in_its_pose(daemon):
    def middle(time):
        post = {"model": "a.gltf", "position": [0, -1.5, 0], "animation": "Bend"}
        scene = with_files(daemon, {**pool(post), "time": time}, {"a.gltf": rig().text().encode()})
        return X[white(daemon.render(scene, output="slice"))].mean()

    assert middle(0) == pytest.approx(0, abs=PIXEL)
    assert middle(0.3) < -0.25 and middle(0.95) > 0.25


@pytest.mark.parametrize("size, land, width", [(1, 0.25, 0.0625), (20, 2, 0.25), (200, 150, 0.75)])
def test_default_foam_keeps_in_proportion_from_a_pond_to_a_sea(daemon, size, land, width):
    def reach(**foam):
        camera = {"position": [land / 2, 20, 0], "target": [land / 2, 0, 0], "up": [0, 0, -1],
                  "ortho_height": 8 * width}
        scene = pool(solid(scale=[land, 2, land]), camera=camera, size=size, foam=foam,
                     noise={"cutoff": 0.5, "texture": "a.png"})
        scene = with_files(daemon, scene, {"a.png": encode(np.full((4, 4, 3), 125))})
        return white(daemon.render(scene))[SIDE // 2].mean() * 8 * width

    assert reach() == pytest.approx(width, rel=0.1)
    assert reach(width=1.5 * width) == pytest.approx(1.5 * width, rel=0.1)


def diver(height, *objects, **water):
    camera = {"position": [0, height, 0], "target": [0, height, -1], "fov": 60}
    colors = {"shallow_color": "#00c0c080", "deep_color": "#0040ff"}
    return {**pool(*objects, camera=camera, size=400, **colors, **water), "background": "#ff0000"}


@pytest.mark.parametrize("metres", [1, 4, 10])
def test_under_water_a_thing_fades_with_its_distance(daemon, tier, metres):
    def color(*objects):
        scene = diver(-3, *objects, underwater={"sight": 10})
        return daemon.render(scene, tier=tier)[SIDE // 2, SIDE // 2]

    murk = color()
    assert murk[0] == 0 and murk[2] > 128
    assert color(solid(position=[0, -3, -metres - 0.5]))[2] == pytest.approx(
        murk[2] * (1 - np.exp(-3 * metres / 10)), abs=3)


def test_from_below_the_sky_shows_within_the_critical_angle(daemon, tier):
    scene = diver(-1, underwater={"sight": 1000})
    scene["camera"].update(target=[0, 1, 0], up=[0, 0, -1], fov=130)
    red = daemon.render(scene, tier=tier)[..., 0]
    angle = np.degrees(np.arctan(RADIUS / 4 * np.tan(np.radians(65))))
    assert red[angle < 35].min() > 180 and red[angle > 60].max() < 40


@pytest.mark.parametrize("depth", [1, 1.7, 2.3])
def test_under_water_no_line_of_sky_shows_at_the_horizon(daemon, tier, depth):
    assert daemon.render(diver(-depth), tier=tier)[SIDE // 2 - 8:, :, 0].max() == 0


def test_a_camera_half_under_sees_both_sides(daemon, tier):
    pixels = daemon.render(diver(0), tier=tier)
    assert (pixels[:SIDE // 2 - 4, :, :3] == (255, 0, 0)).all()
    assert pixels[SIDE // 2 + 4:, :, 0].max() == 0 < pixels[SIDE // 2 + 4:, :, 2].min()


@pytest.mark.parametrize("time", [0, 0.9, 2.2])
def test_waves_open_no_gap_between_the_surface_and_the_water_on_the_lens(daemon, time):
    red = bed(2, material=unlit("#ff0000"), scale=400)
    scene = diver(rise(0, 0, time) + 0.02, red, solid(position=[0, 0, 2]), waves=WAVES,
                  underwater={"sight": 1})
    assert daemon.render({**scene, "time": time})[SIDE // 2 + 8:, :, 0].max() < 128


def test_a_camera_low_in_a_hull_is_dry(daemon):
    scene = vessel(daemon, BUCKET, camera=diver(-0.4)["camera"], visibility=1)
    assert (daemon.render(scene)[SIDE // 2:, :, :3] == BROWN).all()


def dropped(seconds, **fields):
    """A ball of radius 0.5 whose foot meets the water at 1 s, at (1, -1)."""
    keys = [{"time": 1 + side * seconds, "position": [1, 0.5 - 4 * side, -1]} for side in (-1, 1)]
    return pool(solid("sphere", keyframes=keys, **{"easing": "linear", **fields}),
                splashes={"speed": 1.5, "duration": 6})


def test_rings_spread_from_where_and_when_a_thing_fell_in(daemon, tier):
    def foam(time):
        return white(daemon.render({**dropped(1), "time": time}, tier=tier))

    assert not foam(0.99).any() and not foam(7.01).any()
    for age in 1.3, 1.6:
        reach = np.hypot(X - 1, Z + 1)[foam(1 + age)]
        assert reach.max() == pytest.approx(0.5 + 1.5 * age, rel=0.06)


@pytest.mark.parametrize("scene", [dropped(20), dropped(1, easing="step")], ids=["slow", "a jump"])
def test_what_does_not_fall_makes_no_splash(daemon, scene):
    assert not white(daemon.render({**scene, "time": 2.3})).any()
