"""`make install`, the Debian package, and the files in deploy/ that go with them."""
import gzip
import os
import re
import shlex
import shutil
import subprocess
import urllib.request

import pytest
import yaml

from .support import BUILD, ROOT, decode, tidepool


def run(*command, **options):
    return subprocess.run(list(map(str, command)), **{"check": True, "text": True, "timeout": 300,
                                                      "stdout": subprocess.PIPE, **options}).stdout


def make(*arguments):
    """Runs a target on the programs under test, as they are."""
    build = os.path.relpath(BUILD, ROOT)
    run("make", "-C", ROOT, f"BUILD={build}", "--old-file=all", f"--old-file={build}/tidepool",
        f"--old-file={build}/tidepoold", *arguments, env={"PATH": os.environ["PATH"]})


def commands():
    return re.findall(r"^  ([a-z]+) ", tidepool("--help").stdout, re.MULTILINE)


def options_in(help_text):
    return re.findall(r"^ +(?:-., )?(--[a-z-]+)", help_text.split("Options:")[1], re.MULTILINE)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The package, unpacked."""
    folder = tmp_path_factory.mktemp("package")
    make("deb", f"PACKAGE_DIR={folder}", f"MAN_DIR={folder}/man")
    (package,) = folder.glob("tidepool_*.deb")
    run("dpkg-deb", "--raw-extract", package, folder / "root")
    return folder / "root"


def test_the_package_inits_renders_checks_and_previews_in_an_empty_folder(root, tmp_path):
    how = {"cwd": tmp_path, "env": {**os.environ, "PATH": str(root / "usr/bin")}}
    run("tidepool", "init", **how)
    for scene in ("scenes/pool.json", root / "usr/share/tidepool/scenes/island.json"):
        run("tidepool", "render", scene, "-o", "frame.png", "--width", 96, "--tier", "low", **how)
        assert decode((tmp_path / "frame.png").read_bytes())[..., :3].std() > 10
    check = ["tidepool", "check", "--tier", "low", "--shaders", root / "usr/share/tidepool/shaders"]
    assert subprocess.run(check, capture_output=True, **how).returncode == 1
    run("tidepool", "approve", "--all", **how)
    run(*check, **how)

    with subprocess.Popen(["tidepool", "preview", "scenes/pool.json"], text=True,
                          stdout=subprocess.PIPE, **how) as preview:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", preview.stdout.readline())[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                assert b"<title>" in page.read()
        finally:
            preview.terminate()


def test_the_package_depends_on_its_libraries_and_a_driver(root):
    depends = re.search(r"^Depends: (.*)", (root / "DEBIAN/control").read_text(), re.MULTILINE)[1]
    for name in ("libcjson1", "libassimp5", "libcurl4", "libegl-mesa0", "libgl1-mesa-dri"):
        assert name in depends
    run("md5sum", "--check", "--quiet", "DEBIAN/md5sums", cwd=root)


def test_the_package_makes_the_groups_that_the_service_names_where_udev_has_not(root, tmp_path):
    groups = tmp_path / "etc/group"
    groups.parent.mkdir()
    groups.write_text("video:x:44:\n")
    for _ in ("install", "upgrade"):
        run(root / "DEBIAN/postinst", "configure", env={"DPKG_ROOT": tmp_path, "PATH": "/usr/sbin"})
    unit = (root / "lib/systemd/system/tidepoold.service").read_text()
    assert sorted(re.search(r"(?m)^SupplementaryGroups=(.*)", unit)[1].split()) == sorted(
        re.findall(r"(?m)^\w+", groups.read_text()))


def read_manual(root, name):
    """As HTML. A warning about the source fails the test."""
    source = gzip.decompress((root / f"usr/share/man/man1/{name}.1.gz").read_bytes())
    return run("mandoc", "-Thtml", "-Wwarning", input=source.decode())


def test_every_command_has_a_sound_man_page_with_all_its_options(root):
    helps = {f"tidepool-{name}": tidepool(name, "--help").stdout for name in commands()}
    helps["tidepoold"] = run(BUILD / "tidepoold", "--help")
    overview = read_manual(root, "tidepool")
    for name, help_text in helps.items():
        assert f"<b>{name}</b>(1)" in overview
        terms = re.findall(r"<dt.*?</dt>", read_manual(root, name), re.DOTALL)
        assert [re.search(r"<b>(-.,\s+)?(--[a-z-]+)", term)[2] for term in terms] == options_in(
            help_text)


def complete(root, line):
    words = line.split(" ")
    script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
              '_tidepool "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
    return run("bash", "-c", script, "bash", root / "usr/share/bash-completion/completions" /
               words[0], root / "usr/bin" / words[0], *words[1:]).split()


def test_completion_offers_commands_options_and_devices(root):
    assert set(commands()) <= set(complete(root, "tidepool "))
    assert complete(root, "tidepool diff --") == options_in(tidepool("diff", "--help").stdout)
    assert complete(root, "tidepoold --tok") == ["--token-file"]
    assert complete(root, "tidepool render --tier m") == ["mid"]
    assert complete(root, "tidepool render --device llv") == ["llvmpipe"]
    assert complete(root, "tidepool render sce") == []


def test_install_honours_prefix_and_destdir_and_uninstall_undoes_it(tmp_path):
    stage = tmp_path / "a stage"
    settings = (f"DESTDIR={stage}", "PREFIX=/opt/tide", f"MAN_DIR={tmp_path}/man")
    make("install", *settings)
    assert [path.name for path in stage.glob("*/*")] == ["tide"]
    assert run(stage / "opt/tide/bin/tidepool", "--version").startswith("tidepool ")
    unit = (stage / "opt/tide/lib/systemd/system/tidepoold.service").read_text()
    assert "\nExecStart=/opt/tide/bin/tidepoold " in unit
    make("uninstall", *settings)
    assert [path for path in stage.rglob("*") if path.is_file() or path.is_symlink()] == []


def test_the_unit_is_valid_and_hardened_but_admits_a_gpu_and_the_jit(root, tmp_path):
    text = (root / "lib/systemd/system/tidepoold.service").read_text()
    unit = tmp_path / "tidepoold.service"
    unit.write_text(text.replace("=/usr/bin/", f"={root}/usr/bin/"))
    assert unit.name not in run("systemd-analyze", "verify", "--man=no", unit,
                                stderr=subprocess.STDOUT)
    run("systemd-analyze", "security", "--offline=yes", "--threshold=25", unit)
    assert not re.search(r"^(PrivateDevices|DevicePolicy|DeviceAllow|ProtectClock|PrivateUsers|"
                         r"ProcSubset|MemoryDenyWriteExecute|LimitAS)=", text, re.MULTILINE)


def test_the_compose_file_lists_the_machines_that_haproxy_routes_to():
    folder = ROOT / "deploy/compose"
    services = yaml.safe_load((folder / "compose.yaml").read_text())["services"]
    machines = [f"{name}:8470" for name, service in services.items() if "build" in service]
    assert (folder / "machines.cfg").read_text() == run(ROOT / "deploy/fleet", "config", *machines,
                                                        "--device", "llvmpipe")
    command = " ".join(services["proxy"]["command"])
    for volume in services["proxy"]["volumes"]:
        source, target, _ = volume.split(":")
        command = command.replace(target, source)
    run(shutil.which("haproxy", path="/usr/sbin"), *shlex.split(command)[1:], "-c", cwd=folder)
