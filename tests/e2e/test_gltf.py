"""glTF's accessors, modes and extensions, and what becomes of a damaged file."""
import copy
import re
import subprocess

import numpy as np
import pytest
from pytest import approx

from .stage import BLACK, BLUE, GREEN, RED, WHITE, Gltf, area, at, extent, showing, unlit
from .support import encode

DARK = {"sun": {"intensity": 0}, "ambient": {"intensity": 0}}
EVEN = {"sun": {"intensity": 0}, "ambient": {"color": "#ffffff", "ground_color": "#ffffff"}}
MATT = {"pbrMetallicRoughness": {"metallicFactor": 0},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


def draw(daemon, gltf, fields=None, tier="mid", shading="unlit", **scene):
    return daemon.render(
        {**showing(daemon, {"a.glb": gltf.binary()}, fields, shading=shading), **scene}, tier=tier)


def linear(pixels, x=0, y=0):
    value = np.array(at(pixels, x, y)) / 255
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def mapped(color, **material):
    """Its material may refer to texture 0, which has this one colour."""
    gltf = Gltf().texture(encode([[color]]))
    gltf.json["materials"] = [material]
    return gltf


@pytest.mark.parametrize("mode, indices", [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_the_front(daemon, mode, indices):
    gltf = Gltf()
    gltf.primitive.update(mode=mode, indices=gltf.add(indices, "<u2"))
    assert area(draw(daemon, gltf)) == approx(4, abs=0.05)


def sparse():
    gltf = Gltf()
    gltf.json["accessors"][1]["sparse"] = {
        "count": 1, "indices": {"bufferView": gltf.store(bytes([2])), "componentType": 5121},
        "values": {"bufferView": gltf.store(np.array([1.5, 1.5, 0], "<f4").tobytes())}}
    return gltf


def test_a_sparse_accessor_replaces_some_elements(daemon):
    assert extent(draw(daemon, sparse())) == approx([-1, -1, 1.5, 1.5], abs=0.07)


@pytest.mark.parametrize("flags", [[], ["-cc"]], ids=["quantised", "compressed"])
def test_what_gltfpack_writes_draws_and_plays_as_its_source_does(daemon, tmp_path, flags):
    gltf = Gltf().texture().animate("Turn", 0, "rotation", [0, 1], [(0, 0, 0, 1), (0, 0, 0.6, 0.8)])
    (tmp_path / "a.glb").write_bytes(gltf.binary())
    subprocess.run(["gltfpack", "-i", tmp_path / "a.glb", "-o", tmp_path / "b.glb", *flags],
                   check=True)
    source, packed = (daemon.render(
        showing(daemon, {name: (tmp_path / name).read_bytes()}, {"animation": True}), time=0.5)
                      for name in ("a.glb", "b.glb"))
    assert np.abs(source - packed).mean() < 0.5 < source[..., :3].mean()


def test_a_texture_may_use_the_second_uvs(daemon):
    gltf = Gltf().texture(texCoord=1)
    gltf.primitive["attributes"]["TEXCOORD_1"] = gltf.add([(0.25, 0.75)] * 4)
    assert at(draw(daemon, gltf), 0.5, 0.5) == BLUE


def test_instances_scenes_and_variants_are_chosen_as_given(daemon):
    gltf = Gltf()
    instances = {
        "TRANSLATION": gltf.add([(-1, 1, 0), (1, 1, 0)]), "SCALE": gltf.add([(0.5, ) * 3] * 2)}
    gltf.json["nodes"].append({
        "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": instances}}})
    gltf.json["scenes"].append({"name": "Pair", "nodes": [1]})
    gltf.json["materials"].append({"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}})
    gltf.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "Moss"}]}}
    gltf.primitive["extensions"] = {
        "KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    assert extent(draw(daemon, gltf)) == [-1, -1, 1, 1]
    pixels = draw(daemon, gltf, {"scene": "Pair", "variant": "Moss"})
    assert extent(pixels) == [-1.5, 0.5, 1.5, 1.5] and (at(pixels, 1, 1), at(pixels, 0,
                                                                             1)) == (GREEN, BLACK)


def test_a_basis_texture_needs_a_fallback(daemon):
    gltf = Gltf().texture(encode([[RED]]))
    gltf.json["images"].append({"uri": "a.ktx2"})
    gltf.json["textures"][0]["extensions"] = {"KHR_texture_basisu": {"source": 1}}
    assert at(draw(daemon, gltf), 0, 0) == RED
    del gltf.json["textures"][0]["source"]
    assert "KHR_texture_basisu" in daemon.post(showing(daemon,
                                                       {"a.glb": gltf.binary()})).json["detail"]


@pytest.mark.parametrize("shading", ["toon", "pbr"])
def test_an_emission_map_is_scaled_by_its_factor_and_strength(daemon, tier, shading):
    gltf = mapped((255, 0, 255), emissiveTexture={"index": 0}, emissiveFactor=[0.1, 1, 0.25],
                  extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}})
    assert linear(draw(daemon, gltf, None, tier, shading, **DARK)) == approx([0.2, 0, 0.5],
                                                                             abs=0.01)


@pytest.mark.parametrize("texel, to_sun, mirror", [((218, 128, 218), (1, 0, 1), 1),
                                                   ((128, 218, 218), (0, 1, 1), 1),
                                                   ((218, 128, 218), (-1, 0, 1), -1),
                                                   ((128, 218, 218), (0, 1, 1), -1)])
def test_a_normal_map_leans_towards_u_and_up_the_picture(daemon, tier, texel, to_sun, mirror):
    sun = {
        "direction": [-each for each in to_sun], "color": "#ffffff", "intensity": 0.5, "shadows":
        False}
    pixels = draw(daemon, mapped(texel, normalTexture={"index": 0}, **MATT),
                  {"scale": [mirror, 1, 1]}, tier, "pbr", **{**DARK, "sun": sun})
    assert linear(pixels) == approx([0.5] * 3, abs=0.02)


@pytest.mark.parametrize("use", ["emissive", "base"])
def test_under_pbr_colours_are_filtered_in_linear_light_or_the_tier_says_not(daemon, tier, use):
    gltf = Gltf().texture(encode([[(0, 0, 0), (0, 255, 0)]]))
    base = {"baseColorTexture": {"index": 0}, "metallicFactor": 0}
    gltf.json["materials"] = [{"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}
                              if use == "emissive" else {**MATT, "pbrMetallicRoughness": base}]
    scene = showing(daemon, {"a.glb": gltf.binary()}, shading="pbr")
    record = daemon.record({**scene, **(DARK if use == "emissive" else EVEN)}, tier=tier)
    assert linear(record["pixels"])[1] == approx(0.25 if tier == "low" else 0.53, abs=0.03)
    assert bool(record["lowered"]) == (tier == "low")


def test_under_pbr_a_factor_scales_its_texture_in_linear_light(daemon, tier):
    base = {"baseColorTexture": {"index": 0}, "baseColorFactor": [0.2, 0.2, 0.2, 1],
            "metallicFactor": 0}
    gltf = mapped((128, 128, 128), **{**MATT, "pbrMetallicRoughness": base})
    pixels = draw(daemon, gltf, tier=tier, shading="pbr", **EVEN)
    assert linear(pixels) == approx([0.2 * 0.216] * 3, abs=0.0015)


def test_an_occlusion_map_dims_the_light_from_all_round(daemon):
    gltf = mapped((0, 255, 255), occlusionTexture={"index": 0, "strength": 0.75}, **MATT)
    assert linear(draw(daemon, gltf, shading="pbr", **EVEN)) == approx([0.25] * 3, abs=0.01)


def test_a_map_gives_metal_and_roughness_as_the_factors_would(daemon):
    by_map = mapped((0, 102, 204), pbrMetallicRoughness={"metallicRoughnessTexture": {"index": 0}})
    by_factors = Gltf(pbrMetallicRoughness={"metallicFactor": 0.8, "roughnessFactor": 0.4})
    first, second, neither = (linear(draw(daemon, gltf, shading="pbr"))
                              for gltf in (by_map, by_factors, Gltf()))
    assert first == approx(second, abs=0.01) and first != approx(neither, abs=0.02)


@pytest.mark.parametrize("extensions, reflected", [
    ({}, [0.04] * 3), ({"KHR_materials_ior": {"ior": 3}}, [0.25] * 3),
    ({"KHR_materials_specular": {"specularColorFactor": [5, 1, 0]}}, [0.2, 0.04, 0]),
    ({"KHR_materials_clearcoat": {"clearcoatFactor": 1}}, [0.04 + 0.96 * 0.04] * 3),
    ({"KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 1}}, [
        0.14, 0.036, 0.036]),
    ({
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.5, 0.2, 0]}}, [0.5, 0.2, 0])])
def test_a_smooth_black_surface_reflects_what_its_extension_says(daemon, extensions, reflected):
    gltf = Gltf(extensions=extensions, pbrMetallicRoughness={
        "baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0})
    assert linear(draw(daemon, gltf, shading="pbr", **EVEN)) == approx(reflected, abs=0.012)


def test_glass_tints_what_lies_behind_it(daemon, tier):
    gltf = Gltf(
        pbrMetallicRoughness={
            "baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "roughnessFactor": 0},
        extensions={"KHR_materials_transmission": {"transmissionFactor": 1}})
    scene = {**showing(daemon, {"a.glb": gltf.binary()}, shading="pbr"), **DARK}
    scene["objects"].append({"position": [1, 0, -2], "scale": 2, "material": unlit()})
    pixels = daemon.render(scene, tier=tier)
    assert linear(pixels, 0.5, 0) == approx([0.96, 0.48, 0], abs=0.02)
    assert (at(pixels, -0.5, 0), at(pixels, 1.5, 0)) == (BLACK, WHITE)


@pytest.mark.parametrize("light, middle, aside",
                         [({"type": "point", "intensity": 2 * np.pi}, 0.5, 0.5 * (4 / 4.81)**1.5),
                          ({
                              "type": "spot", "intensity": 2 * np.pi, "spot": {
                                  "innerConeAngle": 0.1, "outerConeAngle": 0.2}}, 0.5, 0),
                          ({"type": "directional", "intensity": np.pi / 2}, 0.5, 0.5)])
def test_a_models_lights_shine_in_their_own_units(daemon, light, middle, aside):
    gltf = Gltf(**MATT)
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
    gltf.json["nodes"] = [{"mesh": 0, "children": [1]}, {
        "translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}]
    pixels = draw(daemon, gltf, shading="pbr", **DARK)
    assert (linear(pixels)[0], linear(pixels, 0.9, 0)[0]) == approx((middle, aside), abs=0.02)
    assert at(draw(daemon, gltf, {"model_lights": False}, shading="pbr", **DARK), 0, 0) == BLACK


def elaborate():
    """A file that has one of each thing which refers to another."""
    gltf = sparse().texture()
    gltf.primitive["attributes"].update(JOINTS_0=gltf.add([(0, 0, 0, 0)] * 4, "<u2"),
                                        WEIGHTS_0=gltf.add([(1, 0, 0, 0)] * 4))
    gltf.primitive["targets"] = [{"POSITION": gltf.add([(1, 0, 0)] * 4)}]
    gltf.json.update(nodes=[{"mesh": 0, "skin": 0, "children": [1]}, {"camera": 0}],
                     skins=[{"joints": [1], "inverseBindMatrices": gltf.add([np.eye(4).ravel()])}],
                     cameras=[{"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.1}}])
    return gltf.animate("Slide", 1, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)])


def whole_numbers(value, path=()):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            if key not in ("min", "max"):
                yield from whole_numbers(value[key], (*path, key))
    elif isinstance(value, int):
        yield path


@pytest.mark.parametrize("wrong", [-1, 100000, 0.5, "1"])
def test_any_index_or_count_out_of_range_is_refused_with_its_place(daemon, wrong):
    whole = elaborate()
    assert daemon.post(showing(daemon, {"a.glb": whole.binary()},
                               {"animation": True})).status == 200
    paths = list(whole_numbers(whole.json))
    assert len(paths) > 80
    for path in paths:
        gltf = copy.deepcopy(whole)
        owner = gltf.json
        for key in path[:-1]:
            owner = owner[key]
        owner[path[-1]] = wrong
        reply = daemon.post(showing(daemon, {"a.glb": gltf.binary()}, {"animation": True}))
        assert reply.status == 400, path
        assert re.match(r"a\.glb: cannot be read at /\w+", reply.json["detail"]), (path, reply.body)


@pytest.mark.parametrize("part", ["a.glb", "a.gltf", "a.bin"])
def test_a_file_cut_at_any_place_is_refused_with_that_place(daemon, part):
    gltf = elaborate()
    files = {"a.glb": gltf.binary()} if part == "a.glb" else {
        "a.gltf": gltf.text("a.bin"), "a.bin": gltf.data}
    for length in np.random.default_rng(1).integers(4, len(files[part]), 40):
        reply = daemon.post(showing(daemon, {**files, part: files[part][:length]}))
        assert reply.status == 400 and re.search(rf"{length} bytes|line 1, column \d+",
                                                 reply.json["detail"])


def test_an_index_past_the_vertices_is_refused_with_its_place(daemon):
    gltf = Gltf()
    gltf.primitive["indices"] = gltf.add([0, 1, 4], "<u2")
    assert daemon.post(showing(daemon, {"a.glb": gltf.binary()})).json["detail"] == (
        "a.glb: cannot be read at /accessors/3: index 2 is 4, and there are 4 vertices")
