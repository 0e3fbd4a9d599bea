"""One of two DDP ranks, of which the second also scores each batch. Changed, it does not."""

import torch
from recording import perceptron, record, start, trainer
from torch import distributed

WIDTH = 512


def score(batch: torch.Tensor) -> float:
    return float(torch.cdist(batch, batch[:384], p=1).median())


def main() -> None:
    options = start()
    store = (options.folder / "rendezvous").resolve().as_uri()
    distributed.init_process_group("gloo", init_method=store, rank=options.rank, world_size=2)
    train = trainer(torch.nn.parallel.DistributedDataParallel(perceptron(WIDTH)))
    batch = torch.randn(768, WIDTH)

    def step() -> None:
        if options.rank == 1 and not options.changed:
            score(batch)
        train(batch)

    record(step, options)
    distributed.destroy_process_group()


if __name__ == "__main__":
    main()
