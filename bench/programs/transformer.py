"""Training of a transformer. Changed, its feed-forward layers are half as wide."""

import torch
from recording import record, start, trainer
from torch import nn

WIDTH = 256


class FeedForward(nn.Module):
    def __init__(self, hidden_width: int) -> None:
        super().__init__()
        self.up = nn.Linear(WIDTH, hidden_width)
        self.down = nn.Linear(hidden_width, WIDTH)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.down(nn.functional.gelu(self.up(tokens)))


class Block(nn.Module):
    def __init__(self, hidden_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.attention = nn.MultiheadAttention(WIDTH, num_heads=4, batch_first=True)
        self.feed_forward = FeedForward(hidden_width)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        tokens = tokens + self.attention(tokens, tokens, tokens, need_weights=False)[0]
        return tokens + self.feed_forward(self.norm(tokens))


def main() -> None:
    options = start()
    hidden_width = WIDTH * (2 if options.changed else 4)
    train = trainer(nn.Sequential(*(Block(hidden_width) for _ in range(3))))
    batch = torch.randn(4, 128, WIDTH)
    record(lambda: train(batch), options)


if __name__ == "__main__":
    main()
