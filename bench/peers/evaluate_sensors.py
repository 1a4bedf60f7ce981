"""Cross-validates the 1D-CNN-BiLSTM in PyTorch on the very windows that Unlit trains and tests on.

usage: evaluate_sensors.py <study> <folds.json> <epochs> threads|processes
It expects a study with an accelerometer and a gyroscope, five readings a minute, and no gaps.
"""
import json
import math
import multiprocessing
import os
import sys

import numpy as np
import pandas as pd
import torch
from sensor_network import SensorNetwork
from sklearn.metrics import roc_auc_score

study, folds_file, epochs, mode = sys.argv[1:]
if mode == "processes":
    torch.set_num_threads(1)
folds = json.load(open(folds_file))


def read(name):
    table = pd.read_csv(f"{study}/{name}", engine="pyarrow")
    return table.sort_values(["participant", "time"])


sensors, events = read("sensors.csv.gz"), read("events.csv")
sensors["window"] = sensors.time.dt.floor("5min")
keys = pd.MultiIndex.from_frame(sensors[["participant", "window"]].drop_duplicates())
foretold = pd.MultiIndex.from_arrays([events.participant, (events.time - pd.Timedelta("6min")).dt.floor("5min")])
labels = torch.tensor(keys.isin(foretold), dtype=torch.float32)
motion = torch.from_numpy(sensors.filter(regex="acc|gyro").to_numpy(np.float32).reshape(-1, 25, 6).copy())
ends = keys.get_level_values(1) + pd.Timedelta("5min")
angle = torch.tensor((ends.hour * 60 + ends.minute).to_numpy() / 1440 * 2 * math.pi, dtype=torch.float32)
clock = torch.stack([angle.sin(), angle.cos()], 1)[:, None].expand(-1, 25, -1)


def columns(x):
    distance = (x - x.mean(1, keepdim=True)) / torch.tensor([0.4] * 3 + [0.15] * 3)
    return torch.cat([x[..., :3], distance.sign() * distance.abs().log1p()], 2)


def carried_otherwise(x):
    u = torch.randn(len(x), 1, 3) * 0.15
    cross = torch.linalg.cross(u, torch.eye(3)[None])
    turn = torch.eye(3) + 2 / (1 + u.square().sum(2, keepdim=True)) * (cross + cross @ cross)
    mirror = torch.where(torch.rand(len(x), 1, 1) < 0.5, torch.tensor([-1.0, 1, 1, 1, -1, -1]), 1)
    shown = torch.where(torch.rand(len(x), 1, 1) < 0.08, torch.tensor([1.0, 1, 1, 0, 0, 0]), 1)
    return (x.reshape(len(x), 50, 3) @ turn).reshape(x.shape) * mirror * shown


def fit_and_score(fold):
    torch.manual_seed(1)
    train, test = torch.tensor(fold["train"]), torch.tensor(fold["test"])
    deviation, mean = torch.std_mean(columns(motion[train]), (0, 1))
    encode = lambda x, time: torch.cat([((columns(x) - mean) / deviation).clamp(-8, 8), time], 2)
    network = SensorNetwork("cnn-bilstm", 11)
    optimiser = network.optimiser()
    for _ in range(int(epochs)):
        order = train[torch.randperm(len(train))]
        x = encode(carried_otherwise(motion[order]), clock[order] * (torch.rand(len(order), 1, 1) < 0.5))
        for windows, truth in zip(x.split(64), labels[order].split(64)):
            optimiser.zero_grad()
            network.loss(windows, truth).backward()
            optimiser.step()
    with torch.inference_mode():
        return torch.cat([network.eval()(part) for part in encode(motion[test], clock[test]).split(256)]).numpy()


if mode == "processes":
    with multiprocessing.get_context("fork").Pool(min(os.cpu_count(), len(folds))) as pool:
        scores = pool.map(fit_and_score, folds, chunksize=1)
else:
    scores = [fit_and_score(fold) for fold in folds]
tested = [row for fold in folds for row in fold["test"]]
print(f"AUC {roc_auc_score(labels[tested], np.concatenate(scores)):.3f}")
