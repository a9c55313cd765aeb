"""Models: files made to order, and then other people's."""
import io
import json
import os

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from .stage import BLACK, BLUE, GREEN, QUADRANTS, RED, WHITE, Gltf, area, at, extent, showing
from .support import ROOT, decode, encode, tidepool

UPRIGHT = [RED, GREEN, BLUE, WHITE]
OBJ = """mtllib my square.mtl
v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl paint\nf 1/1 2/2 3/3 4/4
"""
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
 Geometry: 1, "Geometry::", "Mesh" {
  Vertices: *12 { a: 0,0,0,100,0,0,100,0,150,0,0,150 }
  PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  LayerElementMaterial: 0 {
   MappingInformationType: "AllSame"
   ReferenceInformationType: "IndexToDirect"
   Materials: *1 { a: 0 }
  }
  Layer: 0 { LayerElement: {
   Type: "LayerElementMaterial"
   TypedIndex: 0
  } }
 }
 Model: 2, "Model::door", "Mesh" { Version: 232 }
 Material: 3, "Material::paint", "" { Version: 102 }
 Texture: 4, "Texture::map", "" { RelativeFilename: "maps\\cyan.png" }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",3,2
 C: "OP",4,3, "%s"
}
"""


def draw(daemon, gltf, **query):
    return daemon.render(showing(daemon, {"a.glb": gltf.binary()}), **query)


def corners(pixels):
    return [at(pixels, x, y) for y in (0.5, -0.5) for x in (-0.5, 0.5)]


def colored(*factor, **material):
    return Gltf(pbrMetallicRoughness={"baseColorFactor": factor}, **material)


def test_every_form_of_a_gltf_gives_the_same_picture(daemon):
    embedded, apart = Gltf().texture(), Gltf().texture("../my%20art/%C3%A9.png")
    for files in ({"a.glb": embedded.binary()}, {"A.GLTF": "\ufeff" + embedded.text()},
                  {"misnamed.gltf": embedded.binary()},
                  {"models/a.gltf": apart.text("a%20b.bin"), "models/a b.bin": apart.data,
                   "my art/é.png": QUADRANTS}):
        assert corners(daemon.render(showing(daemon, files))) == UPRIGHT


@pytest.mark.parametrize("name, path", [("art\\wood grain.png", "m/art/wood grain.png"),
                                        ("C:\\Users\\me\\wood.png", "m/wood.png"),
                                        ("/home/me/wood.png", "m/wood.png")])
def test_an_obj_from_another_machine_finds_its_side_files_one_by_one(daemon, name, path):
    available = {"m/a.obj": "\ufeff" + OBJ.replace("\n", " \r\n"), path: QUADRANTS,
                 "m/my square.mtl": f"\ufeffnewmtl paint \r\nKd 0 0 0 \r\nmap_Kd {name} \r\n"}
    files = {"m/a.obj": available["m/a.obj"]}
    for needed in ("m/my square.mtl", path):
        reply = daemon.post(showing(daemon, files))
        assert (reply.status, reply.json["missing"]) == (409, [{"path": needed, "sha256": None}])
        files[needed] = available[needed]
    record = daemon.record(showing(daemon, files))
    assert corners(record["pixels"]) == UPRIGHT
    assert set(record["assets"]) == set(available)


def test_an_obj_may_leave_out_the_zero_before_a_point(daemon):
    text = "v -{0}.5 -{0}.5 0\nv {0}.5 -{0}.5 0\nv\t{0}.5 {0}.5 {0}.0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"
    short, full = (daemon.render(showing(daemon, {"a.obj": text.format(zero)}))
                   for zero in ("", "0"))
    assert area(short) == approx(0.5, abs=0.03)
    assert np.array_equal(short, full)


def test_a_changed_side_file_changes_a_cached_model(daemon):
    for color in (RED, BLUE, RED):
        files = {"a.gltf": Gltf().texture("a.png").text(), "a.png": encode([[color]])}
        assert at(daemon.render(showing(daemon, files)), 0, 0) == color


def test_a_scene_texture_replaces_one_that_the_model_has_lost(daemon):
    files = {"a.gltf": Gltf().texture("lost.png").text(), "b.png": QUADRANTS}
    assert corners(daemon.render(showing(daemon, files, texture="b.png"))) == UPRIGHT


@pytest.mark.parametrize("slot", ["DiffuseColor", "Maya|baseColor"])
def test_an_fbx_comes_in_metres_with_y_up_and_its_texture(daemon, slot):
    files = {"a.fbx": FBX % slot, "maps/cyan.png": encode([[(0, 255, 255)]])}
    pixels = daemon.render(showing(daemon, files))
    assert extent(pixels) == [0, 0, 1, 1.5]
    assert at(pixels, 0.5, 0.5) == (0, 255, 255)


def test_linear_colours_come_out_as_srgb(daemon):
    assert at(draw(daemon, colored(0.2158, 1, 0, 1)), 0, 0) == (128, 255, 0)
    gltf = Gltf(alphaMode="BLEND")
    gltf.primitive["attributes"]["COLOR_0"] = gltf.add([(0, 0.2158, 1)] * 4)
    assert at(draw(daemon, gltf), 0, 0) == (0, 128, 255)


@pytest.mark.parametrize("material, grey", [
    ({}, 255), ({"alphaMode": "BLEND"}, 102), ({"alphaMode": "MASK"}, 0),
    ({"alphaMode": "MASK", "alphaCutoff": 0.3}, 255)])
def test_alpha_follows_the_mode(daemon, material, grey):
    assert at(draw(daemon, colored(1, 1, 1, 0.4, **material)), 0, 0)[0] == approx(grey, abs=1)


def test_an_unlit_material_stays_unlit(daemon):
    gltf = Gltf(extensions={"KHR_materials_unlit": {}})
    gltf.json["extensionsUsed"] = ["KHR_materials_unlit"]
    scene = showing(daemon, {"a.glb": gltf.binary()}, shading="toon")
    assert at(daemon.render({**scene, "sun": {"intensity": 0}}), 0, 0) == WHITE


@pytest.mark.parametrize("transform, sampler, expected", [
    ({"offset": [0.5, 0]}, {}, [GREEN, RED, WHITE, BLUE]),
    ({"offset": [0.5, 0.5], "scale": [1, 0.5]}, {}, [WHITE, BLUE, WHITE, BLUE]),
    ({"offset": [0, 1], "rotation": np.pi / 2}, {}, [BLUE, RED, WHITE, GREEN]),
    ({"offset": [1, 1]}, {"wrapS": 33648, "wrapT": 33071}, [WHITE, BLUE, WHITE, BLUE])])
def test_texture_transforms_and_wrap_modes_hold(daemon, transform, sampler, expected):
    gltf = Gltf().texture(sampler=sampler, extensions={"KHR_texture_transform": transform})
    gltf.json["extensionsUsed"] = ["KHR_texture_transform"]
    assert corners(draw(daemon, gltf)) == expected


def test_nodes_nest_and_a_mirrored_one_keeps_its_front(daemon):
    gltf = Gltf().texture()
    gltf.json["nodes"] = [{"scale": [-0.5, 0.5, 1], "children": [1]},
                          {"translation": [2, 1, 0], "mesh": 0}]
    pixels = draw(daemon, gltf)
    assert extent(pixels) == [-1.5, 0, -0.5, 1]
    assert at(pixels, -0.75, 0.75) == RED


@pytest.mark.parametrize("double_sided, color", [(False, BLACK), (True, WHITE)])
def test_only_a_double_sided_material_has_a_back(daemon, double_sided, color):
    gltf = Gltf(doubleSided=double_sided)
    gltf.json["nodes"][0]["rotation"] = [0, 1, 0, 0]
    assert at(draw(daemon, gltf), 0, 0) == color


def test_a_skin_rests_where_its_joints_put_it(daemon):
    gltf = Gltf()
    gltf.primitive["attributes"].update(JOINTS_0=gltf.add([(0, 0, 0, 0)] * 4, "<u2"),
                                        WEIGHTS_0=gltf.add([(1, 0, 0, 0)] * 4))
    gltf.json.update(
        nodes=[{"children": [1, 2]}, {"mesh": 0, "skin": 0, "scale": [9, 9, 9]},
               {"name": "hip", "translation": [0.5, 0, 0]}],
        skins=[{"joints": [2], "inverseBindMatrices": gltf.add([np.eye(4).ravel()])}])
    assert extent(draw(daemon, gltf)) == [-0.5, -1, 1.5, 1]


@pytest.mark.parametrize("mode, least, most", [(0, 0.005, 0.5), (2, 0.3, 2)],
                         ids=["points", "lines"])
def test_points_and_lines_are_drawn(daemon, tier, mode, least, most):
    gltf = Gltf()
    gltf.primitive["mode"] = mode
    del gltf.primitive["indices"]
    pixels = draw(daemon, gltf, tier=tier)
    assert least < area(pixels) < most and at(pixels, 0, 0) == BLACK


def test_what_is_ignored_is_warned_of_each_time(daemon):
    gltf = Gltf(normalTexture={"index": 0}).texture()
    gltf.json["extensionsUsed"] = ["KHR_materials_iridescence"]
    for _ in range(2):
        warnings = daemon.record(showing(daemon, {"a.glb": gltf.binary()}))["warnings"]
        assert warnings == ["a.glb: ignored KHR_materials_iridescence, normal maps "
                            "(`pbr` shading draws more)"]


def changed(**members):
    gltf = Gltf()
    gltf.json.update(members)
    return gltf.binary()


def claiming(**accessor):
    gltf = Gltf()
    gltf.json["accessors"][1].update(accessor)
    return gltf.binary()


def for_print():
    file = io.BytesIO()
    Image.new("CMYK", (8, 8)).save(file, "JPEG")
    return file.getvalue()


REFUSALS = {
    "ACME_voxels": changed(extensionsRequired=["ACME_voxels"]),
    "version 1.0": changed(asset={"version": "1.0"}),
    "nodes loop": changed(nodes=[{"children": [1]}, {"children": [0]}]),
    "shared": changed(nodes=[{"children": [1, 1]}, {"mesh": 0}]),
    "nothing to draw": changed(nodes=[{}]),
    "cannot be read": claiming(count=4000),
    "cut short": Gltf().binary()[:-9],
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
    "empty": b"",
    "UTF-16": Gltf().text().encode("utf-16"),
    "not glTF": b"<html>",
    "does not fetch URLs": Gltf().texture("https://example.com/a.png").binary(),
    "CMYK": Gltf().texture(for_print()).binary(),
    "not a PNG or JPEG": Gltf().texture(b"GIF89a").binary(),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_model_that_cannot_be_drawn_is_refused_with_the_cause(daemon, cause):
    reply = daemon.post(showing(daemon, {"a.glb": REFUSALS[cause]}))
    assert reply.status in (400, 413) and reply.json["pointer"] == "/objects/0/model"
    assert reply.json["detail"].startswith("a.glb: ") and cause in reply.json["detail"]


def test_a_file_on_the_daemons_disk_is_never_read(daemon, tmp_path):
    (tmp_path / "local.png").write_bytes(QUADRANTS)
    for name in (str(tmp_path / "local.png"), "../" * 20 + str(tmp_path / "local.png")):
        assert daemon.post(showing(daemon, {"a.gltf": Gltf().texture(name).text()})).status == 409


def render_file(daemon, model, folder):
    """Through the CLI, which finds the side files."""
    scene = {"size": [64, 64], "background": "#00000000",
             "objects": [{"model": os.path.relpath(model, folder)}]}
    (folder / "scene.json").write_text(json.dumps(scene))
    return tidepool("render", folder / "scene.json", "-o", folder / "out.png", "--tier", "low",
                    "--server", daemon.url)


def test_a_side_file_is_found_in_any_letter_case_unless_two_match(daemon, tmp_path):
    (tmp_path / "art [1]").mkdir()
    (tmp_path / "a.gltf").write_text(Gltf().texture("Art [1]/Wood.PNG").text())
    for name, code in (("wood.png", 0), ("WOOD.png", 2)):
        (tmp_path / "art [1]" / name).write_bytes(QUADRANTS)
        result = render_file(daemon, tmp_path / "a.gltf", tmp_path)
        assert result.returncode == code, result.stderr
    assert "names a file" in result.stderr and "Art [1]/Wood.PNG" in result.stderr


def coverage(folder):
    return (decode((folder / "out.png").read_bytes())[..., 3] > 0).mean()


def test_the_gallery_models_render_without_warnings(daemon):
    models = list((ROOT / "scenes/models").glob("*.glb"))
    assert len(models) >= 4
    for model in models:
        record = daemon.record(showing(daemon, {model.name: model.read_bytes()}))
        assert record["warnings"] == [] and area(record["pixels"]) > 0.1


def test_the_corpus_renders(daemon, corpus, tmp_path):
    models = sorted(corpus.glob("**/*.gl[bt]*"))
    assert len(models) > 30
    for model in models:
        result = render_file(daemon, model, tmp_path)
        assert result.returncode == 0, result.stderr
        assert coverage(tmp_path) > 0.02, model


def test_draco_gives_the_same_picture_as_plain_buffers(daemon, corpus, tmp_path):
    pictures = []
    for form in ("glTF", "glTF-Draco"):
        result = render_file(daemon, corpus / "gltf/Box" / form / "Box.gltf", tmp_path)
        assert result.returncode == 0, result.stderr
        pictures.append(decode((tmp_path / "out.png").read_bytes()))
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.5
