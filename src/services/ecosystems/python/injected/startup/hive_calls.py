"""Notes which functions of the checkout are called, and for whom. checkouts/calls.ts reads what it writes.

From 3.12 on, Python can tell of the calls of chosen functions and leave all others alone.
"""

from __future__ import annotations

import atexit
import json
import os
import sys
from _thread import _local, get_ident
from _weakref import ref
from itertools import count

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
# These start a process without an audit event.
PROCESS_MODULES = ("popen_spawn_posix.py", "popen_spawn_win32.py", "popen_forkserver.py")
# The runners keep these set while a test runs, so its programs inherit them.
TEST_VARIABLES = {"PYTEST_CURRENT_TEST", "HIVE_CURRENT_TEST"}
IS_STARTED_BY_TEST = not TEST_VARIABLES.isdisjoint(os.environ)
# The parent knows this process by its own id and the arguments. A script with a `#!` line has one argument more.
STARTED_AS = [f"{os.getppid()} {sys.orig_argv[first:]}" for first in (1, 2)]  # type: ignore[attr-defined, unused-ignore]


class Caller:
    """The named tests of a file. Without names it is the whole file, and without a file it is any test."""

    def __init__(self, file: str, whole_file: Caller | None = None) -> None:
        self.file = file
        self.whole_file = whole_file or self
        self.tests: list[str] = []
        self.calls: set[str] = set()
        # The callers whose results it has taken over, as by reading a file that they wrote.
        self.sources: set[Caller] = set()
        everyone.append(self)

    def all_calls(self) -> set[str]:
        found = [self]
        for each in found:
            found += each.sources.difference(found, [ANYONE])
        return set().union(*(each.calls for each in found))


class ThreadCalls(_local):
    """What one thread has called. It may hold the results for as long as it lives."""

    def __init__(self) -> None:
        self.calls: set[str] = set()
        calls_of_threads.append(ref(self.calls))


everyone: list[Caller] = []
calls_of_threads: list[ref[set[str]]] = []
this_thread = ThreadCalls()
spawn_numbers = count()
ANYONE = Caller("")
current = ANYONE
# The functions that have run for the current caller, and those of them that are no longer watched.
started: set[tuple[str, int, str]] = set()
resting: list[CodeType] = []
may_be_keeping = False
# The key of the latest fork, and in a forked process its own.
last_fork = ""
forked_as = ""


def append(records: list[dict[str, object]]) -> None:
    if os.path.isdir(FOLDER):
        with open(os.path.join(FOLDER, f"calls-{os.getpid()}"), "a", encoding="utf-8") as out:
            out.write("".join(json.dumps(record) + "\n" for record in records))


def note(*calls: str) -> None:
    current.calls.update(calls)
    # A forked process ends without running `atexit`.
    if forked_as:
        append([{"file": "", "tests": [], "calls": calls, "startedAs": [forked_as]}])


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
        for reference in list(calls_of_threads):
            calls = reference()
            if calls is None:
                calls_of_threads.remove(reference)
            elif caller is not ANYONE:
                caller.calls |= calls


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
        note("*")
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
        caller, called = current, f"{code.co_filename}#{code.co_qualname.split('.<locals>')[0]}"
        note(called)
        if get_ident() != MAIN_THREAD:
            this_thread.calls.add(called)
        if called not in ANYONE.calls:
            when_kept(
                frame, caller.file, lambda is_for_any: (ANYONE if is_for_any else caller.whole_file).calls.add(called)
            )


def note_code(_: str, arguments: tuple[Any, ...]) -> None:
    """Watches each function of the project, and those by which multiprocessing starts a process."""
    path = getattr(arguments[0], "co_filename", "")
    # Many modules ask git or the like as they load. A program that runs the project's code then says so itself.
    if is_own(path) and current is ANYONE and TEST_VARIABLES.isdisjoint(os.environ):
        os.environ[SERVES_ANY] = "1"
    found = [arguments[0]] if is_own(path) or path.endswith(PROCESS_MODULES) else []
    for code in found:
        found += [each for each in code.co_consts if type(each) is type(code)]
        if is_own(path) or code.co_qualname == "Popen.__init__":
            watch(code)


def note_fork(*_: object) -> None:
    global last_fork
    number = next(spawn_numbers)
    last_fork = f"{os.getpid()} fork {number}"
    note(f"!{number} {last_fork}")


def begin_fork() -> None:
    global forked_as
    forked_as = last_fork
    note()


def is_missing(program: Any, env: Any) -> bool:
    name = os.fsdecode(program)
    folders = os.get_exec_path(env)
    return os.sep not in name and all(os.path.isabs(each) and not os.path.exists(f"{each}/{name}") for each in folders)


def is_for_project(files: list[str]) -> bool:
    """In a test's program a library acts for the test too, as a linter does."""
    return IS_STARTED_BY_TEST or bool(forked_as) or any(map(is_own, files))


def note_spawn(event: str, arguments: tuple[Any, ...]) -> None:
    if not is_for_project(callers()):
        return
    if event != "subprocess.Popen" or os.name != "posix":
        note("*")
        return
    program, words, _, env = arguments
    tells_itself = SERVES_ANY in os.environ and (env is None or SERVES_ANY in env)
    if not tells_itself and not is_missing(program, env):
        note(f"!{next(spawn_numbers)} {os.getpid()} {[str(word) for word in words[1:]]}")


def note_open(_: str, arguments: tuple[Any, ...]) -> None:
    if str(arguments[0]).endswith(".py") and not is_by_import() and is_for_project(callers()[:1]):
        note(os.path.abspath(arguments[0]) + "#")


def write() -> None:
    settle()
    own = {"startedAs": STARTED_AS} if IS_STARTED_BY_TEST else {}
    if not forked_as:
        append([{"file": each.file, "tests": each.tests, "calls": [*each.all_calls()], **own} for each in everyone])


if MONITORING.get_tool(TOOL) is None:
    MONITORING.use_tool_id(TOOL, "hive")
    MONITORING.register_callback(TOOL, MONITORING.events.PY_START, note_start)
    listen(["exec", "function.__new__"], note_code)
    listen(["os.fork", "os.forkpty"], note_fork)
    listen(SPAWNS, note_spawn)
    listen(["open"], note_open)
    if os.name == "posix":
        os.register_at_fork(after_in_child=begin_fork)
    atexit.register(write)
