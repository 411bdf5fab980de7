"""Tells whether a call's result may be kept. A later test may then get that result, and call nothing."""

from __future__ import annotations

import atexit
from itertools import islice
from opcode import opmap

from hive_holders import holder_of, identity, note_change
from hive_uses import is_own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable

    # Is told whether any test may get the result, or only those of the running test's file.
    Tell = Callable[[bool], object]

ADDERS = {"setdefault", "append", "add", "update"}
MOST_ITEMS = 200
# These call a test. The runner's many frames around them keep no result.
TEST_CALLERS = {"pytest_pyfunc_call", "_callTestMethod"}

# By its identity: the code, which keeps that number taken, and what `read_code` says of it.
known: dict[int, tuple[CodeType, bool, bool, bool]] = {}
# By its identity: a global collection that a call may add to, its state before, and whom to tell if it has.
waiting: dict[int, tuple[object, list[object], list[Tell]]] = {}


def read_code(code: CodeType, names: dict[str, Any]) -> tuple[bool, bool, bool]:
    """Whether it always keeps results, whether it adds to a collection, and whether it sets an attribute."""
    name = getattr(code, "co_qualname", code.co_name)
    if name == "<module>":
        return names.get("__name__") != "__main__" and is_own(code.co_filename), False, False
    is_cache = "cache" in name or "memo" in name
    if not is_own(code.co_filename):
        return is_cache, False, False
    first, *rest = name.split(".")
    function = names.get(first)
    for part in rest:
        function = vars(function).get(part) if issubclass(type(function), type) else None
    steps = code.co_code[::2]
    adds = opmap["STORE_SUBSCR"] in steps or not ADDERS.isdisjoint(code.co_names)
    sets = opmap["STORE_ATTR"] in steps or opmap["STORE_DEREF"] in steps or "setattr" in code.co_names
    stores = adds or sets or any(each.startswith("set") for each in code.co_names)
    is_wrapped = type(function).__name__ == "_lru_cache_wrapper"
    return is_wrapped or opmap["STORE_GLOBAL"] in steps or (is_cache and stores), adds, sets


def facts_of(frame: Any) -> tuple[CodeType, bool, bool, bool]:
    code = frame.f_code
    facts = known.get(identity(code))
    if not facts:
        facts = known[identity(code)] = (code, *read_code(code, frame.f_globals))
        if facts[1] and code.co_name != "<module>":
            note_change()
    return facts


def always_keeps(frame: Any) -> bool:
    return facts_of(frame)[1]


def is_collection(value: object) -> bool:
    return issubclass(type(value), (dict, list, set))


def state_of(collection: Any) -> list[object]:
    """Goes through the plain types, so that none of the project's own methods runs."""
    kind: Any = next(each for each in (dict, list, set) if issubclass(type(collection), each))
    items = list(islice(dict.values(collection) if kind is dict else kind.__iter__(collection), MOST_ITEMS))
    return [
        kind.__len__(collection),
        *((identity(each), type(each) in (dict, list, set) and len(each)) for each in items),
    ]


def when_kept(frame: Any, test_file: str, tell: Tell) -> None:
    """Calls `tell` if this call or one that led to it may keep its result: at once, or when a global has changed."""
    receivers: list[object] = []
    collections: list[object] = []
    while frame:
        code, keeps, adds, sets = facts_of(frame)
        # What a test file keeps, it keeps for itself.
        if (keeps or adds or sets) and (code.co_filename != test_file or code.co_name == "<module>"):
            if keeps:
                tell(True)
                return
            local = frame.f_locals
            receivers += map(local.get, code.co_varnames[: min(code.co_argcount, 1)])
            if adds:
                receivers += filter(is_collection, map(local.get, code.co_freevars))
                collections += filter(is_collection, map(frame.f_globals.get, code.co_names))
        frame = code.co_name not in TEST_CALLERS and frame.f_back
    changeable = [each for each in receivers if not issubclass(type(each), (str, int, tuple, type(None)))]
    holders = set(map(holder_of, changeable))
    if holders - {None, test_file}:
        tell(True)
        return
    if test_file in holders:
        tell(False)
    for each in collections:
        if identity(each) not in waiting:
            waiting[identity(each)] = (each, state_of(each), [])
        waiting[identity(each)][2].append(tell)


def settle() -> None:
    """To be called between tests. A global that is still as it was has kept nothing."""
    while waiting:
        _, (collection, state, tells) = waiting.popitem()
        for tell in tells if state_of(collection) != state else []:
            tell(True)


atexit.register(settle)
