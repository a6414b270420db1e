"""Servers, which start when a test first asks for them, and each test's own place on them."""

import os
import socket
from contextlib import ExitStack, closing

import pytest
from remote_tables import RemoteTable

from tests.services.aws import Cloud, Minio, Moto, aws_variables
from tests.services.engines import RemoteTrino, remote_spark
from tests.services.faults import Faults
from tests.services.hdfs import Hdfs, HdfsCluster
from tests.services.hive import Hive, Metastore
from tests.services.postgres import Database, Postgres


@pytest.fixture(scope="session", autouse=True)
def no_real_services():
    """Until a test asks for a server, clients meet a port of ours that refuses them."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        for name, value in (aws_variables(url) | {"RECOLUMN_WEBHDFS": url}).items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def moto_server():
    with closing(Moto()) as server:
        yield server


@pytest.fixture(scope="session")
def minio_server():
    with closing(Minio()) as server:
        yield server


@pytest.fixture
def faults():
    """The log and the rules of all the test's proxies."""
    with closing(Faults()) as shared:
        yield shared


def open_cloud(store, moto, faults, monkeypatch):
    with closing(Cloud(store, moto, faults)) as cloud:
        for name, value in cloud.variables().items():
            monkeypatch.setenv(name, value)
        yield cloud


@pytest.fixture
def aws(moto_server, faults, monkeypatch):
    """S3 and Glue on strict moto."""
    yield from open_cloud(moto_server, moto_server, faults, monkeypatch)


@pytest.fixture
def minio(minio_server, moto_server, faults, monkeypatch):
    """S3 on MinIO, and Glue on strict moto."""
    yield from open_cloud(minio_server, moto_server, faults, monkeypatch)


@pytest.fixture(params=["aws", "minio"])
def cloud(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def metastores(moto_server):
    """metastores("2.3"), or with settings, metastores("2.3", {...}). Their S3 is that of `aws`."""
    running = {}
    with ExitStack() as stack:

        def get(version, settings=None):
            key = (version, *sorted((settings or {}).items()))
            if key not in running:
                server = Metastore(version, moto_server.url, settings)
                running[key] = stack.enter_context(closing(server))
            return running[key]

        yield get


@pytest.fixture(scope="session")
def willing_metastores(metastores):
    """As installed, Hive 2.3 refuses nearly every change, as test_metastore.py shows."""
    lenient = {"hive.metastore.disallow.incompatible.col.type.changes": "false"}
    return lambda version: metastores(version, lenient if version == "2.3" else None)


@pytest.fixture
def hive(metastores, faults):
    with closing(Hive(metastores("3.1"), faults)) as database:
        yield database


@pytest.fixture(params=["3.1", *(pytest.param(v, marks=pytest.mark.slow) for v in ("2.3", "4.0"))])
def each_hive(request, metastores, faults):
    with closing(Hive(metastores(request.param), faults)) as database:
        yield database


@pytest.fixture(scope="session")
def postgres_server():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    with closing(Database(postgres_server)) as database:
        yield database


@pytest.fixture(scope="session")
def hdfs_cluster():
    with closing(HdfsCluster()) as cluster:
        yield cluster


@pytest.fixture
def hdfs(hdfs_cluster, faults, monkeypatch):
    """For slow tests."""
    with closing(Hdfs(hdfs_cluster, faults)) as folder:
        monkeypatch.setenv("RECOLUMN_WEBHDFS", f"http://127.0.0.1:{folder.proxy.port}")
        yield folder


@pytest.fixture(scope="session")
def remote_trino(moto_server, metastores):
    """The tables of `aws` are glue.DATABASE.NAME to it, and those of `hive` hive.DATABASE.NAME."""
    with RemoteTrino(moto_server, metastores("3.1")) as server:
        yield server


@pytest.fixture(scope="session")
def metastore_spark(moto_server, metastores):
    """It sees the tables of `hive`, and the bucket of `aws`."""
    with remote_spark(moto_server, metastores("3.1")) as session:
        yield session


@pytest.fixture
def place(request, faults):
    """Makes RemoteTables where its parameter says: "glue-minio", "3.1-aws", "4.0-hdfs"."""
    kind, store_name = request.param.split("-")
    store = request.getfixturevalue(store_name)
    if kind == "glue":
        yield lambda name=None: RemoteTable(store, store, name)
        return
    with closing(Hive(request.getfixturevalue("willing_metastores")(kind), faults)) as hive:
        yield lambda name=None: RemoteTable(store, hive, name)
