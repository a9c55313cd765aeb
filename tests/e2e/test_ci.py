"""The commands of the CI files that `init` writes, run as a pull request's job would run them."""
import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from .suite import GIT, GREY, POND, Suite
from .support import BUILD, ROOT

IMAGE = "registry.test/tidepool@sha256:00"


class PullRequest:
    """A project with an approved scene, and a shallow clone of its branch."""

    def __init__(self, folder, server, system):
        self.origin = origin = Suite(folder / "origin", server)
        self.clone = folder / "clone"
        shutil.rmtree(origin.scenes)
        shutil.copytree(ROOT / "shaders", origin.folder / "shaders")
        origin.run("init", "--ci", system, "--image", IMAGE)
        origin.start(pool={**POND, "check": {"tiers": ["low"], "width": 48}},
                     grey={**GREY, "check": {"tiers": ["low"], "width": 48}})
        self.base = origin.commit()

    def check_out(self):
        self.origin.commit()
        self.origin.git("clone", "--depth=1", self.origin.folder.as_uri(), self.clone)

    def read(self, path):
        return (self.clone / path).read_text()

    def shell(self, script, variables):
        return subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=self.clone, capture_output=True,
            env={**os.environ, **GIT, "GIT_CONFIG_GLOBAL": str(self.clone.parent / "gitconfig"),
                 "PATH": f"{BUILD}:{os.environ['PATH']}", **variables}).returncode

    def run_github(self, **given):
        """The exit code of each step."""
        self.check_out()
        job = yaml.safe_load(self.read(".github/workflows/frames.yml"))["jobs"]["check"]
        assert job["container"]["image"] == IMAGE
        action = yaml.safe_load(self.read(job["steps"][-1]["uses"] + "/action.yml"))
        inputs = {**{name: spec["default"] for name, spec in action["inputs"].items()},
                  "base": self.base, **given}
        *steps, upload = action["runs"]["steps"]
        codes = [self.shell(step["run"], {
            "GITHUB_STEP_SUMMARY": "summary",
            **{name: inputs[re.fullmatch(r"\${{ inputs\.(\S+) }}", value)[1]]
               for name, value in step.get("env", {}).items()}}) for step in steps]
        assert any((self.clone / upload["with"]["path"]).iterdir())
        return codes

    def run_gitlab(self, compare):
        """The exit code of the last job, which runs only if the shards are allowed to fail."""
        self.check_out()
        shared, shard, merge = yaml.safe_load(self.read(".gitlab/tidepool.yml")).values()
        variables = {"TIDEPOOL_COMPARE": compare, "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.base,
                     "CI_JOB_URL": "https://ci.test/1", "CI_NODE_TOTAL": str(shard["parallel"])}
        for index in range(1, shard["parallel"] + 1):
            code = self.shell("\n".join(shared["before_script"] + shard["script"]),
                              {**variables, "CI_NODE_INDEX": str(index)})
            assert code in (0, *shard["allow_failure"]["exit_codes"])
        return self.shell("\n".join(shared["before_script"] + merge["script"]), variables)

    def edit_water(self):
        path = self.origin.folder / "shaders/water/water.frag"
        path.write_text(path.read_text().rstrip().removesuffix("}") + "frag_color.r = 0.0;\n}\n")


@pytest.fixture
def github(tmp_path, daemon):
    return PullRequest(tmp_path, daemon.url, "github")


@pytest.mark.parametrize("compare", ["goldens", "changed", "base"])
def test_the_action_fails_a_shader_change_and_says_why(github, compare):
    github.edit_water()
    assert github.run_github(compare=compare) == [0, 1, 0, 0]
    assert "shader water.frag, in pass water" in github.read("summary")
    frames = json.loads(github.read("tidepool-results/results.json"))["frames"]
    assert [frame["rendered"] for frame in frames] == [compare == "goldens", True]


def test_the_action_shows_the_reviewer_what_was_approved(github):
    github.edit_water()
    github.origin.start()
    assert github.run_github(**{"artifact-url": "https://ci.test/1"}) == [0, 0, 0, 0]
    assert "(https://ci.test/1/review/images/low/pool.golden.png)" in github.read("summary")


def test_the_action_leaves_a_summary_when_the_check_cannot_start(github):
    github.origin.put("scenes/suite.json", "{")
    assert github.run_github()[1] == 2
    assert "scenes/suite.json:1:" in github.read("summary")


def test_the_gitlab_template_reports_a_broken_scene_beside_a_change(tmp_path, daemon):
    gitlab = PullRequest(tmp_path, daemon.url, "gitlab")
    gitlab.edit_water()
    gitlab.origin.put("scenes/grey.json", "{")
    assert gitlab.run_gitlab("changed") == 2
    assert 'failures="1" errors="1"' in gitlab.read("tidepool-results/junit.xml")
    assert "https://ci.test/1/artifacts/raw/" in gitlab.read("tidepool-results/summary.md")
