"""The work on files, done by Spark's executors."""

import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from decimal import Decimal

import pytest
from conftest import PROGRAM
from tables import contents, rows_of, write, write_orc

from tests.services.spark_clusters import Standalone, Yarn, options_for, spark_home, spark_variables

RETYPE = "ALTER COLUMN price TYPE decimal(12,2)"


def fill(table, writer=write, files=7):
    draw = random.Random(7)
    for number in range(files):
        ids = list(range(draw.randint(1, 3000)))
        prices = [f"{draw.randint(0, 10**6) / 100}" for _ in ids]
        writer(table / f"day={number % 2}" / f"part-{number}", {"id": ids, "price": prices})
    return table


def changed_locally(recolumn, table, *command):
    twin = shutil.copytree(table, table.parent / "local" / table.name)
    recolumn.run(command[0], twin, *command[1:], "--yes")
    return contents(twin)


def kept_names(table):
    return sorted(
        path.name[:4]
        for path in (table.parent / "_recolumn" / table.name).rglob("*-*")
        if path.is_file()
    )


def program_that(tmp_path, code):
    """Stands in for the executors' program, which `code` can run with real()."""
    path = tmp_path / "program"
    real = f"def real(*before): return subprocess.call([*before, {str(PROGRAM)!r}, *sys.argv[1:]])"
    path.write_text(
        f"#!{sys.executable}\nimport os, pathlib, subprocess, sys, time\n{real}\n{code}"
    )
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize("writer", [write, write_orc])
def test_a_retype_gives_the_bytes_of_a_local_run(recolumn, notebook, table, writer):
    before = contents(fill(table, writer))
    expected = changed_locally(recolumn, table, "alter", RETYPE)
    assert notebook("alter", table, RETYPE, dry_run=True)["files_changed"] == 7
    assert contents(table) == before
    assert notebook("alter", table, RETYPE, yes=True)["files_changed"] == 7
    assert contents(table) == expected != before
    assert kept_names(table) == ["old-"] * 7
    recolumn.run("rollback", table, "--yes")
    assert contents(table) == before


def test_the_session_is_used_and_left_as_it_was(notebook, table):
    state = """
        context = spark.sparkContext
        result = (
            sorted(context.getConf().getAll()), spark.conf.getAll, spark.catalog.listTables(),
            context.getLocalProperty("spark.jobGroup.id"), context._jsc.getPersistentRDDs().size(),
            context._jsc.sc().dagScheduler().numTotalJobs(),
        )
    """
    notebook.run("spark.sparkContext.setJobGroup('mine', 'mine'); spark.catalog.listTables()")
    *before, jobs_before = notebook.run(state)
    notebook("alter", fill(table), RETYPE, yes=True)
    *after, jobs_after = notebook.run(state)
    assert after == before
    assert before[3:] == ["mine", 0]
    # The survey and the files, and whatever asking for the state takes.
    assert jobs_after - jobs_before == 2 + notebook.run(state)[-1] - jobs_after


def test_refusals_and_findings_are_those_of_a_local_run(recolumn, notebook, table):
    write(fill(table) / "day=1" / "odd", {"id": [1, 2], "price": ["1.5", "N/A"]})
    before = contents(table)
    refused = notebook("alter", table, RETYPE, yes=True, fails="RefusedError")
    assert refused["refusals"] == recolumn.alter(table, RETYPE, status=1)["refusals"] != []
    assert (contents(table), kept_names(table)) == (before, [])
    write(table / "day=0" / "drifted", {"id": [1.5], "price": [2]})
    (table / "day=0" / "cut").write_bytes(b"PAR1....")
    assert notebook("check", table) == recolumn.json("check", table, status=1)
    assert notebook("crawl", table) == recolumn.json("crawl", table, status=None)


def test_convert_compact_and_resume(recolumn, notebook, table):
    for number in range(4):
        (table / f"{number}.csv").write_text(f"id,name\n{number},first\n{number + 10},second\n")
    assert notebook("convert", table, to="parquet", yes=True, stage_only=True)["staged_only"]
    rows = [(n + more, name) for n in range(4) for more, name in ((0, "first"), (10, "second"))]
    notebook("resume", table, yes=True)
    assert rows_of(table) == rows
    assert notebook("compact", table, yes=True)["files_removed"] == 4
    assert (rows_of(table), len(contents(table))) == (rows, 1)


def test_thousands_of_files_are_estimated_by_executors(recolumn, notebook, table):
    first = write(table / "0", {"id": [1], "price": ["1.5"]})
    for number in range(1, 1200):
        shutil.copy(first, table / str(number))
    assert notebook("alter", table, RETYPE, dry_run=True) == recolumn.json(
        "alter", table, RETYPE, "--dry-run"
    )


def test_the_command_starts_a_session_for_a_table_on_s3(recolumn, minio, table):
    for name, data in contents(fill(table)).items():
        minio.put(f"t/{name}", data)
    recolumn.alter(
        minio.uri("t"),
        RETYPE,
        "--fence-wait=0",
        "--no-fence",
        *options_for("local[2]"),
        env=spark_variables("3.5"),
    )
    stored = {name.removeprefix("t/"): data for name, data in minio.files("t/").items()}
    assert stored == changed_locally(recolumn, table, "alter", RETYPE)
    assert not [key for key in minio.keys("_recolumn/") if "/new-" in key]


def test_wrong_calls_start_no_spark(recolumn, table, tmp_path):
    def message(*words, python=sys.executable):
        variables = {"RECOLUMN_PYTHON": python}
        return recolumn.json(*words, status=2, env=variables)["error"]["message"]

    fill(table)
    assert "has no pyspark" in message("check", table, "--spark", "local")
    assert "cannot start Python" in message(
        "check", table, "--spark", "local", python=str(tmp_path / "none")
    )
    assert "need --spark" in message("check", table, "--spark-conf", "a=b")
    assert "KEY=VALUE" in message("check", table, "--spark", "local", "--spark-conf", "a")
    assert "only through JDBC" in message(
        "export", table, "--to", "sqlite:///x", "--spark", "local"
    )


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.3", "4.1"])
def test_spark_home_and_a_path_that_executors_do_not_see(recolumn, table, tmp_path, version):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this user cannot make a mount namespace")
    before = contents(fill(table))
    hide = f'mount -t tmpfs none {table} && exec "$@"'
    program = program_that(
        tmp_path, f"sys.exit(real('unshare', '-rm', 'sh', '-c', {hide!r}, 'sh'))"
    )
    variables = spark_variables(version) | {"SPARK_HOME": str(spark_home(version))}
    if version == "4.1":
        # It has no pyspark of its own.
        variables["RECOLUMN_PYTHON"] = sys.executable
    words = [RETYPE, *options_for("local[2]")]
    error = recolumn.alter(table, *words, status=1, env=variables | {"RECOLUMN_PROGRAM": program})[
        "error"
    ]
    assert "executors do not see this path" in error["message"]
    assert contents(table) == before
    assert not (tmp_path / "_recolumn").exists()
    recolumn.alter(table, *words, env=variables)
    assert isinstance(rows_of(table)[0][1], Decimal)


@pytest.mark.slow
def test_ctrl_c_ends_the_tasks(table, tmp_path):
    before = contents(fill(table))
    hang = f"""
real()
if any(pathlib.Path({str(tmp_path)!r}).rglob("new-*")):
    pathlib.Path({str(tmp_path / "hanging")!r}).touch()
    time.sleep(20)
"""
    variables = spark_variables("4.1") | {"RECOLUMN_PROGRAM": program_that(tmp_path, hang)}
    command = [PROGRAM, "alter", table, RETYPE, "--yes", *options_for("local[1]")]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "hanging").exists() and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert "stopped on request" in process.communicate()[1]
    assert (process.returncode, contents(table), kept_names(table)) == (2, before, [])


@pytest.mark.slow
def test_a_standalone_cluster_that_loses_an_executor(recolumn, table, tmp_path):
    before = contents(fill(table))
    expected = changed_locally(recolumn, table, "alter", RETYPE)
    with closing(Standalone("4.1")) as cluster:
        # The first task that has written its files kills its own executor before it can report.
        kill = f"""
real()
chain = [os.getpid()]
while chain[-1] not in {[worker.pid for worker in cluster.workers]}:
    chain.append(int(pathlib.Path(f"/proc/{{chain[-1]}}/stat").read_text().rpartition(")")[2].split()[1]))
with open({str(tmp_path / "workers")!r}, "a") as workers:
    print(chain[-1], file=workers)
if any(pathlib.Path({str(tmp_path / "_recolumn")!r}).rglob("new-*")):
    try:
        os.mkdir({str(tmp_path / "killed")!r})
        os.kill(chain[-2], 9)
    except FileExistsError:
        pass
"""
        settings = {"spark.cores.max": "2", "spark.scheduler.minRegisteredResourcesRatio": "1"}
        recolumn.alter(
            table, RETYPE, *options_for(cluster.url, settings), env=spark_variables("4.1")
        )
        assert contents(table) == expected
        recolumn.run("rollback", table, "--yes")
        assert contents(table) == before

        settings["spark.executorEnv.RECOLUMN_PROGRAM"] = program_that(tmp_path, kill)
        recolumn.alter(
            table, RETYPE, *options_for(cluster.url, settings), env=spark_variables("4.1")
        )
    assert (tmp_path / "killed").exists()
    assert len(set((tmp_path / "workers").read_text().split())) == 2
    assert contents(table) == expected
    assert "new-" not in kept_names(table)


@pytest.mark.slow
def test_yarn(recolumn, table, tmp_path):
    expected = changed_locally(recolumn, fill(table), "alter", RETYPE)
    variables = spark_variables("3.5")
    # The program travels as the manual says: in an archive.
    shipped = tmp_path / "shipped"
    shipped.mkdir()
    log = f"open({str(tmp_path / 'containers')!r}, 'a')"
    note = f"print(os.environ['CONTAINER_ID'], file={log}, flush=True); real()"
    program_that(shipped, note)
    archive = shutil.make_archive(str(shipped), "gztar", shipped)
    settings = {
        "spark.yarn.queue": "etl",
        "spark.yarn.jars": f"local:{spark_home('3.5')}/jars/*",
        "spark.yarn.stagingDir": str(tmp_path / "staging"),
        "spark.yarn.dist.archives": f"{archive}#shipped",
        "spark.executorEnv.RECOLUMN_PROGRAM": "./shipped/program",
        "spark.executor.instances": "2",
    }
    for side in ("spark.yarn.appMasterEnv", "spark.executorEnv"):
        settings |= {
            f"{side}.{name}": variables[name] for name in ("JAVA_HOME", "SPARK_LOCAL_IP", "PATH")
        }
    with closing(Yarn()) as yarn:
        variables["HADOOP_CONF_DIR"] = str(yarn.configuration)
        recolumn.alter(table, RETYPE, *options_for("yarn", settings), env=variables)
    assert contents(table) == expected
    assert (tmp_path / "containers").read_text().startswith("container_")
