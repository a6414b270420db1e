"""A Spark session for a caller that has none."""

import os
import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .failure import RequestError, failure_of

SECRET_SETTING = re.compile("secret|password|token|key", re.IGNORECASE)


def find_pyspark() -> None:
    """SPARK_HOME comes first, since an installed pyspark would use its jars too."""
    home = Path(os.environ.get("SPARK_HOME") or os.devnull) / "python"
    sys.path[:0] = sorted(map(str, home.glob("lib/*.zip")))
    if not find_spec("pyspark"):
        message = f"{sys.executable} has no pyspark, and SPARK_HOME names no Spark"
        raise RequestError(
            "usage", message, "install pyspark, or set SPARK_HOME or RECOLUMN_PYTHON"
        )


class OwnSession:
    def __init__(self) -> None:
        self._spark: Any = None

    def start(self, request: dict[str, Any]) -> Any:
        find_pyspark()
        from pyspark.sql import SparkSession

        settings = {"spark.app.name": "recolumn", "spark.ui.showConsoleProgress": "false"}
        settings.update(setting.split("=", 1) for setting in request["settings"])
        if request["master"]:
            settings["spark.master"] = request["master"]
        if jars := [jar for given in request["jars"] for jar in given.split(",")]:
            for jar in jars:
                if ":" not in jar and not os.path.isfile(jar):
                    raise RequestError("usage", f"there is no jar {jar}", "correct --jars")
            settings["spark.jars"] = ",".join(filter(None, [settings.get("spark.jars"), *jars]))
        if settings.get("spark.master", "local").startswith("local"):
            os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder
        for key, value in settings.items():
            builder = builder.config(key, value)
        # Spark's log would bury the command's own lines, and may show a password.
        with tempfile.TemporaryFile() as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
            try:
                self._spark = builder.getOrCreate()
            except Exception as error:
                log.seek(0)
                text = f"{error}\n{log.read().decode(errors='replace')}"
                for key, value in settings.items():
                    if value and SECRET_SETTING.search(key):
                        text = text.replace(value, "***")
                raise failure_of(Exception(text)) from None
        return self._spark

    def stop(self) -> None:
        if self._spark:
            self._spark.stop()
