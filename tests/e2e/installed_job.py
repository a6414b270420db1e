"""The main job, for an installed recolumn. Run it in an empty folder.

It uses pyarrow if that is installed, and imports it first if it is given the argument `before`.
"""

import sqlite3
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if "before" in sys.argv:
    import pyarrow.dataset
    import pyarrow.orc

import recolumn

COMMAND = Path(sys.executable).parent / "recolumn"

with sqlite3.connect("shop.db") as database:
    database.execute("CREATE TABLE orders (price TEXT, at TIMESTAMP)")
    database.execute("INSERT INTO orders VALUES ('1.5', '2024-03-09 12:00:00')")
recolumn.ingest("sqlite:///shop.db", table="orders", out=".", into="orders.sql", yes=True)
recolumn.convert("orders.sql", to="orc", yes=True)
change = "ALTER COLUMN price TYPE decimal(9,2)"
subprocess.run([COMMAND, "alter", "orders.sql", change, "--yes"], check=True)
recolumn.convert("orders.sql", to="parquet", yes=True)
recolumn.check("orders.sql", strict=True)

if find_spec("pyarrow"):
    import pyarrow.orc
    import pyarrow.parquet as pq

    rows = pq.read_table("orders")
    pyarrow.orc.write_table(rows, "copy.orc")
    assert str(rows["price"][0]) == "1.50"
    assert recolumn.glue_columns(rows.schema)[0]["Type"] == "decimal(9,2)"
    assert recolumn.inspect("copy.orc").data["rows"] == 1

recolumn.export("orders.sql", to="sqlite:///shop.db", table="back", yes=True)
assert database.execute("SELECT * FROM back").fetchall() == [(1.5, "2024-03-09 12:00:00")]
for uri in sys.argv[1:]:
    if uri.startswith("postgresql:"):
        assert recolumn.export("orders.sql", to=uri, mode="replace", yes=True).rows == 1
    elif uri.startswith("s3:"):
        assert recolumn.alter("orders", "DROP COLUMN at", out=uri, yes=True).rows == 1
print("done with", recolumn.__version__)
