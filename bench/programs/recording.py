"""What the programs share. Each is run as: PROGRAM.py FOLDER [--changed]"""

import argparse
from collections.abc import Callable
from pathlib import Path

import torch
from torch import profiler

WARM_UP_STEPS = 3
RECORDED_STEPS = 15


def start() -> argparse.Namespace:
    """Reads the command line, and gives the process one thread."""
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path, help="where the traces go")
    parser.add_argument("--changed", action="store_true", help="make the predicted change")
    parser.add_argument("--rank", type=int, default=0)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    return parser.parse_args()


def trainer(model: torch.nn.Module) -> Callable[[torch.Tensor], None]:
    """A function that trains the model on one batch."""
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)

    def train(batch: torch.Tensor) -> None:
        model(batch).square().mean().backward()
        optimizer.step()
        optimizer.zero_grad()

    return train


def perceptron(width: int) -> torch.nn.Module:
    layers = (torch.nn.Linear(width, width) for _ in range(4))
    return torch.nn.Sequential(*(part for layer in layers for part in (layer, torch.nn.GELU())))


def record(step: Callable[[], object], options: argparse.Namespace) -> None:
    """Writes this rank's trace, with the stacks that name its modules and functions."""
    path = options.folder / f"rank{options.rank}.json"
    with profiler.profile(
        schedule=profiler.schedule(wait=0, warmup=WARM_UP_STEPS, active=RECORDED_STEPS, repeat=1),
        on_trace_ready=lambda profile: profile.export_chrome_trace(str(path)),
        record_shapes=True,
        with_stack=True,
    ) as profile:
        for _ in range(WARM_UP_STEPS + RECORDED_STEPS):
            step()
            profile.step()
