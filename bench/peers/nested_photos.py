"""Nested 5 x 5 cross-validation of QuitEye's head from stored features, as Unlit does it: the same
projection, grid, epochs and batch, and the model without the photo. One fold a core.

usage: nested_photos.py <study>
"""
import itertools
import multiprocessing
import sys

import numpy as np
import pandas as pd
import pyarrow.json
import torch
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from torch import nn

study = sys.argv[1]
torch.set_num_threads(1)
photos = pd.read_csv(f"{study}/photos.csv", parse_dates=["time"]).merge(pd.read_csv(f"{study}/participants.csv"))
stored = pyarrow.json.read_json(f"{study}/photo_features.jsonl")
order = pd.Index(stored["id"].to_pylist()).get_indexer(photos.id)
features = torch.from_numpy(stored["features"].combine_chunks().flatten().to_numpy().astype("f").reshape(len(stored), -1)[order])
labels = torch.tensor(photos[["smoking", "craving", "permitted", "outside"]].to_numpy("f"))
parts = [photos.time.dt.hour // 6 == part for part in range(4)]
context = torch.tensor(np.stack([photos.age / 48, photos.sex == "female", photos.time.dt.weekday > 4, *parts], 1).astype("f"))
context = (context - context.mean(0)) / 2
loss_of = nn.functional.binary_cross_entropy_with_logits


def fit(x, train, test, width, dropout, rate, stops):
    hidden, output = nn.Linear(x.shape[1], width), nn.Linear(width + context.shape[1], 4)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], rate, fused=True)
    forward = lambda rows, training: output(torch.cat([nn.functional.dropout(hidden(x[rows]).relu(), dropout, training), context[rows]], 1))
    scores = []
    for epoch in range(1, stops[-1] + 1):
        for rows in train[torch.randperm(len(train))].split(50):
            optimiser.zero_grad()
            loss_of(forward(rows, True), labels[rows]).backward()
            optimiser.step()
        if epoch in stops:
            with torch.no_grad():
                scores.append(forward(test, False))
    return scores


def split(rows):
    return [(rows[a], rows[b]) for a, b in GroupKFold(5).split(rows, groups=photos.participant.to_numpy()[rows.numpy()])]


def outer(index):
    train, test = folds[index]
    deviation, mean = torch.std_mean(features[train], 0)
    scaled = (features - mean) / (deviation + deviation.mean() / 4)
    basis = torch.pca_lowrank(scaled[train], 128, center=False)[2]
    x = torch.cat([8 * scaled @ basis / scaled[train].square().sum(1).mean().sqrt(), context], 1)
    inner, losses = split(train), {}
    for settings in itertools.product([64, 256], [0, 0.5], [1e-3, 3e-3]):
        for a, b in inner:
            for epochs, scores in zip([2, 4, 8], fit(x, a, b, *settings, [2, 4, 8])):
                losses[*settings, epochs] = losses.get((*settings, epochs), 0) + loss_of(scores, labels[b]).item()
    *settings, epochs = min(losses, key=losses.get)
    for a, b in [*inner, (train, test)]:
        fit(context, a, b, *settings, [epochs])
    return fit(x, train, test, *settings, [epochs])[0].numpy()


folds = split(torch.arange(len(photos)))
with multiprocessing.get_context("fork").Pool() as pool:
    scores = np.concatenate(pool.map(outer, range(5), chunksize=1))
print(f"outside {roc_auc_score(labels[torch.cat([test for _, test in folds]), 3], scores[:, 3]):.3f}")
