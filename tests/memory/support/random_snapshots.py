"""Usage: random_snapshots.py FOLDER COUNT. Writes seeded pickles, and prints the blocks of each."""

import json
import pickle
import random
import sys
from pathlib import Path

TEXTS = ["", "a", "é☃𝄞", "x" * 255, "y" * 256, "size", "frames"]
NUMBERS = [0, 1, 255, 256, 65535, 65536, 2**29, 2**31 - 1, 2**31, -1, -(2**31), 2**64 - 1, -(2**90)]


def noise(rng, protocol, seen, depth=0):
    kind = rng.randrange(9 if depth < 4 else 4)
    if kind == 0:
        return rng.choice(TEXTS + NUMBERS)
    if kind == 1:
        return rng.choice([None, True, False, rng.random(), (), b"bytes" if protocol > 2 else 0])
    if kind == 2:
        return rng.choice([{1, 2}, frozenset("ab")]) if protocol > 3 else 2.5
    if kind == 3:
        return rng.choice(seen) if seen and depth < 2 else None
    items = [noise(rng, protocol, seen, depth + 1) for _ in range(rng.randrange(5))]
    value = rng.choice([items, tuple(items), {f"k{i}": item for i, item in enumerate(items)}])
    if depth > 1:
        seen.append(value)
    return value


def shuffled(rng, record):
    return dict(rng.sample(list(record.items()), len(record)))


def snapshot(seed):
    rng = random.Random(seed)
    protocol = 2 + seed % 4
    frames = [{"filename": f"f{i}é.py", "line": i * 9973, "name": f"n{i}"} for i in range(6)]
    stacks = [rng.sample(frames, rng.randrange(4)) for _ in range(5)]
    addresses = [rng.choice([2**20, 2**32, 2**47, 2**63]) + i * 2**12 for i in range(12)]
    entries, blocks, live, seen = [], [], {}, []
    for moment in range(rng.choice([1, 2, 50, 999, 1000, 1001, 2001])):
        address = rng.choice(addresses)
        stack = rng.choice(stacks)
        block = live.pop(address, None)
        if block:
            block["end_moment"] = moment
        else:
            text = "\n".join(f"{f['filename']}:{f['line']}:{f['name']}" for f in stack)
            size = rng.choice([1, 255, 256, 65536, 2**29, 2**31, 2**35]) + rng.randrange(2)
            live[address] = {"address": hex(address), "bytes": size, "stack": text}
            blocks.append(live[address])
            blocks[-1].update(start_moment=moment, end_moment=None)
        entry = {
            "action": "free_completed" if block else "alloc",
            "addr": address,
            "size": (block or blocks[-1])["bytes"],
            "time_us": 1_700_000_000_000_000 + moment // 3,
            "frames": rng.choice([stack, list(stack), [dict(frame) for frame in stack]]),
            "user_metadata": noise(rng, protocol, seen),
        }
        entries.append(shuffled(rng, entry))
    traces = [[] for _ in range(seed % 3)] + [entries]
    root = {**shuffled(rng, {"segments": [], "device_traces": traces}), "more": noise(rng, 2, [])}
    return pickle.dumps(root, protocol), blocks


expected = []
for seed in range(int(sys.argv[2])):
    data, blocks = snapshot(seed)
    with Path(f"{sys.argv[1]}/{seed}.pickle").open("wb") as file:
        file.write(data)
    expected.append(blocks)
print(json.dumps(expected))
