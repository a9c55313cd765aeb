"""Runs the benchmarks, and exits with 1 if a target is missed."""
import argparse
import importlib
import os
import pkgutil
import sys
from pathlib import Path

from .support import Skipped


def main():
    modules = {found.name.removeprefix("bench_"): importlib.import_module("." + found.name,
                                                                          __package__)
               for found in pkgutil.iter_modules([str(Path(__file__).parent)])
               if found.name.startswith("bench_")}
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="*", help="any of " + ", ".join(modules))
    parser.add_argument("--corpus", default=os.environ.get("TIDEPOOL_CORPUS"))
    parser.add_argument("--released", type=Path, help="the build folder of release 0.1.0")
    for module in modules.values():
        if hasattr(module, "add_options"):
            module.add_options(parser)
    options = parser.parse_args()
    for name in set(options.names) - set(modules):
        parser.error(f"there is no benchmark {name}")

    missed = False
    for name in options.names or modules:
        for result in modules[name].run(options):
            if isinstance(result, Skipped):
                print(f"skipped {result.name}: {result.reason}", flush=True)
                continue
            met = result.ratio <= result.limit
            missed |= not met
            print(f"{'met    ' if met else 'MISSED '} {result.name}: {result.ratio:.3g} "
                  f"(at most {result.limit:.3g})\n        {result.detail}", flush=True)
    return missed


sys.exit(main())
