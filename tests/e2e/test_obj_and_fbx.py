"""OBJ and FBX files as exporters write them, and side files that have gone astray."""
import json

import numpy as np
import pytest
from pytest import approx

from .fbx import Fbx, leaf
from .stage import BLACK, BLUE, GREEN, QUADRANTS, RED, WHITE, area, at, extent, showing
from .support import decode, encode, tidepool

SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
FACE = "f 1/1 2/2 3/3 4/4\n"
USING = f"mtllib a.mtl\n{SQUARE}usemtl m\n{FACE}"


def with_material(daemon, text, **files):
    return daemon.record(showing(daemon, {"a.obj": USING, "a.mtl": f"newmtl m\n{text}\n",
                                          "a b.png": QUADRANTS, **files}))


@pytest.mark.parametrize("options, color", [
    ("", RED), ("-o 0.5 0", GREEN), ("-o 0 0.5 0", BLUE), ("-s 2 2", GREEN), ("-s 1 1.5 1", BLUE),
    ("-blendu on -mm 0 1 -o 1 0 -clamp on", GREEN)])
def test_a_maps_options_place_it(daemon, options, color):
    assert at(with_material(daemon, f"map_Kd {options} a b.png")["pixels"], -0.3, 0.6) == color


@pytest.mark.parametrize("text, grey", [
    ("Kd 0.4", 102), ("\t Kd 1 1 1\n d 0.4", 102), ("Kd 1\nTr 0.6", 102), ("Kd 1\nTr 1", 255),
    ("Kd 1\nd 1\nTr 0.6", 255), ("Kd 1\nTr 0.6\nd 1", 255)])
def test_colour_and_opacity_are_read_in_each_spelling(daemon, text, grey):
    assert at(with_material(daemon, text)["pixels"], 0, 0) == approx((grey,) * 3, abs=1)


def test_one_line_may_name_several_libraries_and_lines_may_be_indented(daemon):
    text = USING.replace("a.mtl", "a b.mtl c.MTL").replace("\n",
                                                           "\n\t ").replace("2/2 ", "2/2 \\\n")
    files = {"a.obj": text, "a b.mtl": "newmtl other\nKd 1 0 0", "c.MTL": "newmtl m\nKd 0 0 1"}
    assert at(daemon.render(showing(daemon, files)), 0.5, -0.5) == BLUE


def test_an_unknown_material_is_white_and_warned_of(daemon):
    record = with_material(daemon, "Kd 1 0 0", **{"a.obj": USING.replace("mtl m", "mtl lost")})
    assert at(record["pixels"], 0, 0) == WHITE and '"lost"' in record["warnings"][0]


def test_faces_that_meet_keep_their_own_colours(daemon):
    text = ("v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\n"
            "v -1 -1 0 0 0 1\nv 1 1 0 0 0 1\nv -1 1 0 0 0 1\nf 1 2 3\nf 4 5 6\n")
    pixels = daemon.render(showing(daemon, {"a.obj": text}))
    assert (at(pixels, 0.2, -0.2), at(pixels, -0.2, 0.2)) == (RED, BLUE)


def test_vertices_alone_are_points(daemon):
    pixels = daemon.render(showing(daemon, {"a.obj": "o cloud\nv 1 1 0 0 1 0\nv -1 -1 0\n"}))
    assert (at(pixels, 1, 1), at(pixels, -1, -1), at(pixels, 0, 0)) == (GREEN, WHITE, BLACK)


def test_an_objs_parts_can_be_hidden(daemon):
    files = {"a.obj": f"{SQUARE}o lower\nf 1 2 3\no upper\ng lid\nf 1 3 4\n"}
    pixels = daemon.render(showing(daemon, files, {"hide": ["upper"]}))
    assert (at(pixels, 0.5, -0.5), at(pixels, -0.5, 0.5)) == (WHITE, BLACK)


@pytest.mark.parametrize("form", ["TGA", "BMP", "WEBP"])
def test_textures_come_in_other_formats_and_are_refused_when_cut_short(daemon, form):
    picture = encode(np.kron([[RED], [BLUE]], np.ones((16, 32, 1))), form)
    name = f"a.{form.lower()}"
    pixels = with_material(daemon, f"map_Kd {name}", **{name: picture})["pixels"]
    assert at(pixels, 0, 0.5) == approx(RED, abs=8) and at(pixels, 0, -0.5) == approx(BLUE, abs=8)
    files = {"a.obj": USING, "a.mtl": f"newmtl m\nmap_Kd {name}", name: picture[:len(picture) // 2]}
    assert "cut short" in daemon.post(showing(daemon, files)).json["detail"]


@pytest.fixture(params=["text", "binary"])
def draw(request, daemon):
    def render(fbx, fields=None, **query):
        files = {"a.fbx": getattr(fbx, request.param)()}
        return daemon.render(showing(daemon, files, fields), **query)
    return render


def test_hidden_meshes_and_coarser_levels_are_left_out(draw):
    fbx = Fbx()
    group = fbx.model("levels", kind="LodGroup")
    for name, parent, x, more in (("near", group, 0, {}), ("far", group, 1, {}),
                                  ("ghost", 0, -1, {"Visibility": 0})):
        fbx.polygon(fbx.model(name, parent, **{"Lcl Translation": (x, 0, 0)}, **more))
    assert extent(draw(fbx)) == [-0.5, -0.5, 0.5, 0.5]


@pytest.mark.parametrize("slot", ["DiffuseColor", "Maya|baseColor", "Maya|base_color",
                                  "3dsMax|Parameters|base_color"])
def test_each_instance_has_its_own_material(draw, slot):
    fbx = Fbx()
    left, right = (fbx.model("twin", **{"Lcl Translation": (x, 0, 0)}) for x in (-1, 1))
    fbx.link(fbx.polygon(left), right)
    fbx.material(left, "red", **{slot: (1, 0, 0)})
    fbx.material(right, "blue", **{slot: (0, 0, 1)})
    pixels = draw(fbx)
    assert (at(pixels, -1, 0), at(pixels, 1, 0)) == (RED, BLUE)


def test_a_joint_with_a_pre_rotation_turns_a_skin_that_has_a_geometric_transform(draw):
    fbx = Fbx()
    joint = fbx.model("mixamorig:Hips", kind="LimbNode", PreRotation=(0, 0, 90))
    fbx.skin(fbx.polygon(fbx.model("body", GeometricTranslation=(1, 0, 0))), joint)
    fbx.take("mixamo.com", joint, "Lcl Rotation", "Z", [(0, 0), (3, 270)])
    assert extent(draw(fbx)) == [-0.5, 0.5, 0.5, 1.5]
    assert extent(draw(fbx, {"animation": True}, time=1)) == [-1.5, -0.5, -0.5, 0.5]
    assert extent(draw(fbx, {"animation": "mixamo.com"}, time=2)) == [-0.5, -1.5, 0.5, -0.5]


def test_a_model_turns_about_its_pivot(draw):
    fbx = Fbx()
    door = fbx.model("door", RotationPivot=(0.5, 0, 0))
    fbx.polygon(door)
    fbx.take("open", door, "Lcl Rotation", "Z", [(0, 0), (2, 360)])
    assert extent(draw(fbx, {"animation": "open"}, time=1)) == [0.5, -0.5, 1.5, 0.5]


@pytest.mark.parametrize("normals", [[], [leaf("Normals", np.zeros(12))]], ids=["bare", "normals"])
def test_a_take_moves_a_blend_shape(draw, normals):
    fbx = Fbx()
    deformer = fbx.add("Deformer", "face", "BlendShape", parent=fbx.polygon(fbx.model("head")))
    channel = fbx.add("Deformer", "smile", "BlendShapeChannel", leaf("DeformPercent", -50.0),
                      parent=deformer)
    fbx.add("Geometry", "smile", "Shape", leaf("Indexes", np.arange(4, dtype="<i4")),
            leaf("Vertices", np.tile([2.0, 0, 0], 4)), *normals, parent=channel)
    fbx.take("grin", channel, "DeformPercent", "DeformPercent", [(0, 0), (2, 100)])
    assert extent(draw(fbx)) == [-1.5, -0.5, -0.5, 0.5]
    assert extent(draw(fbx, {"animation": True}, time=1)) == [0.5, -0.5, 1.5, 0.5]


def test_a_polygon_with_thousands_of_hollow_corners_covers_its_own_area(draw):
    angles = np.linspace(0, 2 * np.pi, 6000, endpoint=False)
    radii = 1.2 + 0.6 * np.sin(5 * angles)
    fbx = Fbx()
    fbx.polygon(fbx.model("flower"), np.c_[radii * np.cos(angles), radii * np.sin(angles)])
    assert area(draw(fbx)) == approx(np.pi * (radii ** 2).mean(), rel=0.02)


@pytest.fixture
def project(daemon, tmp_path):
    """Runs the CLI on a scene of a square whose texture has the artist's own path."""
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes/a.obj").write_text(USING)
    (tmp_path / "scenes/a.mtl").write_bytes(
        b"newmtl m\nKd 0 0 1\nmap_Kd ..\\..\\Jos\xe9\\art\\wood.png")

    def run(*command, **fields):
        scene = showing(daemon, {"a.obj": ""}, fields)
        (tmp_path / "scenes/a.json").write_text(json.dumps(scene))
        return tidepool(*command, "--tier", "low", "--server", daemon.url, cwd=tmp_path)
    return run


@pytest.mark.parametrize("folder", [".", "art", "TEXTURES", "a.fbm", "../Textures"])
def test_a_texture_is_found_in_the_usual_folders(project, tmp_path, folder):
    (tmp_path / "scenes" / folder).mkdir(exist_ok=True)
    (tmp_path / "scenes" / folder / "wood.png").write_bytes(encode([[GREEN]]))
    done = project("render", "scenes/a.json", "-o", "a.png")
    assert "warning" not in done.stderr
    assert at(decode((tmp_path / "a.png").read_bytes()), 0, 0) == GREEN


@pytest.mark.parametrize("name, color", [("wood.png", BLUE), ("a.mtl", WHITE)])
def test_a_missing_side_file_is_warned_of_and_fails_a_check_unless_it_is_known(project, tmp_path,
                                                                               name, color):
    (tmp_path / "scenes" / name).unlink(missing_ok=True)
    done = project("render", "scenes/a.json", "-o", "a.png")
    assert done.returncode == 0 and f"{name}, which is missing" in done.stderr
    assert at(decode((tmp_path / "a.png").read_bytes()), 0, 0) == color
    (tmp_path / "golden/low").mkdir(parents=True)
    (tmp_path / "a.png").rename(tmp_path / "golden/low/a.png")
    failed = project("check")
    assert failed.returncode != 0 and name in failed.stdout + failed.stderr
    assert project("check", known_missing=[name[:2] + "*"]).returncode == 0
