"""Looks at a running daemon as its operator would: its processes, its metrics and its sockets."""
import contextlib
import hashlib
import http.client
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from .support import BUILD, Reply

SMALL = {"size": [32, 24], "objects": [{"shape": "box"}]}


def post_scene(body, size=(32, 24)):
    """A scene with one post pass, whose shader's body sets `c` from `p`."""
    source = f"void mainImage(out vec4 c, in vec2 p) {{ {body} }}"
    return {"size": list(size), "post": [{"name": "custom", "source": source}]}


# llvmpipe cuts each pixel's loop off after 65,535 turns, so it is the size that makes this endless.
ENDLESS = post_scene("c = vec4(p, 0.0, 1.0); while (c.a > -2.0) c = sin(c.yzwx + c);", (1024, 1024))


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def wait_until(condition, seconds=30):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.01)
    return result


def status_of(process_id):
    """The fields of /proc/ID/status, or none if the process is gone."""
    try:
        lines = Path(f"/proc/{process_id}/status").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return {}
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def cpu_seconds(process_id):
    user, system = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def is_running(process_id):
    return status_of(process_id).get("State", "Z")[0] not in "ZX"


def children(process_id):
    return sorted(int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()
                  and status_of(entry.name).get("PPid") == str(process_id))


def descendants(process_id):
    return [found for child in children(process_id) for found in [child, *descendants(child)]]


def workers(daemon):
    return children(daemon.process.pid)


@contextlib.contextmanager
def frozen(*process_ids):
    """Stops processes for a while. A frozen worker holds its request without using the CPU."""
    for process_id in process_ids:
        os.kill(process_id, signal.SIGSTOP)
        # The parent hears of a stop only once every thread has stopped.
        wait_until(lambda: all(status_of(thread).get("State", "T")[0] == "T"
                               for thread in os.listdir(f"/proc/{process_id}/task")))
    try:
        yield
    finally:
        for process_id in filter(is_running, process_ids):
            os.kill(process_id, signal.SIGCONT)


def samples(daemon):
    text = daemon.request("GET", "/metrics").body.decode()
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def metric(daemon, name, **labels):
    """The sum of a metric's samples that have these labels."""
    values = [sample.value for sample in samples(daemon)
              if sample.name == "tidepool_" + name and labels.items() <= sample.labels.items()]
    return sum(values)


def wait_for_metric(daemon, name, value, **labels):
    wait_until(lambda: metric(daemon, name, **labels) == value)


def begin(daemon, method, path, headers, body=b""):
    """Sends the start of a request, and returns its open socket."""
    host, port = daemon.url.removeprefix("http://").split(":")
    connection = socket.create_connection((host, int(port)), timeout=60)
    lines = [f"{method} {path} HTTP/1.1", f"Host: {host}:{port}",
             *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    connection.sendall("\r\n".join(lines).encode() + body)
    return connection


def read_reply(connection):
    with connection, http.client.HTTPResponse(connection) as response:
        response.begin()
        return Reply(response.status, response.headers, response.read())


def refused_start(*arguments):
    """Runs a daemon that should not start."""
    result = subprocess.run([BUILD / "tidepoold", *map(str, arguments)], capture_output=True,
                            text=True, timeout=60)
    assert result.stdout == ""
    return result
