"""Writes the tests' expected values from PyTorch, scikit-learn, SciPy and NumPy.

Run from the project's root, with the packages of bench/peers/requirements.txt.
"""
import json
import sys

import numpy as np
import torch
from scipy import stats
from sklearn import calibration, ensemble, linear_model, metrics

sys.dont_write_bytecode = True
sys.path.insert(0, "bench/peers")
from sensor_network import SensorNetwork  # noqa: E402

random = np.random.default_rng(1)


def save(path, content):
    text = json.dumps(content, default=lambda value: value.tolist(), separators=(",", ":"))
    open(f"src/{path}.json", "w").write(text.replace("NaN", "null") + "\n")


def sequence(count, seed):
    """Numbers from -1 to 1 that the tests can repeat (the Park-Miller generator)."""
    values = np.empty(count, np.float32)
    for i in range(count):
        seed = seed * 48271 % 2147483647
        values[i] = 2 * seed / 2147483647 - 1
    return torch.from_numpy(values)


def load_flat(network):
    """Sets every weight from one sequence, in the order in which Unlit lays them out."""
    flat = sequence(300_000, 12345) * 0.15

    def take(*shape):
        nonlocal flat
        part, flat = flat[: np.prod(shape)], flat[np.prod(shape):]
        return part.reshape(shape)

    if network.convolution:
        filters, columns, kernel = network.convolution.weight.shape
        network.convolution.weight.copy_(take(filters, kernel, columns).transpose(1, 2))
        for vector in (network.convolution.bias, network.norm.weight, network.norm.bias):
            vector.copy_(take(filters))
    for inputs, recurrent, bias, _ in network.lstm.all_weights if network.lstm else []:
        width = inputs.shape[1]
        joined = take(len(bias), width + 1 + recurrent.shape[1])
        inputs.copy_(joined[:, :width])
        bias.copy_(joined[:, width])
        recurrent.copy_(joined[:, width + 1:])
    for layer in network.dense:
        layer.weight.copy_(take(*layer.weight.shape))
        layer.bias.copy_(take(len(layer.bias)))
    return 300_000 - len(flat)


def network_case(architecture):
    network = SensorNetwork(architecture, 11)
    with torch.no_grad():
        parameters = load_flat(network)
    batches = [(sequence(64 * 275, 100 + i).reshape(64, 25, 11) * 2, (sequence(64, 200 + i) > 0).float()) for i in range(5)]
    score = lambda: network.eval()(batches[0][0][:8]).detach().numpy()
    before, losses, optimiser = score(), [], network.optimiser()
    for batch in batches:
        optimiser.zero_grad()
        losses.append(network.train().loss(*batch))
        losses[-1].backward()
        optimiser.step()
    return dict(parameters=parameters, before=before, losses=[loss.item() for loss in losses], after=score())


def metrics_case(count, digits, prevalence):
    labels = (random.random(count) < prevalence).astype(int)
    scores = np.clip(0.3 + 0.2 * labels + random.normal(0, 0.2, count), 0.01, 0.99).round(digits)
    people, weights = random.integers(0, 6, count), np.array([2, 0, 1, 3, 0, 1])
    observed, predicted = calibration.calibration_curve(labels, scores, n_bins=10, strategy="quantile")
    flagged = scores >= 0.5
    false_positives, true_positives, thresholds = metrics.roc_curve(labels, scores, drop_intermediate=False)
    return dict(
        labels=labels, scores=scores, people=people, weights=weights,
        auc=metrics.roc_auc_score(labels, scores),
        averagePrecision=metrics.average_precision_score(labels, scores),
        weightedAuc=metrics.roc_auc_score(labels, scores, sample_weight=weights[people]),
        weightedAveragePrecision=metrics.average_precision_score(labels, scores, sample_weight=weights[people]),
        brier=metrics.brier_score_loss(labels, scores), logLoss=metrics.log_loss(labels, scores),
        accuracy=metrics.accuracy_score(labels, flagged), f1=metrics.f1_score(labels, flagged),
        balancedAccuracy=metrics.balanced_accuracy_score(labels, flagged),
        precision=metrics.precision_score(labels, flagged), sensitivity=metrics.recall_score(labels, flagged),
        calibration=dict(observed=observed, predicted=predicted),
        roc=dict(thresholds=thresholds[1:], falsePositiveRate=false_positives[1:], sensitivity=true_positives[1:]),
    )


def learners_case():
    x = random.integers(0, 12, (400, 3)).astype(float)
    labels = (random.random(400) < 1 / (1 + np.exp(2 - 0.4 * x[:, 0] + 0.03 * x[:, 1] * x[:, 2]))).astype(int)
    logistic = linear_model.LogisticRegression(C=0.5, tol=1e-12, solver="newton-cholesky").fit(x, labels)
    gaps = np.where(random.random(x.shape) < [0.2, 0, 0], np.nan, x)
    boosted = ensemble.HistGradientBoostingClassifier(
        max_iter=10, max_depth=3, learning_rate=0.3, l2_regularization=5, min_samples_leaf=1, early_stopping=False
    ).fit(gaps, labels)
    return dict(x=x.astype(int), labels=labels, weights=logistic.coef_[0], intercept=logistic.intercept_[0],
                gaps=gaps, boosted=boosted.decision_function(gaps).round(8))


def statistics_case():
    window = (random.normal(0, 2, (25, 3)) + [1, -4, 8]).round(2)
    window[[0, 7, 8, 22]] = np.nan
    present = window[~np.isnan(window[:, 0])]
    expected = {}
    for name, x in zip(["acc_x", "acc_y", "acc_z", "acc"], [*present.T, np.linalg.norm(present, axis=1)]):
        changes, centred = np.abs(np.diff(x)), x - x.mean()
        own = dict(mean=x.mean(), deviation=x.std(), min=x.min(), q25=np.quantile(x, 0.25), median=np.median(x),
                   q75=np.quantile(x, 0.75), max=x.max(), iqr=stats.iqr(x), skew=stats.skew(x), change=changes.mean(),
                   median_change=np.median(changes), autocorrelation=centred[1:] @ centred[:-1] / (centred @ centred),
                   late_shift=centred[-4:].mean(), late_change=changes[-4:].mean())
        expected |= {f"{name}.{key}": value for key, value in own.items()}
    correlation, variance, mean = np.corrcoef(present.T), present.var(0), present.mean(0)
    expected["acc.spread"] = variance.sum() ** 0.5
    for a, axis in enumerate("xyz"):
        expected[f"acc.{axis}{'yzx'[a]}"] = correlation[a, (a + 1) % 3]
        expected[f"acc.{axis}_share"] = variance[a] / variance.sum()
        expected[f"acc.{axis}_tilt"] = abs(mean[a]) / np.linalg.norm(mean)
    return dict(window=window, expected=expected)


save("signals/sensors/fixtures/pytorch", {name: network_case(name) for name in ["cnn", "lstm", "bilstm", "cnn-lstm", "cnn-bilstm"]})
save("evaluation/fixtures/scikit-learn", [metrics_case(200, 6, 0.4), metrics_case(300, 2, 0.05), metrics_case(150, 1, 0.5)])
save("learners/fixtures/scikit-learn", learners_case())
save("signals/sensors/fixtures/numpy", statistics_case())
