"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys

ALL = (
    "latency",
    "descent",
    "solvers",
    "many_fits",
    "analyze",
    "intervals",
    "pipeline",
    "reload",
    "everything",
    "limits",
    "load",
    "workshop",
)

for name in sys.argv[1:] or ALL:
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
