"""Notes which functions of the checkout are called, and for whom. checkouts/calls.ts reads what it writes.

From 3.12 on, Python can tell of the calls of chosen functions and leave all others alone.
"""

from __future__ import annotations

import atexit
import json
import os
import sys
from _thread import get_ident

from hive_keeping import always_keeps, settle, when_kept
from hive_uses import FOLDER, SERVES_ANY, SPAWNS, callers, is_by_import, is_own, listen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

MONITORING: Any = vars(sys)["monitoring"]
# Debuggers, coverage tools and profilers have the first three.
TOOL = 4
MAIN_THREAD = get_ident()
PROCESS_MODULE = os.path.join("multiprocessing", "process.py")


class Caller:
    """The named tests of a file. Without names it is the whole file, and without a file it is any test."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.tests: list[str] = []
        self.calls: set[str] = set()
        everyone.append(self)


everyone: list[Caller] = []
ANYONE = Caller("")
current = ANYONE
# The functions that have run for the current caller, and those of them that are no longer watched.
started: set[tuple[str, int, str]] = set()
resting: list[CodeType] = []
may_be_keeping = False


def watch(code: CodeType) -> None:
    MONITORING.set_local_events(TOOL, code, MONITORING.events.PY_START)


def wake() -> None:
    while resting:
        watch(resting.pop())


def serve(caller: Caller) -> None:
    """The calls from now on are made for `caller`."""
    global current
    if caller is not current:
        current = caller
        os.environ.pop(SERVES_ANY, None)
        settle()
        started.clear()
        wake()


def is_keeping(frame: Any) -> bool:
    """Whether a module is loading or a cache is being filled. Once not, the stack is left alone until one starts."""
    global may_be_keeping
    while may_be_keeping and frame and not (always_keeps(frame) and is_own(frame.f_code.co_filename)):
        frame = frame.f_back
    may_be_keeping = may_be_keeping and bool(frame)
    return may_be_keeping


def note_start(code: CodeType, _: int) -> None:
    global may_be_keeping
    if not is_own(code.co_filename):
        current.calls.add("*")
        return
    frame = sys._getframe(1)
    place = (code.co_filename, code.co_firstlineno, code.co_name)
    is_first = place not in started
    # A late import or a cache may keep the result of a function that has run before.
    if is_first and current is not ANYONE and always_keeps(frame):
        may_be_keeping = True
        wake()
    MONITORING.set_local_events(TOOL, code, 0)
    resting.append(code)
    started.add(place)
    if is_first or is_keeping(frame):
        called = f"{code.co_filename}#{code.co_qualname.split('.<locals>')[0].split('.')[-1]}"
        caller = current if get_ident() == MAIN_THREAD else ANYONE
        caller.calls.add(called)
        if called not in ANYONE.calls:
            when_kept(frame, caller.file, lambda: ANYONE.calls.add(called))


def note_code(_: str, arguments: tuple[Any, ...]) -> None:
    """Watches each function of the project, and the one by which multiprocessing starts a process."""
    path = getattr(arguments[0], "co_filename", "")
    found = [arguments[0]] if is_own(path) or path.endswith(PROCESS_MODULE) else []
    for code in found:
        found += [each for each in code.co_consts if type(each) is type(code)]
        if is_own(path) or code.co_qualname == "BaseProcess.start":
            watch(code)


def note_spawn(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "os.fork" or any(map(is_own, callers())):
        is_on_import = current is ANYONE and "PYTEST_CURRENT_TEST" not in os.environ
        # Many modules ask git or the like as they load. A program that runs the project's code says so itself.
        if is_on_import and event == "subprocess.Popen" and arguments[-1] is None:
            os.environ[SERVES_ANY] = "1"
        else:
            current.calls.add("*")


def note_open(_: str, arguments: tuple[Any, ...]) -> None:
    if str(arguments[0]).endswith(".py") and not is_by_import() and is_own([*callers(), ""][0]):
        current.calls.add(os.path.abspath(arguments[0]) + "#")


def write() -> None:
    settle()
    if os.path.isdir(FOLDER):
        with open(os.path.join(FOLDER, f"calls-{os.getpid()}"), "a", encoding="utf-8") as out:
            out.write("".join(json.dumps({**vars(each), "calls": list(each.calls)}) + "\n" for each in everyone))


# A test that starts a program counts as calling everything, so that program has nothing to add.
if "PYTEST_CURRENT_TEST" not in os.environ and MONITORING.get_tool(TOOL) is None:
    MONITORING.use_tool_id(TOOL, "hive")
    MONITORING.register_callback(TOOL, MONITORING.events.PY_START, note_start)
    listen(["exec", "function.__new__"], note_code)
    listen(["os.fork", *SPAWNS], note_spawn)
    listen(["open"], note_open)
    atexit.register(write)
