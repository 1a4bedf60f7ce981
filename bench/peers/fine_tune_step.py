"""Times a step of Adam on all of MobileNetV2 and a head, on one core. usage: fine_tune_step.py <backbone>"""
import sys
import time

import torch
from mobilenet import MobileNet
from torch import nn

torch.set_num_threads(1)
network = nn.Sequential(MobileNet(sys.argv[1]), nn.Linear(1280, 128).requires_grad_(False), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 4))
optimiser = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], 1e-5, fused=True)
x, labels = (torch.rand(8, 224, 224, 3) * 2 - 1).permute(0, 3, 1, 2), torch.ones(8, 4)
for step in range(8):
    if step == 2:
        started = time.perf_counter()
    optimiser.zero_grad()
    nn.functional.binary_cross_entropy_with_logits(network(x), labels).backward()
    optimiser.step()
print((time.perf_counter() - started) / 6)
