"""Prints what TensorFlow's converter makes of each XSpace: per tool, its bytes in hex."""

import json
import sys

from tensorflow.core.profiler.protobuf import xplane_pb2
from tensorflow.python.profiler.internal import _pywrap_profiler


def convert(path, tool):
    data, succeeded = _pywrap_profiler.xspace_to_tools_data([path], tool, {})
    if not succeeded:
        sys.exit(f"{tool} failed for {path}: {data!r}")
    return data.hex()


results = {}
for path in sys.argv[1:]:
    with open(path, "rb") as file:
        xplane_pb2.XSpace.FromString(file.read())
    results[path] = {tool: convert(path, tool) for tool in ["trace_viewer", "overview_page"]}
json.dump(results, sys.stdout)
