"""Usage: tensorflow_converter.py FILE. Asks for the streaming viewer's first view."""
import json
import os
import sys
import tempfile
import time

from tensorflow.python.profiler.internal import _pywrap_profiler

# The converter keeps a cache beside the profile, so each run gets a new folder.
with tempfile.TemporaryDirectory() as folder:
    profile = os.path.join(folder, "host.xplane.pb")
    os.symlink(sys.argv[1], profile)
    wall, cpu = time.perf_counter(), time.process_time()
    data, succeeded = _pywrap_profiler.xspace_to_tools_data(
        [profile], "trace_viewer@", {"resolution": "8000"}
    )
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu

if not succeeded:
    sys.exit(f"The converter failed: {data[:500]}")
print(json.dumps({"wallMs": 1000 * wall, "cpuMs": 1000 * cpu, "bytes": len(data)}))
