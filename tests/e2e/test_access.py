"""Who may use a daemon: the address it listens on, its token, and web pages of other origins."""
import pytest

from .service import SMALL, refused_start, sha256
from .support import Daemon

BEARER = {"Authorization": "Bearer sesame"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    (folder / "token").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    with Daemon(folder, "--token-file", folder / "token", "--allow-host", "Farm.test") as running:
        yield running


@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0"])
def test_an_address_beyond_loopback_needs_a_token_or_the_flag(tmp_path, address):
    result = refused_start("--listen", address, "--data", tmp_path)
    assert result.returncode == 2
    assert "--token-file" in result.stderr and "--no-token" in result.stderr


def test_an_empty_token_file_is_refused(tmp_path):
    (tmp_path / "token").write_text("\n")
    result = refused_start("--listen", "127.0.0.1:0", "--token-file", tmp_path / "token")
    assert result.returncode == 2 and "must hold a token" in result.stderr


@pytest.mark.parametrize("given, status", [
    ("Bearer sesame", 200), ("bearer  sesame", 200), ("Bearer sesam", 401),
    ("Bearer sesame2", 401), ("Bearer ", 401), ("Basic sesame", 401), ("sesame", 401)])
def test_only_the_whole_token_opens_the_daemon(guarded, given, status):
    assert guarded.post(SMALL, {"Authorization": given}).status == status
    assert "sesame" not in guarded.log.read_text()


@pytest.mark.parametrize("method, path", [
    ("POST", "/v1/render"), ("POST", "/v1/profile"), ("PUT", "/v1/assets/" + sha256(b"")),
    ("GET", "/v1/assets/" + sha256(b"")), ("GET", "/v1/devices"), ("GET", "/metrics")])
def test_the_api_asks_for_the_token(guarded, method, path):
    reply = guarded.request(method, path)
    assert reply.status == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_health_checks_need_no_token(guarded, path):
    assert guarded.request("GET", path).status == 200


@pytest.mark.parametrize("host, status", [
    ("localhost:1", 200), ("LOCALHOST", 200), ("[::1]:8470", 200), ("farm.test:443", 200),
    ("other.test", 403), ("localhost.other.test", 403), ("127.0.0.1.other.test:8470", 403),
    ("farm.test.other.test", 403), ("farm", 403)])
def test_only_the_daemon_s_own_names_are_answered(guarded, host, status):
    assert guarded.request("GET", "/v1/tiers", None, {**BEARER, "Host": host}).status == status


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1",
                                    "http://localhost"])
def test_a_page_of_another_origin_is_refused(daemon, origin):
    reply = daemon.post(SMALL, {"Origin": origin, "Content-Type": "text/plain"})
    assert reply.status == 403 and "Access-Control-Allow-Origin" not in reply.headers


def test_the_daemon_s_own_page_and_an_allowed_host_s_are_served(guarded):
    for origin in guarded.url, "https://farm.test":
        assert guarded.post(SMALL, {**BEARER, "Origin": origin}).status == 200


@pytest.mark.parametrize("destination, status", [("document", 200), ("image", 403),
                                                 ("iframe", 403)])
def test_another_site_may_link_to_the_daemon_but_not_embed_it(daemon, destination, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
    assert daemon.request("GET", "/v1/tiers", None, headers).status == status
