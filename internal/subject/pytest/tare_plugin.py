"""tare's plugin for pytest. It runs a benchmark as often as tare asks, in place of pytest-benchmark's
calibration and rounds. protocol.go in tare's package harness has the messages."""

from __future__ import annotations

import functools
import json
import os
import socket
import time
from collections.abc import Callable, Generator
from typing import Any, TextIO

import pytest

# pytest would warn of a plugin that it finds imported already, and a project may take warnings for errors.
pytest.register_assert_rewrite("pytest_benchmark")

from pytest_benchmark import fixture, utils  # noqa: E402

Message = dict[str, Any]

LIST = os.environ.get("TARE_WORKER_LIST")
WORKER = os.environ.get("TARE_WORKER")

# Seconds of warm-up, which is at least one call. The longer is for a benchmark that asks for it.
WARM_UP, ASKED_WARM_UP = 0.005, 0.1

# A plugin that keeps tests off the network replaces these later.
Socket, connect = socket.socket, socket.socket.connect

# The private methods that the plugin uses.
NEEDED = ("_raw", "_raw_pedantic", "_make_runner", "_make_stats")


@functools.cache
def connection() -> TextIO:
    port, token = str(WORKER).split()
    link = Socket()
    link.settimeout(None)
    connect(link, ("127.0.0.1", int(port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    stream = link.makefile("rw", encoding="utf-8")
    print(json.dumps({"token": token, "pid": os.getpid()}), file=stream)
    return stream


def tell(message: Message) -> None:
    if LIST:
        with open(LIST, "a", encoding="utf-8") as file:
            print(json.dumps(message), file=file)
    else:
        print(json.dumps(message), file=connection(), flush=True)


def ask(message: Message) -> list[str]:
    """Returns the words of the order that follows a message."""
    tell(message)
    order = ["leave"] if LIST else connection().readline().split()
    if not order:
        pytest.exit("tare has hung up", returncode=0)
    return order


def name_of(node_id: str) -> str:
    return node_id.partition("::")[2]


class Timer:
    """Stands in for the fixture's timer, which is read at the start and at the end of each timed stretch."""

    def __init__(self, benchmark: Any) -> None:
        self.clock: Callable[[], float] = benchmark._timer
        self.running = False
        self.wall = self.cpu = 0.0
        self.stretches: list[tuple[float, float]] = []
        benchmark._timer = self
        # With any results, the session would spend a second on describing the machine.
        benchmark._add_stats = lambda _: None

    def __call__(self) -> float:
        self.running = not self.running
        if self.running:
            self.cpu = time.process_time()
            self.wall = self.clock()
            return self.wall
        now = self.clock()
        wall = now - self.wall
        self.stretches.append((wall, time.process_time() - self.cpu))
        return now

    def reading(self, iterations: int, stretches: int, began: float) -> Message:
        """Describes a run that consisted of the latest stretches."""
        walls, cpus = zip(*self.stretches[-stretches:])
        own_clock = self.clock is not time.perf_counter
        return {
            "iterations": iterations,
            "wall": 1e9 * sum(walls),
            "cpu": 1e9 * sum(map(min, walls, cpus)),
            "elapsed": 1e9 * (time.perf_counter() - began),
            "own_clock": own_clock,
        }


def serve(benchmark: Any, function: Callable[..., object], /, *args: object, **kwargs: object) -> object:
    """Stands in for the method behind benchmark(function)."""
    order = ask({"at": name_of(benchmark.fullname)})
    timer = Timer(benchmark)
    runner = benchmark._make_runner(function, args, kwargs)
    began = time.perf_counter()
    each, result = runner(None)
    while order[0] != "leave":
        if order[0] == "warm":
            length = ASKED_WARM_UP if benchmark._warmup else WARM_UP
            while time.perf_counter() - began < length:
                runner(range(1))
            order = ask({"warm": True})
            continue
        iterations = int(order[1])
        began = time.perf_counter()
        each = runner(range(iterations)) / iterations
        order = ask(timer.reading(iterations, 1, began))
    # The test may look at these.
    benchmark._timer = timer.clock
    benchmark._make_stats(1).update(each)
    return result


def serve_pedantic(pedantic: Callable[..., object], benchmark: Any, target: object, **options: Any) -> object:
    """Stands in for the method behind benchmark.pedantic. Its author has fixed the calls, so they are made just once."""
    rounds = options["rounds"]
    iterations = rounds * options["iterations"]
    order = ask({"at": name_of(benchmark.fullname), "fixed": iterations})
    if order[0] == "warm":
        order = ask({"warm": True})
    timer = Timer(benchmark)
    began = time.perf_counter()
    result = pedantic(benchmark, target, **options)
    if order[0] == "run":
        ask(timer.reading(iterations, rounds, began))
    return result


def install() -> None:
    target: Any = fixture.BenchmarkFixture
    if not all(hasattr(target, name) for name in NEEDED):
        if LIST:
            tell({"unfit": "tare's plugin does not fit this version of pytest-benchmark"})
            pytest.exit("the plugin does not fit", returncode=0)
        return
    original = target._raw_pedantic
    target._raw = serve
    target._raw_pedantic = lambda *args, **options: serve_pedantic(original, *args, **options)
    # Asking git takes time at each start, and looks at every file, as if the benchmarks used them all.
    setattr(utils, "get_commit_info", lambda *_: {"id": "", "dirty": False, "project": ""})  # noqa: B010


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Generator[None, None, None]:
    """Turns off pytest-cov, whose tracing would be most of what is measured."""
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Generator[None, None, None]:
    """Undoes the project's choice of tests, and turns off pytest-xdist, beside which nothing is measured."""
    config.args = config.args[-1:]
    config.option.deselect = None
    if hasattr(config.option, "numprocesses"):
        config.option.numprocesses = 0
    yield


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[Any]) -> None:
    names = json.loads(os.environ.get("TARE_WORKER_NAMES", "null"))
    items[:] = [
        item
        for item in items
        if "benchmark" in getattr(item, "fixturenames", ()) and (names is None or name_of(item.nodeid) in names)
    ]


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if not LIST and not WORKER:
        return
    if report.failed:
        tell({"at": name_of(report.nodeid), "failed": report.longreprtext or "it failed"})
    elif report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "it is expected to fail"
        tell({"at": name_of(report.nodeid), "skipped": reason})


@pytest.hookimpl(tryfirst=True)
def pytest_keyboard_interrupt(excinfo: Any) -> None:
    """Every round ends by pytest.exit. Parsing the sources of that call's whole stack would take as long as a start."""
    # pytest hides the last frame, which is its own, and needs one to show.
    excinfo.traceback = excinfo.traceback[-2:]


def pytest_sessionfinish(session: pytest.Session) -> None:
    """A file may have no benchmark after all, which is no failure."""
    if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK


if LIST or WORKER:
    install()
