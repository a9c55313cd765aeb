"""The preview's panel of a model's clips, nodes and materials."""
from .stage import WHITE, Gltf, showing
from .studio import count


def test_the_panel_lists_a_model_plays_its_clips_and_hides_its_nodes(studio, page, daemon):
    gltf = Gltf(name="<b>Chalk").animate("Slide", 0, "translation", [0, 99], [(0, 0, 0), (1, 0, 0)])
    gltf.json["nodes"][0]["name"] = "Board (big)"
    studio.open(daemon, showing(daemon, {"a.glb": gltf.binary()}))
    studio.select("/objects/0")
    studio.shows("#model-panel", "Slide")
    page.click("#model-panel .play")
    page.until(lambda: studio.scene.get("time", 0) > 0)
    assert studio.scene["objects"][0]["animation"] == {"clip": "Slide"}
    page.click("#model-panel .pause")
    assert "animation" not in studio.scene["objects"][0] and count(studio.pixels(), WHITE) > 100

    page.click("#model-panel details:last-child summary")
    studio.shows("#model-panel", "<b>Chalk")
    page.click("#model-panel [data-list=Nodes] summary")
    page.click("#model-panel input")
    assert studio.scene["objects"][0]["hide"] == ["Board (big)"]
    page.until(lambda: count(studio.pixels(), WHITE) == 0)
