"""The slice, the ripple field, the rings and the wake, against the geometry that makes them."""
import numpy as np
import pytest

from .pool import ABOVE, EVEN_RINGS, PIXEL, SIDE, X, Z, pool, runs, solid, spot, white
from .stage import Gltf, with_files

RADIUS = np.hypot(X, Z)
MIDDLE = SIDE // 2


def rippling(*objects, size=20, **ripples):
    return pool(*objects, size=size, ripples={**EVEN_RINGS, **ripples})


def rings_of(pixels, radius):
    """How far each ring to the right of a round object lies from its side."""
    return runs(white(pixels)[MIDDLE, MIDDLE:]) - radius


def boat(*keyframes):
    return solid(scale=[1, 1, 0.6], keyframes=[{"time": time, "position": [x, 0, 0]}
                                               for time, x in keyframes])


@pytest.mark.parametrize("objects, inside", [
    ([solid(scale=[4, 1, 2])], (np.abs(X) < 2) & (np.abs(Z) < 1)),
    ([solid("sphere", position=[0, 2, 0], scale=5)], RADIUS < 1.5),
    ([solid("sphere", position=[0, -2, 0], scale=[-5, 5, 5])], RADIUS < 1.5),
    ([solid("torus", position=[0, 0.01, 0], scale=[6, 1.5, 6])], (RADIUS > 1.5) & (RADIUS < 3)),
    ([solid(scale=[5, 1, 1]), solid(scale=[1, 1, 5])],
     (np.minimum(np.abs(X), np.abs(Z)) < 0.5) & (np.maximum(np.abs(X), np.abs(Z)) < 2.5)),
    ([solid(position=[0, 1, 0]), solid(position=[2, -1, 0])], RADIUS < 0),
], ids=["box", "overhang", "mirrored", "hole", "overlap", "above and below"])
def test_the_slice_is_the_cross_section_at_the_surface(daemon, tier, objects, inside):
    cut = white(daemon.render(rippling(*objects), tier=tier, output="slice"))
    assert (cut != inside).sum() <= 0.05 * inside.sum()


def test_an_open_model_leaves_a_line(daemon, tier):
    scene = with_files(daemon, rippling({"model": "wall.glb"}), {"wall.glb": Gltf().binary()})
    cut = daemon.render(scene, tier=tier, output="slice")[..., 0] > 60
    assert cut[:, np.abs(X[0]) < 0.9].any(axis=0).all()
    assert not cut[(np.abs(Z) > 0.15) | (np.abs(X) > 1.15)].any()


def test_a_basin_is_solid_outside_its_shore(daemon):
    basin = solid("terrain", scale=[8, 2, 8], terrain={"kind": "basin", "roughness": 0})
    cut = white(daemon.render(rippling(basin), output="slice"))
    assert not cut[RADIUS < 1.9].any()
    assert cut[(RADIUS > 2.1) & (RADIUS < 3.9)].all()


def test_the_field_falls_evenly_with_distance_and_has_no_bands(daemon, tier):
    scene = rippling(solid(scale=2), reach=2)
    grey = daemon.render(scene, tier=tier, output="ripple-field")[..., 0]
    distance = np.hypot(np.maximum(np.abs(X) - 1, 0), np.maximum(np.abs(Z) - 1, 0))
    near = (distance > 0.1) & (distance < 2)
    assert np.abs(grey - 255 * (1 - distance / 2.4))[near].max() < 6


@pytest.mark.parametrize("radius", [0.15, 2.5])
def test_rings_are_evenly_spaced_round_an_object_of_any_size(daemon, tier, radius):
    scene = rippling(solid("cylinder", scale=2 * radius), rings=3, speed=1, threshold=0.3)
    pixels = daemon.render(scene, tier=tier, time=0.6)
    assert rings_of(pixels, radius) == pytest.approx([0.04, 0.2, 0.533, 0.867], abs=0.04)


def test_a_blurred_field_reaches_farther_from_a_large_object(daemon, tier):
    def grey(radius):
        scene = rippling(solid("cylinder", scale=2 * radius), field="blur")
        return spot(daemon.render(scene, tier=tier, output="ripple-field"), radius + 0.5, 0)[0]

    assert grey(2.5) > grey(0.15) + 15


@pytest.mark.parametrize("field", ["distance", "blur"])
def test_rings_travel_outwards(daemon, field):
    scene = rippling(solid("cylinder", scale=3), field=field, outline=0, speed=1)
    first = [rings_of(daemon.render(scene, time=time), 1.5)[0] for time in (0.3, 0.5, 0.7)]
    assert 0 < first[0] < first[1] < first[2]


def test_rings_stay_round_on_a_large_water_with_distant_objects(daemon, tier):
    objects = [solid("cylinder", position=[x, 0, z], scale=2, segments=64)
               for x, z in [(0, 0), (300, 200), (-400, -350)]]
    scene = rippling(*objects, size=1000, rings=1, speed=1, outline=0)
    ring = white(daemon.render(scene, tier=tier, time=0.4))
    assert ring[np.abs(RADIUS - 1.4) < 0.07].all()
    assert not ring[np.abs(RADIUS - 1.4) > 0.13].any()


def test_noise_breaks_rings_up_but_not_the_outline(daemon):
    even, broken = (white(daemon.render(rippling(solid("cylinder", scale=4), breakup=amount)))
                    for amount in (0, 2))
    assert 0.1 < broken[RADIUS > 2.2].sum() / even[RADIUS > 2.2].sum() < 0.8
    assert broken[np.abs(RADIUS - 2.04) < 0.015].all()


def test_open_water_has_sparse_ripples_of_its_own(daemon):
    scene = {**rippling(open_water=0.4, size=40), "camera": {**ABOVE, "ortho_height": 14}}
    assert 0.002 < (daemon.render(scene)[..., 0] > 60).mean() < 0.15


def test_a_still_level_is_sliced_once_and_a_moving_object_each_frame(daemon):
    scene = rippling(solid(position=[0, 0, 2.345]), boat((0, -3), (6, 3)))
    first, second = ({step["name"]: step["cached"] for step in
                      daemon.record(scene, time=time)["passes"]} for time in (1, 2))
    assert not first["slice"] and not first["ripple-field"]
    assert second["slice"] and second["ripple-field"]
    assert not second["slice-moving"] and not second["ripple-field-moving"]
    cut = white(daemon.render(scene, time=5, output="slice"))
    assert X[cut & (Z < 1)].mean() == pytest.approx(2, abs=PIXEL)


def test_a_scene_whose_time_stands_still_keeps_the_maps_of_moving_objects_and_its_pixels(daemon):
    scene = {**rippling(solid(position=[0, -2, 0], scale=[9, 1, 9]), boat((0, -3), (6, 3))),
             "sun": {"shadows": True}}
    turned = {**scene, "camera": {"position": [3, 8, 9]}}
    moving = {"shadow", "slice-moving", "ripple-field-moving"}

    def kept(scene, **query):
        return moving & {step["name"] for step in daemon.record(scene, **query)["passes"]
                         if step["cached"]}

    for time in (1.25, 1.26):
        assert not kept(scene, time=time)
        assert kept(turned, time=time) == moving
        assert not kept(turned, time=time, warmup=1), "a timed frame is the one a game would draw"
        assert (daemon.render(turned, time=time) ==
                daemon.render(turned, time=time, cold="true")).all()


def test_a_cached_slice_follows_a_change_of_the_level(daemon):
    for x, level, radius in [(0, 0, 2.5), (1, 0, 2.5), (1, 2, 1.5)]:
        scene = pool(solid("sphere", position=[x, 0, 0], scale=5), position=[0, level, 0],
                     ripples=True)
        cut = white(daemon.render(scene, output="slice"))
        assert (X[cut].mean(), Z[cut].max()) == pytest.approx((x, radius), abs=0.06)


def test_a_wake_lies_behind_widens_and_fades(daemon, tier):
    scene = rippling(boat((0, -3), (3, 3)), wake=True, color="#ffffff00")
    wake = daemon.render(scene, tier=tier, time=2.5)[..., 0] > 20
    assert not wake[X > 3].any()
    assert np.ptp(Z[wake & (X < -1)]) > np.ptp(Z[wake & (X > 1)]) + 0.5
    later = [daemon.render(scene, tier=tier, time=time, output="wake")[..., 0].max()
             for time in (3, 5, 7.2)]
    assert later[0] > later[1] > later[2] == 0


def test_a_wake_depends_on_nothing_but_the_time(daemon):
    scene = rippling(boat((0, -3), (3, 3)), wake=True)
    first = daemon.post(scene, time=2).body
    for time in (2.9, 0.1, 6):
        assert daemon.post(scene, time=time).body != first
    assert daemon.post(scene, time=2).body == first == daemon.post(scene, time=2, cold="true").body
