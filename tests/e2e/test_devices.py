"""GPUs that won't open, draw nothing, tell false times or are software, through a stand-in EGL."""
import base64
import json
import os
import socket
import subprocess

import pytest

from .lab import looping_scene
from .service import SMALL
from .support import ROOT, Daemon, decode, tidepool

ARC, RADEON = "8086:56A0", "1002:73BF"
BUSY = looping_scene([64, 64], heavy=200)


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """Gives the environment of a machine with these GPUs."""
    library = tmp_path_factory.mktemp("driver") / "stand_in_gpus.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", ROOT / "tests/e2e/stand_in_gpus.c",
                    "-o", library], check=True)
    return lambda *gpus: {**os.environ, "LD_PRELOAD": str(library), "STAND_IN_GPUS": " ".join(gpus)}


def gpus_of(daemon):
    return [device for device in daemon.request("GET", "/v1/devices").json["devices"]
            if device["id"].startswith("gpu-")]


@pytest.mark.parametrize("behaviour, reason", [
    ("locked", "did not start"), ("crashing", "SIGABRT"), ("blank", "test picture")])
def test_a_broken_gpu_is_listed_with_its_reason_and_never_serves(machine, tmp_path, behaviour,
                                                                 reason):
    with Daemon(tmp_path, env=machine(f"{ARC}={behaviour}")) as daemon:
        record = daemon.record(SMALL, tier="low")
        assert record["device"]["id"] == "llvmpipe"
        assert reason in record["warnings"][0] and "software" in record["warnings"][0]
        assert daemon.record(SMALL, tier="low", device="llvmpipe")["warnings"] == []
        refusal = daemon.post(SMALL, device="gpu-8086-56a0")
        assert refusal.status == 422 and reason in refusal.json["detail"]
        row, = [line for line in tidepool("devices", "--server", daemon.url).stdout.splitlines()
                if "gpu-" in line]
        assert row.split()[:2] == ["gpu-8086-56a0", "unavailable"] and reason in row


def test_the_default_is_the_first_gpu_that_works(machine, tmp_path):
    with Daemon(tmp_path, env=machine(f"{ARC}=locked", f"{RADEON}=sound")) as daemon:
        record = daemon.record(SMALL, tier="low")
    assert (record["device"]["id"], record["device"]["software"]) == ("gpu-1002-73bf", False)
    assert record["warnings"] == []


def test_software_behind_a_render_node_is_software_and_not_the_default(machine, tmp_path):
    with Daemon(tmp_path, env=machine(f"{ARC}=software")) as daemon:
        gpu, = gpus_of(daemon)
        assert (gpu["software"], gpu["clock"], gpu["default"]) == (True, "fenced-cpu", False)
        assert gpu["arithmetic"] == daemon.record(SMALL, tier="low")["device"]["arithmetic"]
        assert daemon.record(SMALL, tier="low", device=gpu["id"])["device"]["software"]


def test_equal_cards_have_one_id_across_machines_and_two_within_one(machine, tmp_path):
    with Daemon(tmp_path, env=machine(f"{ARC}=sound", f"{ARC}=sound")) as daemon:
        ids = [gpu["id"] for gpu in gpus_of(daemon)]
    assert ids == ["gpu-8086-56a0", "gpu-8086-56a0.2"]
    with Daemon(tmp_path, "--device", ids[0],
                env=machine(f"{RADEON}=locked", f"{ARC}=sound")) as daemon:
        assert daemon.record(SMALL, tier="low")["device"]["id"] == ids[0]


@pytest.mark.parametrize("behaviour, clock", [
    ("sound", "gpu"), ("overlapping", "fenced-cpu"), ("idle", "fenced-cpu")])
def test_timers_that_do_not_add_up_give_way_to_fences(machine, tmp_path, behaviour, clock):
    with Daemon(tmp_path, env=machine(f"{ARC}={behaviour}")) as daemon:
        records = [daemon.record(BUSY, tier="mid") for _ in range(4)]
        reply = daemon.request("POST", "/v1/profile?tier=mid&frames=8", json.dumps(BUSY).encode())
    assert reply.status == 200, reply.body
    profile = reply.json
    assert profile["clock"] == clock and clock in {record["clock"] for record in records}
    assert len(profile["frame_ms"]) == 8
    shares = [sum(each["samples_ms"][i] for each in profile["passes"]) / frame
              for i, frame in enumerate(profile["frame_ms"])]
    assert 0.75 < max(shares) <= 1.05
    assert 0.75 < max(sum(each["ms"] for each in record["passes"]) / record["frame_ms"]
                      for record in records) <= 1.05


def test_a_board_whose_egl_lists_nothing_is_opened_through_gbm(machine, tmp_path):
    board = {**machine(f"{ARC}=locked", f"{RADEON}=sound"), "STAND_IN_GBM": "1"}
    with Daemon(tmp_path, env=board) as daemon:
        assert daemon.record(SMALL, tier="low")["device"]["id"] == "gpu-1002-73bf"
        assert "did not start" in daemon.post(SMALL, device="gpu-8086-56a0").json["detail"]


def doctor(folder, env, *arguments):
    """The exit status, and the first device's findings."""
    done = tidepool("doctor", *arguments, cwd=folder, env=env)
    text = (folder / "doctor.json").read_text()
    assert f'"{socket.gethostname()}' not in text and str(folder) not in text
    findings = json.loads(text)["devices"][0]["findings"]
    assert all(each["detail"] in done.stdout for each in findings)
    return done.returncode, {(each["check"], each.get("tier")): each for each in findings}


def test_the_doctor_passes_a_sound_gpu(machine, tmp_path):
    status, findings = doctor(tmp_path, machine(f"{ARC}=sound"))
    timers = findings.pop(("timers", None))  # whose verdict depends on this machine's load
    assert status == (timers["finding"] == "fault") and "the gpu clock" in timers["detail"]
    assert {each["finding"] for each in findings.values()} == {"good"} and len(findings) == 11
    assert findings["precision", None]["detail"] == "mediump has 10 bits, and highp 23"


def test_the_doctor_names_a_fault_and_keeps_its_pictures(machine, tmp_path):
    old_card = {**machine(f"{ARC}=unblended"), "MESA_GLES_VERSION_OVERRIDE": "2.0"}
    status, findings = doctor(tmp_path, old_card)
    assert status == 1 and findings["chart", "low"]["detail"] == "the wrong colour from blending"
    effects = findings["effects", "low"]
    assert effects["finding"] == "fault"
    assert {decode(base64.b64decode(effects[name])).shape
            for name in ("picture", "expected")} == {(270, 480, 4)}
    assert findings["tier", "mid"]["finding"] == "note"


def test_the_doctor_reports_a_gpu_that_will_not_open_and_replaces_only_its_own_report(
        machine, tmp_path):
    for _ in range(2):
        status, findings = doctor(tmp_path, machine(f"{ARC}=locked"), "--device", "gpu-8086-56A0")
        assert status == 1 and "did not start" in findings["device", None]["detail"]
    (tmp_path / "mine.json").write_text("{}")
    assert tidepool("doctor", "--out", "mine.json", cwd=tmp_path).returncode == 2
    assert tidepool("doctor", "--device", "nothing", cwd=tmp_path).returncode == 3
