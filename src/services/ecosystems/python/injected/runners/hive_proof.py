"""A pytest plugin that writes the lines which reports/records.ts reads."""

from __future__ import annotations

import builtins
import json
import os
import sys
import uuid
from typing import Any

import pytest

HOME = os.path.abspath(os.path.join(__file__, "../../../.."))
RECORDS = os.path.join(HOME, "records", "pytest")
FALLBACK_OPTION = "--junitxml=" + os.path.join(RECORDS, "fallback.xml")

with open(os.path.join(HOME, "settings.json"), encoding="utf-8") as source:
    SETTINGS = json.load(source)

TESTS: Any = "hive_calls" in sys.modules and __import__("hive_tests")
HOLDERS: Any = sys.modules.get("hive_holders")


def is_wanted(collector: Any) -> bool:
    path = str(getattr(collector, "path", None) or collector.fspath)
    return path in SETTINGS["onlyFiles"] or path.endswith("__init__.py")


def value_of(fixturedef: Any) -> object:
    return (getattr(fixturedef, "cached_result", None) or [None])[0]


class Recorder:
    def __init__(self, config: Any) -> None:
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.running: dict[str, dict[str, object]] = {}
        self.inline: set[str] = set()
        self.failures = 0

    def write(self, **record: object) -> None:
        self.out.write(json.dumps(record) + "\n")
        self.out.flush()

    def locate(self, nodeid: str) -> tuple[str, list[str]]:
        head, bracket, parameters = nodeid.partition("[")
        file, *titles = head.split("::")
        if titles:
            titles[-1] += bracket + parameters
        return os.path.join(self.root, file), titles

    def identify(self, item: Any) -> tuple[str, str]:
        file, titles = self.locate(item.nodeid)
        return file, "::".join(titles)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        self.out = open(os.path.join(RECORDS, uuid.uuid4().hex), "a", encoding="utf-8")
        self.write(kind="begin", file="")

    def pytest_itemcollected(self, item: Any) -> None:
        # Doctests and the items of lint plugins stand for source files.
        if not isinstance(item, pytest.Function):
            self.inline.add(item.nodeid)

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        for fact in ["selects-files", "shares-process"]:
            open(os.path.join(HOME, "records", fact), "w").close()
        if "onlyTests" in SETTINGS:
            names = {test["name"] for test in SETTINGS["onlyTests"]}
            items[:] = [item for item in items if self.identify(item)[1] in names]
        if "onlyFiles" in SETTINGS:
            idle = {(test["file"], test["name"]) for test in SETTINGS.get("idleTests", [])}
            items[:] = [item for item in items if self.identify(item)[0] in SETTINGS["onlyFiles"]]
            items[:] = [item for item in items if self.identify(item) not in idle]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self) -> Any:
        """Leaves the other test files unloaded, which is most of what a short run costs."""
        collectors = (yield).get_result()
        if "onlyFiles" in SETTINGS:
            collectors[:] = [each for each in collectors if is_wanted(each)]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Any:
        if TESTS:
            file, name = self.identify(item)
            TESTS.begin_test(file, item.module if isinstance(item, pytest.Function) else None, name)
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> Any:
        yield
        if TESTS:
            TESTS.begin_file("")

    def pytest_collectreport(self, report: Any) -> None:
        file, titles = self.locate(report.nodeid)
        if report.failed:
            self.failures += 1
            self.write(kind="broken", file=file, message=report.longreprtext)
        elif report.skipped:
            self.write(kind="test", file=file, titles=titles, status="skipped")

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self.running.setdefault(report.nodeid, {"status": "skipped"})
        if report.outcome == "rerun":
            test["flaky"] = True
        elif report.failed:
            test.update(status="failed", message=report.longreprtext)
        elif report.when == "call" and test["status"] != "failed":
            test["status"] = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"
        # xdist reports a crashed worker with "???".
        if report.when in ("teardown", "???") and report.outcome != "rerun":
            file, titles = self.locate(report.nodeid)
            self.failures += test["status"] == "failed"
            inline = report.nodeid in self.inline
            self.write(kind="test", file=file, titles=titles, inline=inline, **self.running.pop(report.nodeid))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.write(kind="broken", file="", message="pytest was stopped: " + excinfo.exconly())

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: Any) -> None:
        self.write(kind="end")
        self.out.close()
        if SETTINGS["continueAfterFailures"] and self.failures and session.exitstatus == 1:
            session.exitstatus = 0


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> None:
    if FALLBACK_OPTION not in args:
        return
    args.remove(FALLBACK_OPTION)
    # A runner that a test starts as a fixture must not be read.
    for name, text in SETTINGS["added"].items():
        rest = os.environ.pop(name, "").replace(text, "", 1)
        if rest:
            os.environ[name] = rest
    args[:0] = ["--continue-on-collection-errors"]
    early_config.hive_proof = True
    # Shows that pytest started, even if a conftest.py then fails.
    with open(os.path.join(RECORDS, uuid.uuid4().hex), "w", encoding="utf-8") as out:
        out.write(json.dumps({"kind": "end"}))


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: Any) -> None:
    if getattr(config, "hive_proof", False) and not hasattr(config, "workerinput"):
        config.option.maxfail = int(SETTINGS["stopAtFailure"])
        config.pluginmanager.register(Recorder(config))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_logreport() -> None:
    """Makes hive_lines tell of each statement again, so that Hive learns of every test file that runs it."""
    getattr(builtins, "__hive_ran__", {}).clear()


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Any:
    """What a fixture does for more than one test counts for its file, or for any if it outlives the file."""
    is_for_any_file = fixturedef.scope in ("session", "package")
    if TESTS and fixturedef.scope != "function":
        with TESTS.shared_setup(is_for_any_file) as hold:
            yield
            hold(value_of(fixturedef))
        if is_for_any_file:
            fixturedef.addfinalizer(lambda: TESTS.begin_file(""))
        return
    yield
    if HOLDERS and is_for_any_file:
        HOLDERS.share_fixture(value_of(fixturedef))
