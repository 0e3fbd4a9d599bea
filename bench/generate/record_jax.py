"""Records the capture tests' JAX job, without its pauses, and prints the number of events.

Usage: record_jax.py TARGETS_FOLDER OUT_FILE STEPS
"""
import sys

import jax
import jax.numpy as jnp
from jaxlib import _profiler

targets, out_file, steps = sys.argv[1:]
sys.path.insert(0, targets)
from jax_target import train_step

params = [jnp.full((128, 256), 0.01), jnp.full((256, 8), 0.01)]
x, y = jnp.ones((64, 128)), jnp.zeros((64, 8))
jax.block_until_ready(train_step(params, x, y))

# The public stop_trace() would also spend minutes on a JSON copy.
session = _profiler.ProfilerSession()
for step in range(int(steps)):
    with jax.profiler.StepTraceAnnotation("train", step_num=step):
        params = jax.block_until_ready(train_step(params, x, y))
xspace = session.stop()
with open(out_file, "wb") as out:
    out.write(xspace)

planes = jax.profiler.ProfileData.from_serialized_xspace(xspace).planes
print(sum(1 for plane in planes for line in plane.lines for _ in line.events))
