"""Answers the library's requests, one at a time.

A request is JSON, whose `do` names a handler, and then as many messages as its `jobs` says. The
reply is JSON, and then as many as its `answers` says. Before it, {"done": SHARE} may come many
times, and the library may send {"do": "cancel"}.
"""

import json
import select
import socket
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any

from . import executor
from .executor import receive, send
from .failure import RequestError, failure_of
from .jdbc import Jdbc

Request = dict[str, Any]
GLANCE_SECONDS = 0.2


class Server:
    def __init__(self, connection: socket.socket, start: Callable[[Request], Any]) -> None:
        self._connection = connection
        self._start_session = start
        self._spark: Any = None
        self._program = ""
        self._jdbc: Jdbc | None = None

    def serve(self) -> None:
        """Until the library closes its end."""
        with self._connection, suppress(EOFError, ConnectionError):
            try:
                while True:
                    request = json.loads(receive(self._connection))
                    jobs = [receive(self._connection) for _ in range(request["jobs"])]
                    # One that crossed the reply to what it was to cancel.
                    if request["do"] != "cancel":
                        self._answer(request, jobs)
            finally:
                if self._jdbc:
                    self._jdbc.close()

    def _answer(self, request: Request, jobs: list[bytes]) -> None:
        try:
            reply = self._handle(request, jobs)
        except Exception as error:
            reply = failure_of(error).reply
        answers = reply.pop("answers", [])
        send(self._connection, json.dumps(reply | {"answers": len(answers)}).encode())
        for answer in answers:
            send(self._connection, answer)

    def _handle(self, request: Request, jobs: list[bytes]) -> Request:
        if request["do"] == "start":
            self._spark, self._program = self._start_session(request), request["program"]
            from pyspark import cloudpickle

            cloudpickle.register_pickle_by_value(executor)
            return {}
        context = self._spark.sparkContext
        if request["do"] == "count":
            return {"slots": context.defaultParallelism}
        if request["do"] == "run":
            tasks = context.parallelize(jobs, len(jobs))
            work = tasks.mapPartitions(partial(executor.answer_jobs, self._program))
            return {"answers": self._watch([work.collect], len(jobs))[0]}
        if request["do"] == "connect":
            self._jdbc = Jdbc(self._spark, self._program, request)
            return {}
        assert self._jdbc
        if request["do"] == "read":
            work = self._jdbc.reading(request, jobs)
            return {"answers": self._watch([work.collect], work.getNumPartitions())[0]}
        if request["do"] == "write":
            self._watch(self._jdbc.writings(request, jobs), len(jobs))
            return {}
        if request["do"] == "query":
            return self._watch([partial(self._jdbc.query, request)], 1)[0]  # type: ignore[no-any-return]
        return self._jdbc.key(request) if request["do"] == "key" else self._jdbc.execute(request)

    def _watch(self, actions: list[Callable[[], Any]], tasks: int) -> list[Any]:
        """Runs them at once. A job group belongs to a thread, so the caller's own is left alone."""
        context, group = self._spark.sparkContext, f"recolumn-{uuid.uuid4().hex}"

        def act(action: Callable[[], Any]) -> Any:
            context.setJobGroup(group, "recolumn")
            return action()

        is_cancelled = False
        with ThreadPoolExecutor(len(actions)) as threads:
            running = [threads.submit(act, action) for action in actions]
            while wait(running, GLANCE_SECONDS).not_done:
                is_cancelled |= bool(select.select([self._connection], [], [], 0)[0])
                if is_cancelled:
                    context.cancelJobGroup(group)
                    if self._jdbc:
                        self._jdbc.cancel()
                    continue
                share = min(self._count_finished(group) / max(tasks, 1), 1)
                with suppress(ConnectionError):
                    send(self._connection, json.dumps({"done": float(share)}).encode())
        if is_cancelled:
            raise RequestError("cancelled", "stopped on request")
        return [each.result() for each in running]

    def _count_finished(self, group: str) -> int:
        tracker = self._spark.sparkContext.statusTracker()
        jobs = filter(None, map(tracker.getJobInfo, tracker.getJobIdsForGroup(group)))
        stages = (tracker.getStageInfo(stage) for job in jobs for stage in job.stageIds)
        return sum(stage.numCompletedTasks for stage in stages if stage)
