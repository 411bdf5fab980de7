"""Shares the calls out among the tests, as a runner's watcher names them.

Telling two tests apart takes time, so quick ones are noted together. What a test leaves for later ones, in an object or
in a file, makes its calls theirs too.
"""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager
from gc import get_referents
from operator import is_
from types import CodeType, FunctionType, ModuleType
from typing import Any, Callable, Iterator

import hive_calls
from hive_calls import ANYONE, Caller, serve
from hive_holders import file_of_class, fixtures, identity, names_of, note_change, now, share_fixture, started_at
from hive_uses import is_own, listen

# Telling tests apart may take this many seconds, and this part of the run's time.
FREE_SECONDS = 0.1
SHARE_OF_TIME = 0.03
# To note one call, and to store and read it later.
SECONDS_PER_CALL = 0.00005
# How many references are followed from a test file's globals.
DEPTH = 5

spent = 0.0
whole_file = ANYONE
group: Caller | None = None
# The test file's globals and the values of its fixtures, and what all those held when the group began.
roots: list[object] = []
held: list[object] = []
# By a file's path, the callers whose writing it still holds.
writers: dict[str, set[Caller]] = {}


def may_change(value: Any) -> bool:
    kind = type(value)
    if issubclass(kind, type):
        return is_own(file_of_class(value))
    if issubclass(kind, ModuleType):
        return is_own(str(names_of(value).get("__file__")))
    return kind not in (str, int, bytes, type(None), FunctionType, CodeType)


def holdings() -> list[object]:
    found: list[object] = []
    level = [*roots, *fixtures]
    seen = {identity(sys.modules), identity(__builtins__)}
    for _ in range(DEPTH):
        fresh = {identity(each): each for each in level if identity(each) not in seen}
        seen.update(fresh)
        level = get_referents(*filter(may_change, fresh.values()))
        found += level
    return found


def end_group() -> None:
    global group, held, spent
    start = now()
    before, held = held, holdings()
    if group and not (len(before) == len(held) and all(map(is_, before, held))):
        whole_file.sources.add(group)
    spent += now() - start + (len(group.calls) * SECONDS_PER_CALL if group else 0)
    group = None


def begin_file(file: str, module: object = None) -> None:
    """With "", what runs from now on may serve any test."""
    global whole_file, held
    if file != whole_file.file:
        if group:
            end_group()
        whole_file = Caller(file) if file else ANYONE
        roots[:], held = [module], []
        note_change()
    serve(whole_file)


def begin_test(file: str, module: object, name: str) -> None:
    global group
    if file != whole_file.file:
        begin_file(file, module)
    if spent < FREE_SECONDS + SHARE_OF_TIME * (now() - started_at):
        end_group()
        group = Caller(file, whole_file)
    if group:
        group.tests.append(name)
    serve(group or whole_file)


@contextmanager
def shared_setup(is_for_any_file: bool) -> Iterator[Callable[[object], None]]:
    """Around a fixture that serves several tests. Gives a function that is to be told its value."""
    before = hive_calls.current
    serve(ANYONE if is_for_any_file else whole_file)
    yield share_fixture if is_for_any_file else roots.append
    serve(before)


def note_file(event: str, arguments: tuple[Any, ...]) -> None:
    if not isinstance(arguments[0], (str, os.PathLike)):
        return
    path, caller = str(arguments[0]), hive_calls.current
    if path in (":memory:", os.devnull) or "__pycache__" in path:
        return
    # A database is both read and written.
    flags = arguments[2] if event == "open" else os.O_RDWR
    if flags & os.O_TRUNC:
        writers.pop(path, None)
    if path in writers and not flags & os.O_WRONLY:
        caller.sources |= writers[path]
    if flags & (os.O_WRONLY | os.O_RDWR):
        writers.setdefault(path, set()).add(caller)


listen(["open", "sqlite3.connect"], note_file)
