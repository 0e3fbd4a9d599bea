"""Usage: pickle_load.py FILE. Only for files that the benchmark wrote."""

import gc
import json
import os
import pickle
import sys
import time
from pathlib import Path

# The collector would only slow it.
gc.disable()
wall, cpu = time.perf_counter(), time.process_time()
with Path(sys.argv[1]).open("rb") as file:
    snapshot = pickle.load(file)
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
entries = len(snapshot["device_traces"][0])
print(json.dumps({"wallMs": 1000 * wall, "cpuMs": 1000 * cpu, "entries": entries}), flush=True)
os._exit(0)
