"""Writes the memory snapshot of a simulated training loop, and prints what is true of it."""

import argparse
import json
import pickle
from pathlib import Path
from typing import Any

MIB = 1 << 20
BASE_ADDRESS = 0x7F00_0000_0000
START_US = 1_790_000_000_000_000
Record = dict[str, Any]


def python_frames(*places: str) -> list[Record]:
    parts = (place.split(":") for place in places)
    return [{"name": name, "filename": file, "line": int(line)} for file, line, name in parts]


def native_frames(*names: str) -> list[Record]:
    return [{"name": name, "filename": "??", "line": 0} for name in names]


ALLOCATOR = native_frames(*(f"c10::cuda::Layer{i}::malloc(unsigned long)" for i in range(30)))
MODULE = "/env/site-packages/torch/nn/modules/module.py"


def stack(op: str, callers: list[Record]) -> list[Record]:
    return ALLOCATOR + native_frames(f"at::_ops::{op}::call(at::Tensor const&)") + callers


def forward(op: str, line: int) -> list[Record]:
    callers = [f"model.py:{line}:forward", f"{MODULE}:1:_call_impl", "train.py:20:main"]
    return stack(op, python_frames(*callers))


ENGINE = native_frames(
    "torch::autograd::generated::MmBackward0::apply(std::vector<at::Tensor>&&)",
    "torch::autograd::Engine::evaluate_function(std::shared_ptr<GraphTask>&)",
)
STACKS = {
    "weight": stack("to_dtype_layout", python_frames(f"{MODULE}:9:_apply", "train.py:10:main")),
    "embed": forward("embedding", 5),
    "layer": forward("mm", 12),
    "scratch": forward("mul_Tensor", 13),
    "gradient": stack("mm", ENGINE),
    "flow": stack("bmm", ENGINE),
    "state": stack("zeros_like", python_frames("/env/site-packages/torch/optim/adam.py:7:step")),
    "kept": stack("clone", python_frames("train.py:31:main")),
}


class Allocator:
    """Gives each block a segment of its own, and reuses those of the same size."""

    def __init__(self) -> None:
        self.entries: list[Record] = []
        self.sizes: dict[int, int] = {}
        self.live: dict[int, str] = {}
        self.cached: dict[int, list[int]] = {}
        self.reserved = self.used = self.peak = self.allocations = 0

    def record(self, action: str, place: str, **fields: int) -> None:
        time_us = START_US + 3 * len(self.entries) // 2
        entry = {"action": action, **fields, "stream": 0, "time_us": time_us}
        self.entries.append({**entry, "frames": list(STACKS[place])})

    def allocate(self, size: int, place: str) -> int:
        if not self.cached.setdefault(size, []):
            self.cached[size].append(BASE_ADDRESS + self.reserved)
            self.sizes[BASE_ADDRESS + self.reserved] = size
            self.record("segment_alloc", place, addr=BASE_ADDRESS + self.reserved, size=size)
            self.reserved += size
        address = self.cached[size].pop()
        self.live[address] = place
        self.used += size
        self.peak = max(self.peak, self.used)
        self.allocations += 1
        self.record("alloc", place, addr=address, size=size)
        return address

    def free(self, address: int) -> None:
        size, place = self.sizes[address], self.live.pop(address)
        self.used -= size
        self.cached[size].append(address)
        for action in ("free_requested", "free_completed"):
            self.record(action, place, addr=address, size=size)

    def segments(self) -> list[Record]:
        def segment(address: int, size: int) -> Record:
            place = self.live.get(address)
            block = {"address": address, "size": size, "requested_size": size}
            state = "active_allocated" if place else "inactive"
            blocks = [{**block, "state": state, "frames": STACKS[place] if place else []}]
            return {"device": 0, "address": address, "total_size": size, "blocks": blocks}

        return [segment(address, size) for address, size in self.sizes.items()]


def train(options: argparse.Namespace) -> Allocator:
    memory = Allocator()
    layers = range(options.layers)
    for _ in layers:
        memory.allocate(4 * MIB, "weight")
    for step in range(options.steps):
        saved = [memory.allocate(MIB, "embed")]
        for _ in layers:
            scratch = memory.allocate(2 * MIB, "scratch")
            saved.append(memory.allocate(options.activation_mib * MIB, "layer"))
            memory.free(scratch)
        if step < options.leaking_steps:
            memory.allocate(3 * MIB, "kept")
        gradients = []
        while saved and not options.inference:
            flow = memory.allocate(MIB, "flow")
            gradients.append(memory.allocate(4 * MIB, "gradient"))
            memory.free(saved.pop())
            memory.free(flow)
        for _ in layers if step == 0 and not options.inference else ():
            memory.allocate(8 * MIB, "state")
        for address in saved + gradients:
            memory.free(address)
    if options.fail_mib:
        memory.record("oom", "layer", size=options.fail_mib * MIB, device_free=MIB)
    return memory


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("path")
    numbers = {"steps": 6, "layers": 4, "activation-mib": 16, "leaking-steps": 0, "fail-mib": 0}
    for name, default in {**numbers, "last-entries": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--inference", action="store_true")
    options = parser.parse_args()

    memory = train(options)
    entries = memory.entries[-options.last_entries :]
    with Path(options.path).open("wb") as file:
        pickle.dump({"segments": memory.segments(), "device_traces": [entries]}, file)
    truth = {"peakBytes": memory.peak, "reservedBytes": memory.reserved, "lastBytes": memory.used}
    print(json.dumps({**truth, "blocks": memory.allocations, "entries": len(entries)}))


if __name__ == "__main__":
    main()
