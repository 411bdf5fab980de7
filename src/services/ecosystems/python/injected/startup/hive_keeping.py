"""Tells whether a call's result may be kept. A later test may then get that result, and call nothing."""

from __future__ import annotations

import sys
from opcode import opmap

from hive_uses import is_own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

ADDERS = {"setdefault", "append", "add", "update"}

# The values of fixtures that serve several test files.
fixtures: list[object] = []
# The ids of those, and of all that the project's modules hold. Empty where they have to be found again.
shared: set[int] = set()
# By its id: the code, which keeps that id taken, and what `read_code` says of it.
known: dict[int, tuple[CodeType, bool, bool, bool]] = {}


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


def is_shared(value: object) -> bool:
    if not shared:
        # Asking a lazy module for its names would load it.
        modules = [each for each in list(sys.modules.values()) if issubclass(type(each), type(sys))]
        spaces = [object.__getattribute__(each, "__dict__") for each in modules]
        own = [names for names in spaces if is_own(str(names.get("__file__")))]
        shared.update(map(id, [fixtures, *fixtures, *(each for names in own for each in list(names.values()))]))
    return id(value) in shared


def may_keep_results(frame: Any, test_file: str) -> bool:
    """Looks at this call and all that led to it. What a test file keeps, it keeps for itself."""
    receivers = []
    while frame:
        code, names = frame.f_code, frame.f_globals
        if id(code) not in known:
            known[id(code)] = (code, *read_code(code, names))
            if known[id(code)][1]:
                shared.clear()
        _, keeps, adds, sets = known[id(code)]
        if (keeps or adds or sets) and (code.co_filename != test_file or code.co_name == "<module>"):
            local = frame.f_locals
            held = [*map(names.get, code.co_names), *map(local.get, code.co_freevars)] if adds else []
            if keeps or any(issubclass(type(each), (dict, list, set)) for each in held):
                return True
            receivers += [local.get(name) for name in code.co_varnames[: min(code.co_argcount, 1)]]
        frame = frame.f_back
    return any(is_shared(each) for each in receivers if not issubclass(type(each), (str, int, tuple, type(None))))
