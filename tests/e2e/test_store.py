"""The asset store: verified writes, eviction, and what a crash or a full disk leaves behind."""
import random
import resource
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from .service import SMALL, begin, metric, read_reply, refused_start, sha256, status_of, wait_until
from .studio import snapshot
from .support import BUILD, Daemon

KIB = 1 << 10


def noise(seed, size=200 * KIB):
    return random.Random(seed).randbytes(size)


def route(data):
    return "/v1/assets/" + sha256(data)


def folder(daemon):
    return daemon.data / "assets" / "v1"


def names(daemon):
    return {path.name for path in folder(daemon).iterdir()}


def statuses(daemon, *hashes):
    return [daemon.request("HEAD", f"/v1/assets/{name}").status for name in hashes]


def share(daemon, *hashes):
    scene = {"assets": {f"{name}.png": name for name in hashes}}
    return daemon.request("POST", "/v1/links", snapshot(scene)).json["id"]


def begin_upload(daemon, data):
    """Sends half of a file, and waits until some of it is on the disk."""
    connection = begin(daemon, "PUT", route(data), {"Content-Length": len(data)},
                       data[:len(data) // 2])
    wait_until(lambda: any(path.stat().st_size for path in folder(daemon).glob(".draft*")))
    return connection


@pytest.mark.parametrize("size", [0, 1, 3 << 20])
def test_a_file_comes_back_as_it_was_put(tmp_path, size):
    data = noise("round trip", size)
    with Daemon(tmp_path) as daemon:  # other tests store the empty file too
        assert daemon.request("HEAD", route(data)).status == 404
        assert [daemon.request("PUT", route(data), data).status for _ in range(2)] == [201, 200]
        assert daemon.request("HEAD", route(data)).headers["Content-Length"] == str(size)
        assert daemon.request("GET", "/v1/assets/" + sha256(data).upper()).body == data


def test_a_body_with_another_hash_neither_lands_nor_replaces(daemon):
    data = noise("kept")
    reply = daemon.request("PUT", route(data), b"other")
    assert reply.status == 400 and sha256(b"other") in reply.json["detail"]
    assert daemon.request("HEAD", route(data)).status == 404
    daemon.upload(data)
    assert daemon.request("PUT", route(data), b"other").status == 400
    assert daemon.request("GET", route(data)).body == data


def test_many_clients_may_put_one_file_at_once(daemon):
    data = noise("together")
    before = metric(daemon, "store_files")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(daemon.upload, [data] * 6))
    assert daemon.request("GET", route(data)).body == data
    assert metric(daemon, "store_files") == before + 1


def test_an_upload_that_is_broken_off_leaves_nothing(daemon):
    data = noise("broken off")
    before = names(daemon)
    with begin_upload(daemon, data):
        assert daemon.request("HEAD", route(data)).status == 404
    wait_until(lambda: names(daemon) == before)


def test_kill_9_during_an_upload_damages_nothing(tmp_path):
    kept, cut = noise(1), noise(2)
    with Daemon(tmp_path) as daemon:
        daemon.upload(kept)
        with begin_upload(daemon, cut):
            daemon.process.kill()
            daemon.process.wait()
    with Daemon(tmp_path) as daemon:
        assert names(daemon) == {sha256(kept)}
        assert daemon.request("GET", route(kept)).body == kept
        daemon.upload(cut)


def test_a_second_daemon_on_the_same_folder_spares_an_upload_in_progress(tmp_path):
    data = noise(1)
    with Daemon(tmp_path) as first:
        connection = begin_upload(first, data)
        with Daemon(tmp_path) as second:
            connection.sendall(data[len(data) // 2:])
            assert read_reply(connection).status == 201
            assert second.request("GET", route(data)).body == data


def test_the_least_recently_used_files_are_evicted_and_a_render_is_a_use(tmp_path):
    source = b"void mainImage(out vec4 c, in vec2 p) { c = vec4(1.0); }"
    scene = {**SMALL, "post": [{"name": "white", "file": "white.glsl"}],
             "assets": {"white.glsl": sha256(source)}}
    with Daemon(tmp_path, "--store-size", 1) as daemon:
        daemon.upload(source)
        uploaded = []
        for seed in range(8):
            uploaded.append(daemon.upload(noise(seed)))
            time.sleep(0.02)  # File times move in ticks.
            assert daemon.post(scene).status == 200
        assert sum(path.stat().st_size for path in folder(daemon).iterdir()) <= 1 << 20
        kept = names(daemon) - {sha256(source)}
        assert len(kept) >= 4 and kept == set(uploaded[-len(kept):])
        assert metric(daemon, "store_evictions_total") == len(uploaded) - len(kept)

        too_large = noise(9, 2 << 20)
        reply = daemon.request("PUT", route(too_large), too_large)
        assert reply.status == 413 and "--store-size" in reply.json["detail"]
        assert names(daemon) > kept


def test_a_pinned_file_outlasts_eviction_and_restarts(tmp_path):
    with Daemon(tmp_path) as daemon:
        pinned = daemon.upload(noise("pinned"))
    (daemon.data / "pins" / "v1" / pinned).touch()
    with Daemon(tmp_path, "--store-size", 1) as daemon:
        for seed in range(8):
            daemon.upload(noise(seed))
        assert pinned in names(daemon) and metric(daemon, "store_evictions_total") > 0


def assert_survives_a_failed_write(daemon):
    kept, refused = noise(1), noise(2, 2 << 20)
    daemon.upload(kept)
    reply = daemon.request("PUT", route(refused), refused)
    assert (reply.status, reply.json["code"]) == (507, "storage")
    assert daemon.request("HEAD", route(refused)).status == 404
    assert daemon.request("GET", route(kept)).body == kept
    daemon.upload(noise(3))
    daemon.render(SMALL)
    return reply.json["detail"]


def test_a_write_that_fails_is_a_clear_error_and_the_next_one_works(tmp_path):
    with Daemon(tmp_path) as daemon:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        assert_survives_a_failed_write(daemon)
        assert len(names(daemon)) == 2


@pytest.fixture
def cramped(tmp_path, monkeypatch):
    """A daemon whose store lies on a disk of 1 MiB."""
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                     'mount -t tmpfs -o size=1m small "$0" && exec "$@"', tmp_path / "data"]
    (tmp_path / "data").mkdir()
    if subprocess.run([*on_small_disk, BUILD / "tidepoold", "--version"],
                      capture_output=True).returncode:
        pytest.skip("this system lets no user mount a small disk")
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen",
                        lambda command, **how: start([*on_small_disk, *command], **how))
    with Daemon(tmp_path) as daemon:
        yield daemon


def test_a_full_disk_is_a_clear_error_and_the_next_upload_works(cramped):
    assert "No space left" in assert_survives_a_failed_write(cramped)


def test_a_full_disk_evicts_the_oldest_files_but_no_link(cramped):
    linked = cramped.upload(noise("linked"))
    link = share(cramped, linked)
    for seed in range(8):
        cramped.upload(noise(seed))
        assert cramped.request("GET", route(noise(seed))).body == noise(seed)
    assert statuses(cramped, link, linked, sha256(noise(0))) == [200, 200, 404]
    assert cramped.request("GET", "/readyz").status == 200


def test_a_daemon_that_can_store_nothing_is_not_ready_until_there_is_room(cramped):
    filler = Path(f"/proc/{cramped.process.pid}/root{cramped.data}/filler")
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(2 << 20))
    reply = cramped.request("GET", "/readyz")
    assert reply.status == 503 and "No space" in reply.json["detail"]
    filler.unlink()
    assert cramped.request("GET", "/readyz").status == 200


def test_no_other_user_can_read_the_store_or_the_compiled_shaders(tmp_path):
    with Daemon(tmp_path, env={"XDG_CACHE_HOME": str(tmp_path)}) as daemon:
        stored = folder(daemon) / daemon.upload(b"secret")
    private = stored, folder(daemon), daemon.data / "pins/v1", tmp_path / "tidepool/shaders"
    assert [stat.S_IMODE(path.stat().st_mode) for path in private] == [0o600, 0o700, 0o700, 0o700]


def test_deleting_a_link_frees_the_files_that_no_other_link_has(tmp_path):
    with Daemon(tmp_path, "--store-size", 1) as daemon:
        own, common = (daemon.upload(noise(seed, 100 * KIB)) for seed in ("own", "common"))
        first, second = share(daemon, own, common), share(daemon, common)
        assert daemon.request("DELETE", f"/v1/links/{first}").status == 204
        assert daemon.request("GET", "/v1/links").json["links"] == [{"id": second, "name": "boxes"}]
        for seed in range(8):
            daemon.upload(noise(seed))
        assert statuses(daemon, first, own, second, common) == [404, 404, 200, 200]
        assert daemon.request("DELETE", f"/v1/assets/{common}").status == 204
        assert statuses(daemon, common) == [404] and metric(daemon, "store_pinned_bytes") == 4 * KIB


def test_a_link_that_does_not_fit_pins_nothing(tmp_path):
    with Daemon(tmp_path, "--store-size", 1) as daemon:
        files = {f"{seed}.png": daemon.upload(noise(seed)) for seed in range(3)}
        assert daemon.request("POST", "/v1/links", snapshot({"assets": files})).status == 507
        assert metric(daemon, "store_pinned_bytes") == 0


@pytest.mark.parametrize("method, path", [("POST", "/v1/links"), ("PUT", "/v1/live/a")])
def test_a_snapshot_of_too_many_values_is_refused_unparsed(tmp_path, method, path):
    body = snapshot({}, view=[0] * 2_500_000)
    with Daemon(tmp_path) as daemon:
        reply = daemon.request(method, path, body)
        peak_kib = int(status_of(daemon.process.pid)["VmHWM"].split()[0])
    assert reply.status == 413 and "JSON values" in reply.json["detail"]
    assert peak_kib < 150 * KIB


def test_a_store_of_a_later_format_is_refused_by_name(tmp_path):
    (tmp_path / "assets" / "v2").mkdir(parents=True)
    result = refused_start("--listen", "127.0.0.1:0", "--data", tmp_path)
    assert result.returncode == 2 and "format v2" in result.stderr
