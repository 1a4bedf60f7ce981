"""Files to MobileNetV2 features with Pillow and PyTorch, one process a core.

usage: photo_features.py <backbone> <study> draft|full
"""
import csv
import multiprocessing
import sys

import torch
from mobilenet import MobileNet, pixels

backbone, study, mode = sys.argv[1:]
torch.set_num_threads(1)
network = MobileNet(backbone).eval()
paths = [f"{study}/{row['file']}" for row in csv.DictReader(open(f"{study}/photos.csv"))]


def features(start):
    with torch.inference_mode():
        return network(pixels(paths[start : start + 2], mode == "draft")).numpy()


with multiprocessing.get_context("fork").Pool() as pool:
    parts = pool.map(features, range(0, len(paths), 2), chunksize=8)
print(f"{sum(map(len, parts))} photos, mean feature {sum(part.sum() for part in parts) / 1280 / len(paths):.3f}")
