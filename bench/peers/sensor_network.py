"""The sensor networks in PyTorch: the benchmark's peer, and the reference for Unlit's tests."""
import torch
from torch import nn


class SensorNetwork(nn.Module):
    def __init__(self, architecture, columns, filters=128, kernel=10, pool=3, units=64, dense=(64, 32), l2=1e-3):
        super().__init__()
        self.pool, self.l2 = pool, l2
        self.convolution = self.lstm = None
        width = columns
        if architecture.startswith("cnn"):
            self.convolution = nn.Conv1d(columns, filters, kernel)
            self.norm = nn.BatchNorm1d(filters)
            width = filters
        if architecture == "cnn":
            width *= 25 - kernel - pool + 2
        else:
            both = architecture.endswith("bilstm")
            self.lstm = nn.LSTM(width, units, bidirectional=both)
            # PyTorch keeps two biases where the paper has one.
            for name, bias in self.lstm.named_parameters():
                if name.startswith("bias_hh"):
                    nn.init.zeros_(bias).requires_grad_(False)
            width = units * (2 if both else 1)
        sizes = [width, *dense, 1]
        self.dense = nn.ModuleList(nn.Linear(a, b) for a, b in zip(sizes, sizes[1:]))

    def forward(self, windows):
        x = windows.transpose(1, 2)
        if self.convolution:
            x = nn.functional.max_pool1d(self.norm(self.convolution(x).relu()), self.pool, 1)
        x = x.permute(2, 0, 1)
        x = (self.lstm(x)[1][0] if self.lstm else x).transpose(0, 1).flatten(1)
        for layer in self.dense[:-1]:
            x = layer(x).relu()
        return self.dense[-1](x)[:, 0]

    def loss(self, windows, labels):
        loss = nn.functional.binary_cross_entropy_with_logits(self(windows), labels)
        return loss + self.l2 * self.convolution.weight.square().sum() if self.convolution else loss

    def optimiser(self):
        return torch.optim.Adam([p for p in self.parameters() if p.requires_grad], 1e-3, fused=True)
