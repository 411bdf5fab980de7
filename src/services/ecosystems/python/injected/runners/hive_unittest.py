"""Makes unittest write the lines which reports/records.ts reads."""

from __future__ import annotations

import builtins
import json
import os
import sys
import unittest
import uuid
from typing import Any

HOME = os.path.abspath(os.path.join(__file__, "../../../.."))
RECORDS = os.path.join(HOME, "records", "unittest", uuid.uuid4().hex)

with open(os.path.join(HOME, "settings.json"), encoding="utf-8") as source:
    SETTINGS = json.load(source)


def write(**record: object) -> None:
    with open(RECORDS, "a", encoding="utf-8") as out:
        out.write(json.dumps(record) + "\n")


def file_of(module: str) -> str:
    """Also finds a module that could not be imported."""
    files = (os.path.join(folder, *module.split(".")) + ".py" for folder in sys.path)
    loaded = getattr(sys.modules.get(module), "__file__", None)
    return os.path.abspath(loaded or next(filter(os.path.exists, files), module))


def name_of(test: Any) -> str:
    return f"{type(test).__qualname__}::{test._testMethodName}"


def name_to_tracer(test: str) -> None:
    """Does for the tracers what pytest does with its variable. The programs that a test starts inherit it."""
    if TESTS or "HIVE_PYTHON_LINES" in os.environ:
        os.environ["HIVE_CURRENT_TEST"] = test
        getattr(builtins, "__hive_ran__", {}).clear()


def record(test: Any, status: str, message: str = "") -> None:
    module = type(test).__module__
    if module == "unittest.loader":
        # The loader puts a test of its own in the place of a module that fails or is skipped on import.
        file = file_of(test._testMethodName)
        if status == "failed":
            write(kind="broken", file=file, message=message)
        else:
            write(kind="test", file=file, titles=[], status=status)
    elif module == "doctest":
        file = test._dt_test.filename or ""
        write(kind="test", file=file, titles=[test.id()], status=status, message=message, inline=True)
    else:
        titles = [type(test).__qualname__, test._testMethodName]
        write(kind="test", file=file_of(module), titles=titles, status=status, message=message)


class Recording(unittest.TextTestResult):
    def startTestRun(self) -> None:
        super().startTestRun()
        self.failfast = SETTINGS["stopAtFailure"]
        self.marks = [0] * 5
        write(kind="begin", file="")

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        module = type(test).__module__
        name_to_tracer(f"{file_of(module)}::{name_of(test)} (call)")
        if TESTS:
            TESTS.begin_test(file_of(module), sys.modules.get(module), name_of(test))

    def stopTest(self, test: Any) -> None:
        super().stopTest(test)
        name_to_tracer("")
        lists: list[Any] = [self.errors, self.failures, self.skipped, self.expectedFailures, self.unexpectedSuccesses]
        new = [entries[mark:] for entries, mark in zip(lists, self.marks)]
        errors, failures, skipped, expected, unexpected = new
        self.marks = [len(entries) for entries in lists]
        messages = [text for case, text in errors + failures if isinstance(case, unittest.TestCase)]
        if messages or unexpected:
            record(test, "failed", "\n".join(messages))
        else:
            record(test, "skipped" if expected or any(case is test for case, _ in skipped) else "passed")

    def stopTestRun(self) -> None:
        super().stopTestRun()
        for case, text in self.errors:
            # An error in setUpClass or setUpModule belongs to no test.
            if not isinstance(case, unittest.TestCase):
                write(kind="broken", file="", message=f"{case}\n{text}")
        write(kind="end")


def is_wanted(test: Any) -> bool:
    if isinstance(test, SUITE):
        test._tests[:] = [each for each in test if is_wanted(each)]
        return True
    if type(test).__module__ in ("unittest.loader", "doctest"):
        return True
    is_named = "onlyTests" not in SETTINGS or any(each["name"] == name_of(test) for each in SETTINGS["onlyTests"])
    file = file_of(type(test).__module__)
    return is_named and file in SETTINGS["onlyFiles"] and (file, name_of(test)) not in IDLE


def handle_module_fixture(suite: Any, test: Any, result: Any) -> None:
    """A suite calls this before each test and its fixtures."""
    module = type(test).__module__
    previous = getattr(result, "_previousTestClass", None)
    if module != getattr(previous, "__module__", None):
        TESTS.begin_file("")
    original_handler(suite, test, result)
    if type(test) is not previous:
        TESTS.begin_file(file_of(module), sys.modules.get(module))


def run(runner: Any, suite: Any) -> Any:
    """Only the first run is read, since a test may run unittest itself."""
    RUNNER.run = original
    # Another runner has started in this process, so this run is one of its tests.
    if "HIVE_UNITTEST_WATCHER" not in os.environ:
        return original(runner, suite)
    for name, text in SETTINGS["added"].items():
        rest = os.environ.pop(name, "").replace(text, "", 1)
        if rest:
            os.environ[name] = rest
    runner._makeResult = lambda: Recording(runner.stream, runner.descriptions, runner.verbosity)
    for fact in ["selects-files", "shares-process"]:
        open(os.path.join(HOME, "records", fact), "w").close()
    if "onlyFiles" in SETTINGS:
        is_wanted(suite)
    if TESTS:
        SUITE._handleModuleFixture = handle_module_fixture
    result = original(runner, suite)
    if TESTS:
        TESTS.begin_file("")
    if SETTINGS["continueAfterFailures"]:
        # Django counts these for its exit code.
        result.errors, result.failures, result.unexpectedSuccesses = [], [], []
    return result


TESTS: Any = "hive_calls" in sys.modules and __import__("hive_tests")
IDLE = {(test["file"], test["name"]) for test in SETTINGS.get("idleTests", [])}
SUITE: Any = unittest.TestSuite
original_handler = SUITE._handleModuleFixture
RUNNER: Any = unittest.TextTestRunner
original = RUNNER.run
RUNNER.run = run
