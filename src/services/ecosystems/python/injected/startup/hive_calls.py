"""Notes which functions of the checkout each test file calls. checkouts/uses.ts describes the lines and reads them.

Python 3.12 and later tell of a function's first call and then leave it alone, so this costs next to nothing.
"""

from __future__ import annotations

import atexit
import os
import sys
from _thread import get_ident

from hive_keeping import settle, shared, when_kept
from hive_uses import FOLDER, SERVES_ANY, SPAWNS, callers, is_own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

MONITORING: Any = vars(sys)["monitoring"]
# Debuggers, coverage tools and profilers have the first three.
TOOL = 4
MAIN_THREAD = get_ident()

calls: set[tuple[str, str]] = set()
test_file = ""
# The functions that have run since that file began.
started: set[tuple[str, int, str]] = set()
may_be_loading = False


def enter(file: str) -> None:
    """A runner's watcher names the test file that runs from now on, or "" for what may serve any test."""
    global test_file
    if file != test_file:
        test_file = file
        calls.add((file, file + "#"))
        os.environ.pop(SERVES_ANY, None)
        settle()
        shared.clear()
        started.clear()
        MONITORING.restart_events()


def is_loading() -> bool:
    """Whether a module of the project is running. Once none is, the stack is not searched until the next starts."""
    global may_be_loading
    frame: Any = may_be_loading and sys._getframe(2)
    while frame and not (frame.f_code.co_name == "<module>" and is_own(frame.f_code.co_filename)):
        frame = frame.f_back
    may_be_loading = bool(frame)
    return may_be_loading


def note_start(code: CodeType, _: int) -> Any:
    global may_be_loading
    if code.co_qualname == "BaseProcess.start":
        calls.add((test_file, "*"))
    elif is_own(code.co_filename):
        # A module that loads late may keep the result of a function that this test file has called before.
        if code.co_name == "<module>" and test_file:
            may_be_loading = True
            MONITORING.restart_events()
        place = (code.co_filename, code.co_firstlineno, code.co_name)
        if place in started and not is_loading():
            return MONITORING.DISABLE
        started.add(place)
        called = f"{code.co_filename}#{code.co_qualname.split('.<locals>')[0].split('.')[-1]}"
        user = test_file if get_ident() == MAIN_THREAD else ""
        calls.add((user, called))
        if ("", called) not in calls:
            when_kept(sys._getframe(1), user, lambda: calls.add(("", called)))
    return MONITORING.DISABLE


def note_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "os.fork" or (event in SPAWNS and any(map(is_own, callers()))):
        is_on_import = not test_file and "PYTEST_CURRENT_TEST" not in os.environ
        # Many modules ask git or the like as they load. A program that runs the project's code says so itself.
        if is_on_import and event == "subprocess.Popen" and arguments[-1] is None:
            os.environ[SERVES_ANY] = "1"
        else:
            calls.add((test_file, "*"))
    elif event == "open" and str(arguments[0]).endswith(".py") and is_own([*callers(), ""][0]):
        if not sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
            calls.add((test_file, os.path.abspath(arguments[0]) + "#"))


def write() -> None:
    settle()
    if calls and os.path.isdir(FOLDER):
        with open(os.path.join(FOLDER, f"calls-{os.getpid()}"), "a", encoding="utf-8", errors="replace") as out:
            out.write("".join(f"{user}\t{called}\n" for user, called in list(calls)))


# A test that starts a program counts as calling everything, so that program has nothing to add.
if "PYTEST_CURRENT_TEST" not in os.environ and MONITORING.get_tool(TOOL) is None:
    MONITORING.use_tool_id(TOOL, "hive")
    MONITORING.register_callback(TOOL, MONITORING.events.PY_START, note_start)
    MONITORING.set_events(TOOL, MONITORING.events.PY_START)
    sys.addaudithook(note_event)
    atexit.register(write)
