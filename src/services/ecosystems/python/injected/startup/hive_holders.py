"""Tells which objects outlive a test: shared fixtures, and what the modules, classes and closures hold."""

from __future__ import annotations

import sys
from gc import get_referents
from time import perf_counter

from hive_uses import is_own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# Stands for a holder where there are several.
MANY = ""
# Reading all modules anew may take this many seconds, and this part of the run's time.
FREE_SECONDS = 0.2
SHARE_OF_TIME = 0.02
# As `id`, without a call of the audit hook.
identity = object.__hash__


def now(clock: Callable[[], float] = perf_counter) -> float:
    """The clock is an argument, where tools that freeze time do not replace it."""
    return clock()


started_at = now()
spent = 0.0
# The values of fixtures that serve several test files.
fixtures: list[object] = []
# By an object's identity, the file of the module that holds it.
holders: dict[int, str] = {}
# By the name of each module that was read, how many globals it had.
sizes: dict[str, int] = {}
module_count = 0
is_outdated = False


def names_of(module: object) -> dict[str, Any]:
    """Asking a lazy module for its names would load it."""
    return object.__getattribute__(module, "__dict__") if issubclass(type(module), type(sys)) else {}


def file_of_class(kind: type) -> str:
    name = type.__getattribute__(kind, "__dict__").get("__module__")
    return str(names_of(sys.modules.get(str(name))).get("__file__"))


def note_held(values: list[Any], holder: str) -> None:
    for each in values:
        key = identity(each)
        if key in holders:
            if holders[key] != holder:
                holders[key] = MANY
            continue
        holders[key] = holder
        if issubclass(type(each), type):
            if is_own(file_of_class(each)):
                note_held(list(vars(each).values()), file_of_class(each))
        elif type(each) is type(note_held) and each.__closure__:
            values += [held for held in get_referents(*each.__closure__) if not issubclass(type(held), type)]


def read_modules() -> None:
    """Reads those that are new or have grown."""
    for name, module in list(sys.modules.items()):
        names = names_of(module)
        if sizes.get(name) != len(names):
            sizes[name] = len(names)
            if is_own(str(names.get("__file__"))):
                note_held(list(names.values()), names["__file__"])


def note_change() -> None:
    """The modules may hold other objects now."""
    global is_outdated
    is_outdated = True


def share_fixture(value: object) -> None:
    fixtures.append(value)
    note_held([value], MANY)


def holder_of(value: object) -> str | None:
    global is_outdated, module_count, spent
    start = now()
    if is_outdated and spent < FREE_SECONDS + SHARE_OF_TIME * (start - started_at):
        holders.clear()
        sizes.clear()
        note_held([fixtures, *fixtures], MANY)
        read_modules()
        is_outdated, module_count, spent = False, len(sys.modules), spent + now() - start
    elif module_count != len(sys.modules):
        module_count = len(sys.modules)
        read_modules()
    return holders.get(identity(value))
