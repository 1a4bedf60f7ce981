"""The papers' formulas in NumPy, on available rows only. usage: effect.py <csv> <wcls or emee>"""
import json
import sys

import numpy as np
import pandas as pd

rows = pd.read_csv(sys.argv[1]).query("available == 1")
linear = sys.argv[2] == "wcls"
y, a, p = (rows[name].to_numpy(float) for name in ("outcome", "treated", "probability"))
z = np.column_stack([np.ones(len(rows)), rows.home, rows.risk])
s = z[:, :2]
x = np.hstack([z, (a - 0.5)[:, None] * s])
d = x * np.where(a == 1, 0.5 / p, 0.5 / (1 - p))[:, None]

theta = np.zeros(5)
while True:
    if linear:
        residual, falls, leverage = y - x @ theta, x, x
    else:
        fitted, untreated = np.exp(z @ theta[:3]), y * np.exp(-a * (s @ theta[3:]))
        residual = untreated - fitted
        falls = np.hstack([fitted[:, None] * z, (a * untreated)[:, None] * s])
        leverage = fitted[:, None] * np.hstack([z, a[:, None] * s])
    bread = np.linalg.inv(d.T @ falls)
    step = bread @ (d.T @ residual)
    if np.abs(step).max() < 1e-10:
        break
    theta += step

people = rows.groupby("participant").indices.values()
scores = []
for own in people:
    left = residual[own]
    if not linear or len(people) <= 50:
        left = np.linalg.solve(np.eye(len(own)) - leverage[own] @ bread @ d[own].T, left)
    scores.append(d[own].T @ left)
se = np.linalg.norm(bread @ np.array(scores).T, axis=1)
print(json.dumps({"effects": [{"estimate": theta[3], "se": se[3]}]}))
