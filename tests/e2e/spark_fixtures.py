"""A notebook's view of recolumn: the package, beside a SparkSession of the user's own."""

import pytest
from conftest import CHECKOUT

from conformance.spark import Spark
from tests.services.java import artifacts
from tests.services.spark_clusters import QUICK_JVM


class Notebook:
    def __init__(self, session):
        self.run = session.run
        self.run(
            "import sys; sys.path.insert(0, folder)", folder=str(CHECKOUT / "build" / "python")
        )

    def __call__(self, command, *arguments, fails=None, **options):
        """The command's JSON. `fails` names the exception that is due."""
        code = """
            import recolumn
            try:
                result = None, getattr(recolumn, command)(*arguments, spark=spark, **options).data
            except recolumn.Error as error:
                result = type(error).__name__, error.report.data | {"text": str(error)}
        """
        raised, data = self.run(code, command=command, arguments=arguments, options=options)
        assert raised == fails, data.get("text")
        return data


@pytest.fixture(scope="session")
def notebook():
    jars = ",".join(map(str, artifacts("postgresql-jdbc") + artifacts("mysql-jdbc")))
    # A zone with summer time and an odd offset, which no value may depend on.
    options = f"{QUICK_JVM} -Duser.timezone=America/St_Johns"
    settings = {
        "spark.master": "local[2]",
        "spark.jars": jars,
        "spark.driver.extraJavaOptions": options,
    }
    with Spark("4.1", settings=settings) as session:
        yield Notebook(session)
