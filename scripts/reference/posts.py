"""Writes the post tests' expected values from scikit-learn, SciPy and Hugging Face Transformers.

Run from the project's root. It also writes the tiny, randomly initialised BERT that the tests fine-tune.
"""
import json
import os
import string

import numpy as np
import torch
from scipy import stats
from sklearn import linear_model, metrics, preprocessing, svm, tree
from tokenizers.implementations import BertWordPieceTokenizer
from transformers import BertConfig, BertModel

random = np.random.default_rng(1)


def save(path, content):
    os.makedirs(os.path.dirname(f"src/{path}"), exist_ok=True)
    open(f"src/{path}.json", "w").write(json.dumps(content, default=lambda value: value.tolist(), separators=(",", ":")) + "\n")


def sparse_case():
    """Sparse counts, sparse values of both signs, and a full column far from zero."""
    counts = random.poisson(0.3, (150, 6))
    signed = (random.normal(size=(150, 3)) * (random.random((150, 3)) < 0.5)).round(2)
    x = np.hstack([counts, signed, random.normal(20, 2, (150, 1)).round(1)])
    y = (x[:, 0] - x[:, 1] + 2 * x[:, 6] + (x[:, 9] - 20) / 2 + random.normal(size=150) > 0).astype(int)
    weights = random.uniform(0.2, 2, 120).round(2)
    train, test, labels = x[:120], x[120:], y[:120]
    scaler = preprocessing.MinMaxScaler().fit(train)
    machine = lambda degree: svm.SVC(kernel="poly", degree=degree, gamma=1, tol=1e-6).fit(scaler.transform(train), labels)
    stump = tree.DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(train, labels, weights)
    return dict(
        train=train, test=test, labels=labels, weights=weights,
        svm={degree: machine(degree).decision_function(scaler.transform(test)).round(5) for degree in (1, 2, 3)},
        logistic=linear_model.LogisticRegression(C=0.5, tol=1e-10, max_iter=10000).fit(train, labels).decision_function(test).round(5),
        stump=stump.predict_proba(test)[:, 1].round(6),
    )


def tests_case():
    pairs = [random.normal(0.7, 0.03, (2, count)).round(3) + [[0.02], [0]] for count in (2, 3, 5, 10, 31)]
    flagged, labels = random.integers(0, 2, 40), (random.random(40) < 0.7).astype(int)
    deviates = [-3, -0.5, 0, 0.3, 1.96, 2.49, 2.51, 4, 9, 18]
    return dict(
        paired=[dict(a=a, b=b, t=stats.ttest_rel(a, b).statistic, p=stats.ttest_rel(a, b).pvalue) for a, b in pairs],
        flagged=flagged, labels=labels, weightedF1=metrics.f1_score(labels, flagged, average="weighted"),
        weightedPrecision=metrics.precision_score(labels, flagged, average="weighted"),
        deviates=deviates, above=stats.norm.sf(deviates),
    )


def encoder_case():
    folder = "e2e/fixtures/tiny-bert"
    letters = string.ascii_lowercase + string.digits
    words = "i my quit free smoke smoked still want days weeks since last relapsed today ago to".split()
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,!?'", *(f"##{c}" for c in letters), *words])
    tokenizer = BertWordPieceTokenizer({piece: number for number, piece in enumerate(pieces)})
    torch.manual_seed(1)
    sizes = dict(hidden_size=16, num_hidden_layers=2, num_attention_heads=2, intermediate_size=24, max_position_embeddings=128)
    model = BertModel(BertConfig(vocab_size=len(pieces), initializer_range=0.2, **sizes), add_pooling_layer=False).eval()
    model.save_pretrained(folder)
    tokenizer.save(f"{folder}/tokenizer.json", pretty=False)

    texts = ["5 days smoke free!", "I still smoke, and I don't want to.", "Café?", "", "i smoked today"]
    # Unbalanced, or the first gradient of the biases is rounding noise, which Adam would magnify.
    targets = torch.tensor([[1.0, -1], [0, 1], [0, 0], [1, -1], [0, 1]])
    head = torch.nn.Linear(16, 2)
    for parameter in head.parameters():
        torch.nn.init.zeros_(parameter)
    ends = lambda ids: ids[:88] + ids[-40:] if len(ids) > 128 else ids
    score = lambda texts: torch.stack([10 * head(model(torch.tensor([ends(tokenizer.encode(text).ids)])).last_hidden_state[0].mean(0)) for text in texts])
    steps, rate = 12, 0.002
    optimiser = torch.optim.Adam([*model.encoder.parameters(), *head.parameters()], rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(1, (step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps)))
    for _ in range(steps):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(score(texts), targets, (targets >= 0).float(), reduction="sum").backward()
        optimiser.step()
        schedule.step()
    unseen = ["I quit 3 weeks ago.", "relapsed today " * 150 + "i quit " * 10]
    return dict(texts=texts, targets=targets, steps=steps, rate=rate, unseen=unseen, logOdds=score(texts + unseen).detach().T.double().numpy().round(5))


save("learners/sparse/fixtures/scikit-learn", sparse_case())
save("evaluation/fixtures/tests", tests_case())
save("signals/posts/encoder/fixtures/transformers", encoder_case())
