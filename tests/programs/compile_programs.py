"""Usage: compile_programs.py LOGDIR. Profiles some programs, and prints what JAX says of each."""

import json
import os
import sys

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def loss(params, x):
    for i, weight in enumerate(params):
        with jax.named_scope(f"layer_{i}"):
            x = jnp.tanh(x @ weight)
    return jnp.mean(x**2)


def train(params, x):
    return [p - 0.01 * g for p, g in zip(params, jax.grad(loss)(params, x), strict=True)]


def loops(x, n):
    x, sums = jax.lax.scan(lambda c, _: (jnp.sin(c) * 1.5, c.sum()), x, length=5)
    return jax.lax.cond(n > 2, jnp.exp, jnp.negative, x), sums


def windows(image, kernel, index):
    y = jax.lax.conv(image, kernel, (2, 2), "SAME")
    y = jax.lax.reduce_window(y, -jnp.inf, jax.lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")
    flat = jnp.pad(y.reshape(2, -1), ((0, 0), (1, 2)))[:, ::2].astype(jnp.bfloat16) * 0.3
    return jnp.sort(flat.at[:, index].add(1), axis=1)[:, index], jnp.argmax(flat, axis=1)


def sharded(x):
    return (x @ x.T).sum(axis=0)


rows = NamedSharding(Mesh(np.array(jax.devices()), ("rows",)), PartitionSpec("rows"))
ARGUMENTS = {
    train: ([jnp.ones((128, 128))] * 3, jnp.ones((256, 128))),
    loops: (jnp.ones((64, 64)), jnp.int32(3)),
    windows: (jnp.ones((2, 3, 32, 32)), jnp.ones((8, 3, 3, 3)), jnp.arange(4)),
    sharded: (jax.device_put(jnp.ones((64, 32)), rows),),
}
compiled = {f: jax.jit(f).lower(*arguments).compile() for f, arguments in ARGUMENTS.items()}
with jax.profiler.trace(sys.argv[1]):
    for function, program in compiled.items():
        for _ in range(3):
            jax.block_until_ready(program(*ARGUMENTS[function]))


def describe(program):
    sizes = program.memory_analysis()
    return {
        "text": program.as_text(),
        "argument_bytes": sizes.argument_size_in_bytes,
        "output_bytes": sizes.output_size_in_bytes,
        "temporary_bytes": sizes.temp_size_in_bytes,
    }


print(json.dumps({f"jit_{f.__name__}": describe(program) for f, program in compiled.items()}))
