"""Writes the photo tests' expected values from Hugging Face Transformers, scikit-learn and SciPy.

Run from the project's root. It needs transformers too, and downloads facebook/dinov2-small.
"""
import json

import numpy as np
import torch
from scipy import optimize, stats
from sklearn import decomposition, metrics
from transformers import Dinov2Model

random = np.random.default_rng(1)


def save(path, content):
    open(f"src/{path}.json", "w").write(json.dumps(content, default=lambda value: value.tolist(), separators=(",", ":")) + "\n")


def dino_case():
    """The tests draw the same pattern."""
    y, x, channel = np.indices((224, 224, 3))
    rgb = (x * (channel + 1) + y * y // 16 + 40 * channel) % 256
    pixels = (rgb / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.no_grad():
        tokens = Dinov2Model.from_pretrained("facebook/dinov2-small")(torch.tensor(pixels).float().permute(2, 0, 1)[None]).last_hidden_state[0]
    return torch.cat([tokens[0], tokens[1:].mean(0)]).double().numpy().round(5)


def personal_case():
    embeddings, offsets, labels = random.normal(size=(12, 5)).round(2), random.normal(size=12).round(2), random.integers(0, 2, 12)
    unit = embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)
    log_odds = lambda w: offsets + unit @ w[:5] + w[5]
    loss = lambda w: np.sum(np.logaddexp(0, log_odds(w)) - labels * log_odds(w)) + w[:5] @ w[:5] / (2 * 6) + w[5] ** 2 / 2
    return dict(embeddings=embeddings, offsets=offsets, labels=labels, logOdds=log_odds(optimize.minimize(loss, np.zeros(6), tol=1e-10).x))


def association_case():
    places, labels = random.choice(list("abcd"), 40), random.integers(0, 2, 40)
    x = random.normal(size=25).round(2)
    y = (0.4 * x + random.normal(size=25)).round(2)
    r, p = stats.pearsonr(x, y)
    entropy = stats.entropy(np.unique(places, return_counts=True)[1], base=2)
    return dict(places=places, labels=labels, entropy=entropy, information=metrics.mutual_info_score(places, labels) / np.log(2), x=x, y=y, r=r, p=p, rounded_rho=stats.spearmanr(np.floor(x), y).statistic)


def projection_case():
    x = (random.normal(size=(40, 2)) * [4, 1] @ random.normal(size=(2, 8)) + random.normal(3, 0.05, (40, 8))).round(2)
    scaled = (x - x.mean(0)) / (x.std(0) + x.std(0).mean() / 4)
    return dict(x=x, scores=decomposition.PCA(2).fit_transform(scaled / np.sqrt((scaled**2).sum(1).mean())).round(6))


save("signals/photos/fixtures/dinov2-small", dino_case())
save("signals/photos/fixtures/scipy", personal_case())
save("evaluation/fixtures/association", association_case())
save("learners/fixtures/projection", projection_case())
