"""Running a command on its own thread, so that the caller's can show progress and hear Ctrl-C."""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any, TypeVar

from recolumn._errors import error_of, own_error
from recolumn._options import values_of
from recolumn._progress import Bar, Progress, in_notebook
from recolumn._results import Report

ReportT = TypeVar("ReportT", bound=Report)

GLANCE_SECONDS = 0.1
# What the library's credentials and settings were read under. Empty after a failure, which the
# user may have cured by signing in.
known_environment: dict[str, str] = {}


def ask(plan: str) -> bool:
    if not in_notebook() and not (sys.stdin and sys.stdin.isatty()):
        message = "there is no terminal to ask for approval"
        raise own_error("usage", message, "pass yes=True to go ahead, or dry_run=True to try it")
    print(plan, end="", flush=True)
    return input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")


class Call:
    def __init__(self, name: str, keywords: Mapping[str, object], spark_socket: int) -> None:
        from recolumn import _core

        if known_environment != os.environ:
            _core.forget_settings()
            known_environment.clear()
            known_environment.update(os.environ)
        self._meter = _core.Meter()
        self._outcome: Future[tuple[int, str, str]] = Future()
        # Plans that wait for an answer, and None at the end.
        self._news: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
        python = os.environ.get("RECOLUMN_PYTHON") or sys.executable
        arguments = (name, values_of(keywords), self._meter, python, spark_socket, self._approve)
        self._run = lambda: _core.call(*arguments)

    def finish(self, show: Callable[[Progress], object] | None) -> tuple[int, str, str]:
        threading.Thread(target=self._work, name="recolumn", daemon=True).start()
        try:
            while not self._outcome.done():
                self._attend(show)
        except BaseException:
            self._meter.cancel()
            self._answers.put(False)
            # A second Ctrl-C ends this wait, and leaves the call to stop by itself.
            _, output, data = self._outcome.result()
            if json.loads(data).get("error", {}).get("kind") != "cancelled":
                # It was too late to stop, so the table may have changed.
                print(output, file=sys.stderr)
            raise
        return self._outcome.result()

    def _work(self) -> None:
        try:
            self._outcome.set_result(self._run())
        except Exception as error:
            self._outcome.set_exception(error)
        self._news.put(None)

    def _approve(self, plan: str) -> bool:
        self._news.put(plan)
        return self._answers.get()

    def _attend(self, show: Callable[[Progress], object] | None) -> None:
        try:
            plan = self._news.get(timeout=GLANCE_SECONDS)
        except queue.Empty:
            if show and (now := self._meter.now()):
                show(Progress(*now))
            return
        if plan is not None:
            if isinstance(show, Bar):
                show.clear()
            self._answers.put(ask(plan))


def call(
    name: str, kind: type[ReportT], options: Mapping[str, Any], **positional: object
) -> ReportT:
    keywords = {**options, **positional}
    show = keywords.pop("progress", in_notebook() or bool(sys.stderr and sys.stderr.isatty()))
    with ExitStack() as stack:
        if show is True:
            show = Bar()
            stack.callback(show.clear)
        spark_socket = -1
        if not isinstance(keywords.get("spark"), str | None):
            from recolumn._spark import serving

            spark_socket = stack.enter_context(serving(keywords.pop("spark")))
        status, output, data = Call(name, keywords, spark_socket).finish(show or None)
    report = kind(json.loads(data), output)
    if "error" in report.data:
        known_environment.clear()
        raise error_of(report)
    if status == 2:
        raise own_error("storage", "some tables could not be checked", "see above", report)
    return report
