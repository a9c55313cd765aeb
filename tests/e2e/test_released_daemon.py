"""What the first release stored still opens, whole. It wrote all of tests/released/daemon: `store`
is a daemon's --data, and browser.json is what its page kept, with each blob in base64."""
import json
import shutil
import stat

import pytest

from .service import metric
from .studio import GREEN, YELLOW, Studio, count
from .support import ROOT, Daemon

RELEASED = ROOT / "tests/released/daemon"
FILES = sorted((RELEASED / "store/assets/v1").iterdir())
BROWSER = json.loads((RELEASED / "browser.json").read_text())
RESTORE = """
    const kept = arguments[0];
    Object.assign(localStorage, kept.localStorage);
    const opening = indexedDB.open("tidepool", 1);
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("files");
      for (const [key, entry] of Object.entries(kept.indexedDB)) {
        const bytes = Uint8Array.from(atob(entry.blob), (letter) => letter.charCodeAt(0));
        store.put({...entry, blob: new Blob([bytes])}, key);
      }
    };
    return new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result.close())));
"""


@pytest.fixture
def upgraded(tmp_path):
    shutil.copytree(RELEASED / "store", tmp_path / "data")
    for path in (tmp_path / "data").rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
    with Daemon(tmp_path) as daemon:
        yield daemon


def test_the_store_keeps_every_file_and_pin_and_becomes_private(upgraded):
    for path in FILES:
        assert upgraded.request("GET", f"/v1/assets/{path.name}").body == path.read_bytes()
    pins = list((RELEASED / "store/pins/v1").iterdir())
    assert metric(upgraded, "store_pinned_bytes") == 4096 * len(pins) > 0
    folder = upgraded.data / "assets/v1"
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_its_links_open_with_their_files_and_tier_and_can_be_deleted(upgraded, page):
    links = {link["id"]: upgraded.request("GET", f"/v1/assets/{link['id']}").json
             for link in upgraded.request("GET", "/v1/links").json["links"]}
    (name, shared), = [(name, link) for name, link in links.items() if "view" in link]
    studio = Studio(page)
    studio.visit(f"{upgraded.url}/#link={name}")
    assert {**studio.scene, "assets": shared["scene"]["assets"]} == shared["scene"]
    assert count(studio.pixels(), YELLOW) > 500 and page.text("#tiers [aria-pressed=true]") == "low"
    page.open("about:blank")
    for name in links:
        assert upgraded.request("DELETE", f"/v1/links/{name}").status == 204
    assert metric(upgraded, "store_pinned_bytes") == 0


@pytest.mark.parametrize("name, colour", [("boxes", GREEN), ("toy", YELLOW)])
def test_a_draft_opens_with_the_browsers_own_files(page, tmp_path, name, colour):
    page.expect_error("/v1/render.* 409|favicon")
    draft, = [draft for draft in map(json.loads, BROWSER["localStorage"].values())
              if draft["work"]["name"] == name]
    studio = Studio(page)
    with Daemon(tmp_path) as daemon:
        page.open(f"{daemon.url}/healthz")
        page.run(RESTORE, BROWSER)
        studio.visit(f"{daemon.url}/#draft={draft['id']}")
        assert studio.scene == draft["work"]["scene"] and count(studio.pixels(), colour) > 500
        assert studio.app("return app.editor.view") == draft["view"]
        assert page.find("#json").get_property("value") == draft.get("unparsed", "")
        assert len(page.all("#drafts .card")) == 2
        page.open("about:blank")
