"""Saves this folder's synthetic samples. It needs pandas, PyArrow, XlsxWriter and deltalake."""
import datetime
import decimal
import os
import shutil
import uuid

import deltalake
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

with xlsxwriter.Workbook("uncalculated.xlsx") as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["tenths", "score", "label", "given"])
    for row, (tenths, label) in enumerate([(2, 0), (7, 1)], 1):
        sheet.write_row(row, 0, [tenths, f"=A{row + 1}/10", label])
        sheet.write_formula(row, 3, f"=C{row + 1}", None, label)

pq.write_table(pa.table({
    "uuid": pa.array([uuid.UUID(int=1 << 100 | 0xFF).bytes, None], pa.uuid()),
    "binary": ["café".encode(), b"\x00A\xff"],
    "half": pa.array(np.array([0.7, 2050], np.float16)),
    "single": pa.array([1e10, 0.7], pa.float32()),
    "double": [100000.0, 1e15],
    "int96": pa.array([datetime.datetime(9999, 12, 31, 23), datetime.datetime(1600, 1, 1)], pa.timestamp("us")),
}), "types.parquet", use_deprecated_int96_timestamps=True, store_schema=False)

pq.write_table(pa.table({"score": ["0,25", "0,5"], "label": [0, 1], "double": [1.125, 2.0],
                         "decimal": [decimal.Decimal("1.125"), decimal.Decimal("2.000")]}),
               "numbers-beside-text.parquet")

periods = pd.DataFrame({unit: pd.PeriodIndex(["2026-03-04 10:20:30", "1969-11-28"], freq=unit)
                        for unit in ["Y", "Q", "Q-JAN", "M", "W", "W-WED", "B", "D", "h", "min", "s"]})
periods.to_parquet("periods.parquet")
periods.to_csv("periods.csv", index=False)

pq.write_table(pa.table({"score": [0.5, 0.25], "label": [1, 0]}), "damaged.parquet", compression="none",
               use_dictionary=False, write_statistics=False, write_page_checksum=True)
with open("damaged.parquet", "r+b") as file:
    file.seek(file.read().index(np.float64(0.5).tobytes()))
    file.write(np.float64(0.75).tobytes())

rows = pd.DataFrame({"score": [0.1, 0.2, 0.3, 0.4], "label": [0, 1, 0, 1]})
rows.set_axis(pd.RangeIndex(100, 120, 5, name="id")).to_parquet("range-index.parquet")
os.makedirs("index-in-one-part", exist_ok=True)
rows.iloc[[3, 0, 1]].to_parquet("index-in-one-part/a.parquet")
rows.iloc[2:3].to_parquet("index-in-one-part/b.parquet")

shutil.rmtree("delta", ignore_errors=True)
deltalake.write_deltalake("delta", rows.assign(region=["north", "north", "south east", None]), partition_by=["region"])
deltalake.DeltaTable("delta").delete("score = 0.2")
