"""Runs the unchanged suite on other drivers than the goldens', and counts the false alarms.
Under a hardware driver's shim, which draws nothing, it counts the errors."""
import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from ..e2e.support import BUILD, ROOT
from .support import Broken, check

# A name, the arguments for `tidepool check`, and its environment.
DRIVERS = [
    ("softpipe", ["--device", "softpipe", "--tier", "low,mid"], {}),  # it has no MSAA
    ("zink", ["--device", "zink"], {}),
    ("osmesa", ["--device", "osmesa"], {}),
    ("llvmpipe-128", ["--device", "llvmpipe"], {"LP_NATIVE_VECTOR_WIDTH": "128"}),
    ("llvmpipe-gles2", ["--device", "llvmpipe", "--tier", "low"],
     {"MESA_GLES_VERSION_OVERRIDE": "2.0"}),
    ("swiftshader", ["--device", "zink", "--tier", "low"],  # under zink it is a GLES 2.0
     {"VK_ICD_FILENAMES": "/usr/lib/chromium/vk_swiftshader_icd.json"}),
]
# A name, the shim, and the tiers that the driver meets.
SHIMS = [("radeonsi", "amdgpu", "low,mid,high"), ("nouveau", "nouveau", "low,mid,high"),
         ("r300", "radeon", "low")]
OTHER_MESA = "other-mesa"
FRAME_SECONDS = 900  # softpipe interprets its shaders


def other_mesa(prefix):
    """The llvmpipe of a Mesa that is installed under `prefix`."""
    vendor = next(prefix.resolve().glob("share/glvnd/egl_vendor.d/*mesa*.json"), None)
    if not vendor:
        sys.exit(f"{prefix} holds no Mesa with an EGL vendor file")
    return (OTHER_MESA, ["--device", "llvmpipe"],
            {"__EGL_VENDOR_LIBRARY_FILENAMES": str(vendor),
             "LD_LIBRARY_PATH": str(prefix.resolve() / "lib"),
             # Mesa 22 shrinks the cache's index under a running Mesa 26, which dies of SIGBUS.
             "MESA_SHADER_CACHE_DIR": str(BUILD / "drivers/shader-cache")})


def worst(frames, rule):
    return max((frame["verdict"]["rules"][rule]["value"] for frame in frames if "verdict" in frame),
               default=0)


def measure(name, arguments, variables):
    """Prints one driver's outcome, and says whether it raised no alarm."""
    try:
        frames = check(BUILD / "drivers" / name, *arguments, "--jobs", 2,
                       "--request-timeout", FRAME_SECONDS, env={**os.environ, **variables})
    except Broken as reason:
        print(f"{name}: could not run: {reason}")
        return False
    counts = Counter(frame["status"] for frame in frames)
    own = sum(frame["golden"]["override"] for frame in frames)
    device = frames[0]["device"]
    print(f"{name} ({device['renderer']}, {device['version']})\n"
          f"    {len(frames)} frames: {counts['same']} same, {counts['tolerated']} tolerated, "
          f"{counts['changed']} alarms; {own} against the device's own golden\n"
          f"    the worst errors: local {worst(frames, 'local'):.4f}, "
          f"mean {worst(frames, 'mean'):.6f}, alpha {worst(frames, 'alpha'):.4f}")
    for frame in frames:
        if not frame["pass"]:
            print(f"    ALARM {frame['id']}: {frame['message']}")
    return not counts["changed"]


def shim_variables(shim):
    folder = BUILD / "drivers/shims"
    if not (folder / "root").exists():
        subprocess.run([ROOT / "tests/gate/unpack-shims", folder], check=True)
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", folder / "picture.so",
                    ROOT / "tests/gate/self_test_picture.c"], check=True)
    library, = folder.glob(f"root/usr/lib/*/lib{shim}_noop_drm_shim.so")
    return {"LD_PRELOAD": f"{library} {folder}/picture.so", "AMDGPU_GPU_ID": "renoir",
            "LD_LIBRARY_PATH": f"{library.parent}:{folder}",
            "MESA_SHADER_CACHE_DIR": str(folder / "shader-cache")}


def count_errors(name, shim, tiers):
    """Every picture is empty, so each frame counts as new, unless it fails to render."""
    try:
        frames = check(BUILD / "drivers" / name, "--tier", tiers, "--device", "gpu-renderd128",
                       golden=BUILD / "drivers/no-goldens", may_be_new=True,
                       env={**os.environ, **shim_variables(shim)})
    except Broken as reason:
        print(f"{name}: ERROR {reason}")
        return False
    print(f"{name} ({frames[0]['device']['renderer']})\n    {len(frames)} frames with no GL error")
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the drivers to run; all by default")
    parser.add_argument("--mesa", type=Path, help=f"the prefix of another Mesa, as {OTHER_MESA}")
    options = parser.parse_args()
    drivers = DRIVERS + ([other_mesa(options.mesa)] if options.mesa else [])
    for name in set(options.names) - {driver[0] for driver in drivers + SHIMS}:
        parser.error(f"there is no driver {name}")
    sys.stdout.reconfigure(line_buffering=True)
    quiet = [run(*driver) for run, table in ((measure, drivers), (count_errors, SHIMS))
             for driver in table if driver[0] in options.names or not options.names]
    if not options.mesa:
        print(f"{OTHER_MESA}: not run; name a prefix with MESA=")
    print(f"The reports are in {BUILD / 'drivers'}")
    return not all(quiet)


sys.exit(main())
