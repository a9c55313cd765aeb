"""What the end-to-end tests and the benchmarks share: the real binaries, and a client for them."""
import base64
import hashlib
import http.client
import io
import json
import os
import subprocess
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("TIDEPOOL_BUILD", "build")
TIERS = ("low", "mid", "high")


def decode(data):
    """An image file's bytes as rows of RGBA, in a type that differences don't wrap in."""
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA")).astype(int)


def encode(pixels, form="PNG"):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, form)
    return file.getvalue()


def tidepool(*arguments, **options):
    """Runs the CLI."""
    return subprocess.run([BUILD / "tidepool", *map(str, arguments)],
                          **{"capture_output": True, "text": True, "timeout": 300, **options})


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Daemon:
    """A tidepoold on a free loopback port, with its store and log in `folder`."""

    def __init__(self, folder, *arguments, env=None, build=BUILD):
        self.data = Path(folder) / "data"
        self.log = Path(folder) / "daemon.log"
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [build / "tidepoold", "--listen", "127.0.0.1:0", "--data", self.data,
                 *map(str, arguments)],
                stdout=subprocess.PIPE, stderr=log, text=True, env={**os.environ, **(env or {})})
        line = self.process.stdout.readline()
        assert line.startswith("listening on "), self.log.read_text()
        self.url = line.split()[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=60)

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=120)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def upload(self, data):
        """Stores bytes or text, and returns the hash."""
        data = data.encode() if isinstance(data, str) else data
        digest = hashlib.sha256(data).hexdigest()
        assert self.request("PUT", f"/v1/assets/{digest}", data).status in (200, 201, 204)
        return digest

    def post(self, scene, headers=None, **query):
        """Asks for a frame of a scene, given as a dict or as bytes."""
        body = scene if isinstance(scene, bytes) else json.dumps(scene).encode()
        return self.request("POST", "/v1/render?" + urllib.parse.urlencode(query), body, headers)

    def record(self, scene, **query):
        """The JSON record of a frame, with the decoded image under "pixels"."""
        reply = self.post(scene, {"Accept": "application/json"}, **query)
        assert reply.status == 200, reply.body
        return {**reply.json, "pixels": decode(base64.b64decode(reply.json["image"]))}

    def render(self, scene, **query):
        reply = self.post(scene, **query)
        assert reply.status == 200, reply.body
        return decode(reply.body)
