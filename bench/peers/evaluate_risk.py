"""Lapses within an hour of each survey, on new people: a tuned ridge and three baselines, with intervals.

usage: evaluate_risk.py study folds
"""
import sys

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

study, folds = sys.argv[1], int(sys.argv[2])
surveys, events = (pd.read_csv(f"{study}/{name}.csv", parse_dates=["time"]).sort_values("time") for name in ("surveys", "events"))
rows = pd.merge_asof(surveys, events, on="time", by="participant", direction="forward", tolerance=pd.Timedelta("1h"))
label = rows.pop("event").notna().to_numpy()
person = pd.factorize(rows["participant"])[0]
angle = 2 * np.pi * rows["time"].dt.hour.to_numpy() / 24
earlier = pd.Series(label).groupby(person)
inputs = {
    "answers": pd.get_dummies(rows.drop(columns=["participant", "time"])).to_numpy(float),
    "time-of-day": np.column_stack([wave(cycles * angle) for cycles in (1, 2, 4) for wave in (np.sin, np.cos)]),
    "own-rate": np.log((earlier.cumsum() - label + 1) / (earlier.cumcount() + 10)).to_numpy()[:, None],
    "missingness": rows.isna().sum(axis=1).to_numpy(float)[:, None],
}
risks = {name: np.empty(len(label)) for name in inputs}
for train, test in GroupKFold(folds).split(label, label, person):
    inner = list(GroupKFold(3).split(train, label[train], person[train]))
    for name, values in inputs.items():
        scaled = StandardScaler().fit(values[train]).transform(values)
        model = LogisticRegressionCV(Cs=5, cv=inner, scoring="neg_log_loss") if name == "answers" else LogisticRegression()
        risks[name][test] = model.fit(scaled[train], label[train]).predict_proba(scaled[test])[:, 1]

people = person.max() + 1
draws = np.random.default_rng(1).multinomial(people, np.ones(people) / people, 1000)
for name, risk in risks.items():
    # Sorted once, as a thousand calls of roc_auc_score would be a straw man.
    order = np.argsort(risk)
    who, positive = person[order], label[order]
    resampled = []
    for counts in draws:
        weights = counts[who]
        below = np.cumsum(weights * ~positive)
        resampled.append(weights[positive] @ below[positive] / (weights[positive].sum() * below[-1]))
    print(name, f"{roc_auc_score(label, risk):.3f}", np.nanpercentile(resampled, [2.5, 97.5]).round(3))
