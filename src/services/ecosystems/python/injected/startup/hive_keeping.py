"""Tells whether a call's result may be kept. A later test may then get that result, and call nothing."""

from __future__ import annotations

import atexit
import sys
from gc import get_referents
from itertools import islice
from opcode import opmap

from hive_uses import is_own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable

ADDERS = {"setdefault", "append", "add", "update"}
MOST_ITEMS = 200
# These call a test. The runner's many frames around them keep no result.
TEST_CALLERS = {"pytest_pyfunc_call", "_callTestMethod"}
# As `id`, without a call of the audit hook.
identity = object.__hash__

# The values of fixtures that serve several test files.
fixtures: list[object] = []
# The identities of those, and of what the project's modules, classes and closures hold. Empty until needed.
shared: set[int] = set()
module_count = 0
# By its identity: the code, which keeps that number taken, and what `read_code` says of it.
known: dict[int, tuple[CodeType, bool, bool, bool]] = {}
# By its identity: a global collection that a call may add to, its state before, and whom to tell if it has.
waiting: dict[int, tuple[object, list[object], list[Callable[[], object]]]] = {}


def read_code(code: CodeType, names: dict[str, Any]) -> tuple[bool, bool, bool]:
    """Whether it always keeps results, whether it adds to a collection, and whether it sets an attribute."""
    name = getattr(code, "co_qualname", code.co_name)
    if name == "<module>":
        return names.get("__name__") != "__main__" and is_own(code.co_filename), False, False
    if "cache" in name or "memo" in name:
        return True, False, False
    if not is_own(code.co_filename):
        return False, False, False
    first, *rest = name.split(".")
    function = names.get(first)
    for part in rest:
        function = vars(function).get(part) if issubclass(type(function), type) else None
    steps = code.co_code[::2]
    return (
        type(function).__name__ == "_lru_cache_wrapper" or opmap["STORE_GLOBAL"] in steps,
        opmap["STORE_SUBSCR"] in steps or not ADDERS.isdisjoint(code.co_names),
        opmap["STORE_ATTR"] in steps,
    )


def facts_of(frame: Any) -> tuple[CodeType, bool, bool, bool]:
    code = frame.f_code
    facts = known.get(identity(code))
    if not facts:
        facts = known[identity(code)] = (code, *read_code(code, frame.f_globals))
        if facts[1] and code.co_name != "<module>":
            forget_shared()
    return facts


def always_keeps(frame: Any) -> bool:
    return facts_of(frame)[1]


def forget_shared() -> None:
    shared.clear()


def share_fixture(value: object) -> None:
    fixtures.append(value)
    forget_shared()


def is_shared(value: object) -> bool:
    global module_count
    if not shared or module_count != len(sys.modules):
        module_count = len(sys.modules)
        # Asking a lazy module for its names would load it.
        modules = [each for each in list(sys.modules.values()) if issubclass(type(each), type(sys))]
        spaces = [object.__getattribute__(each, "__dict__") for each in modules]
        own = [names for names in spaces if is_own(str(names.get("__file__")))]
        found: list[Any] = [fixtures, *fixtures, *(each for names in own for each in list(names.values()))]
        for each in found:
            if identity(each) in shared:
                continue
            shared.add(identity(each))
            if issubclass(type(each), type):
                found += vars(each).values()
            elif type(each) is type(is_shared) and each.__closure__:
                found += get_referents(*each.__closure__)
    return identity(value) in shared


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


def when_kept(frame: Any, test_file: str, tell: Callable[[], object]) -> None:
    """Calls `tell` if this call or one that led to it may keep its result: at once, or when a global has changed."""
    receivers: list[object] = []
    collections: list[object] = []
    while frame:
        code, keeps, adds, sets = facts_of(frame)
        # What a test file keeps, it keeps for itself.
        if (keeps or adds or sets) and (code.co_filename != test_file or code.co_name == "<module>"):
            if keeps:
                tell()
                return
            local = frame.f_locals
            receivers += map(local.get, code.co_varnames[: min(code.co_argcount, 1)])
            if adds:
                receivers += filter(is_collection, map(local.get, code.co_freevars))
                collections += filter(is_collection, map(frame.f_globals.get, code.co_names))
        frame = code.co_name not in TEST_CALLERS and frame.f_back
    if any(is_shared(each) for each in receivers if not issubclass(type(each), (str, int, tuple, type(None)))):
        tell()
        return
    for each in collections:
        if identity(each) not in waiting:
            waiting[identity(each)] = (each, state_of(each), [])
        waiting[identity(each)][2].append(tell)


def settle() -> None:
    """To be called between tests. A global that is still as it was has kept nothing."""
    while waiting:
        _, (collection, state, tells) = waiting.popitem()
        for tell in tells if state_of(collection) != state else []:
            tell()


atexit.register(settle)
