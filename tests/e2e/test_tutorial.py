"""docs/tutorial.md, followed as it is written."""
import re
import shutil
import subprocess

from .support import BUILD, ROOT


def test_the_tutorial_ends_in_the_failure_that_it_shows(daemon, tmp_path):
    def run(*words):
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    blocks = dict(re.findall(r"(?s)```(\w*)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text()))
    run("git", "init", "-b", "main")
    run(BUILD / "tidepool", "init")
    shutil.copy(ROOT / "scenes/models/sailor.glb", tmp_path / "scenes/hero.glb")
    (tmp_path / "scenes/hero.json").write_text(blocks["json"])
    (tmp_path / "scenes/ghost.gdshader").write_text(blocks["glsl"])
    run("git", "add", ".")
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
    (tmp_path / "scenes/ghost.gdshader").write_text(blocks["glsl"].replace("3.0", "2.5"))
    check = run(BUILD / "tidepool", *blocks["sh"].split()[1:], "--server", daemon.url)
    assert check.returncode == 1 and blocks[""] in check.stdout, check.stdout + check.stderr
