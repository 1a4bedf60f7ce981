"""What a researcher would write for one clean export: read, convert, drop repeats, join and write.

pyarrow with NumPy is quicker here than pandas. It holds one person at a time, and checks nothing.
"""
import json
import os
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

platform, source, out = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
pool = ThreadPoolExecutor()


def read(file, columns):
    return csv.read_csv(file, convert_options=csv.ConvertOptions(include_columns=columns))


def read_all(folder, columns):
    return pa.concat_tables(pool.map(lambda file: read(file, columns), sorted(folder.iterdir())))


def people():
    """Each person's accelerometer and gyroscope, with the time first."""
    if platform == "aware":
        columns = ["timestamp", "double_values_0", "double_values_1", "double_values_2", "device_id"]
        tables = [read(source / f"{name}.csv", columns) for name in ("accelerometer", "gyroscope")]
        for name in pc.unique(tables[0]["device_id"]).to_pylist():
            yield name, [table.filter(pc.equal(table["device_id"], name)) for table in tables]
    elif platform == "sensor-logger":
        recording = zipfile.ZipFile(source / "recording.zip")
        files = [recording.open(name) for name in ("TotalAcceleration.csv", "Gyroscope.csv")]
        yield "phone", list(pool.map(lambda file: read(file, ["time", "x", "y", "z"]), files))
    else:
        streams, columns = {
            "beiwe": (["accelerometer", "gyro"], ["timestamp", "x", "y", "z"]),
            "radar": (
                ["android_phone_acceleration", "android_phone_gyroscope"],
                ["value.time", "value.x", "value.y", "value.z"],
            ),
        }[platform]
        for person in sorted(source.iterdir()):
            yield person.name, [read_all(person / stream, columns) for stream in streams]


def distinct(table):
    times = np.rint(table[0].to_numpy() * {"radar": 1e3, "sensor-logger": 1e-6}.get(platform, 1)).astype(np.int64)
    order = np.argsort(times, kind="stable")
    kept = order[np.diff(times[order], prepend=0) > 0]
    return times[kept], [table[axis].to_numpy()[kept] for axis in (1, 2, 3)]


def convert(name, tables):
    sensors = [distinct(table) for table in tables]
    times = np.sort(np.concatenate([own for own, _ in sensors]), kind="stable")
    times = times[np.diff(times, prepend=0) > 0]
    columns = {"participant": pa.repeat(name, len(times)), "time": pa.array(times, pa.timestamp("ms"))}
    for sensor, (own, axes) in zip(("acc", "gyro"), sensors):
        rows = np.searchsorted(times, own)
        factor = 9.80665 if (platform, sensor) == ("radar", "acc") else 1
        for axis, values in zip("xyz", axes):
            column = np.full(len(times), np.nan, np.float32)
            column[rows] = factor * values
            columns[f"{sensor}_{axis}"] = pa.array(column, from_pandas=True)
    return pa.table(columns)


def as_text(batch):
    text = pa.BufferOutputStream()
    csv.write_csv(batch, text, csv.WriteOptions(include_header=False, quoting_style="none"))
    return text.getvalue()


out.mkdir()
count = 0
with open(out / "sensors.csv", "wb") as file:
    file.write(b"participant,time,acc_x,acc_y,acc_z,gyro_x,gyro_y,gyro_z\n")
    for name, tables in people():
        table = convert(name, tables)
        count += len(table)
        file.writelines(pool.map(as_text, table.to_batches(65536)))
    file.flush()
    os.fsync(file)  # as Unlit does
print(json.dumps({"written": {"sensors.csv": count}}))
