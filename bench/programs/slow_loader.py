"""Training that filters each sample as it is loaded. Changed, the batches are made beforehand."""

import torch
from recording import RECORDED_STEPS, WARM_UP_STEPS, perceptron, record, start, trainer
from torch.utils.data import DataLoader, Dataset

WIDTH = 768
BATCH_SIZE = 8
SIGNAL_LENGTH = 32


class Signals(Dataset):
    def __len__(self) -> int:
        return (WARM_UP_STEPS + RECORDED_STEPS) * BATCH_SIZE

    def __getitem__(self, index: int) -> torch.Tensor:
        return torch.randn(SIGNAL_LENGTH, WIDTH, 5).median(dim=-1).values


def main() -> None:
    options = start()
    train = trainer(perceptron(WIDTH))
    loader = DataLoader(Signals(), batch_size=BATCH_SIZE)
    batches = iter(list(loader) if options.changed else loader)
    record(lambda: train(next(batches)), options)


if __name__ == "__main__":
    main()
