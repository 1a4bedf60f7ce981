"""Reads a sensors table and cuts it into five-minute windows of 25 rows, in pandas.

usage: window_sensors.py <sensors.csv> c|pyarrow
"""
import sys

import numpy as np
import pandas as pd

table = pd.read_csv(sys.argv[1], engine=sys.argv[2])
time = pd.to_datetime(table.pop("time"), format="ISO8601", utc=True).dt.as_unit("s").astype("int64")
steps = table.groupby([table.pop("participant"), (time // 12).rename("step")]).first()
step = steps.index.get_level_values("step").to_numpy()
window, keys = pd.factorize(steps.index.codes[0].astype(np.int64) << 32 | step // 25)
windows = np.full((len(keys), 25, steps.shape[1]), np.nan, np.float32)
windows[window, step % 25] = steps.to_numpy(np.float32)
minutes = np.zeros((len(keys), 5), bool)
minutes[window, step % 25 // 5] = True
print(len(windows[minutes.sum(1) >= 3]), "windows")
