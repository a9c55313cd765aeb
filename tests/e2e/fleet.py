"""A fleet on loopback: real daemons that share no disk, behind real HAProxy."""
import contextlib
import os
import shutil
import socket
import subprocess

from .support import ROOT, Daemon

FLEET = ROOT / "deploy" / "fleet"
RULES = ROOT / "deploy" / "haproxy.cfg"
HAPROXY = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")


class Fleet(Daemon):
    """Takes a list of arguments for each daemon, and is then used as one daemon would be."""

    def __init__(self, folder, *machines, devices=("llvmpipe",), rules=RULES):
        with contextlib.ExitStack() as stack:
            self.machines = []
            for number, arguments in enumerate(machines):
                (folder / str(number)).mkdir()
                self.machines.append(stack.enter_context(Daemon(folder / str(number), *arguments)))
            config = folder / "machines.cfg"
            config.write_bytes(subprocess.check_output(
                [FLEET, "config", *(f"--device={device}" for device in devices),
                 *map(address, self.machines)]))
            self.log = folder / "haproxy.log"
            with socket.create_server(("127.0.0.1", 0)) as front, self.log.open("w") as log:
                self.url = "http://127.0.0.1:%d" % front.getsockname()[1]
                self.process = stack.enter_context(subprocess.Popen(
                    [HAPROXY, "-f", rules, "-f", config], stderr=log,
                    pass_fds=[front.fileno()],
                    env={**os.environ, "TIDEPOOL_LISTEN": f"fd@{front.fileno()}"}))
            stack.callback(self.process.terminate)
            self.stack = stack.pop_all()

    def __exit__(self, *_):
        self.stack.close()

    def is_down(self, machine, pool="any"):
        return f"Server {pool}/{address(machine)} is DOWN" in self.log.read_text()

    def machine_of(self, reply):
        port = reply.headers["Tidepool-Machine"].rpartition(":")[2]
        return next(machine for machine in self.machines if machine.url.endswith(":" + port))


def address(machine):
    return machine.url.removeprefix("http://")
