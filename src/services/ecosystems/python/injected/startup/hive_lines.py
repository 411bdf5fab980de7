"""Tells which changed statements run. See proof/judge/lines.ts for the facts.

A changed module is compiled with a look-up before each changed statement. That costs next to nothing, and leaves the
trace function to the project's own coverage tool. The module runs at the start of every Python process.
"""

from __future__ import annotations

import builtins
import json
import os
import re
import sys
from importlib.machinery import SourceFileLoader
from os import mkdir

from hive_keeping import settle, when_kept
from hive_uses import listen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

VARIABLE = "HIVE_PYTHON_LINES"
FOLDER = os.environ[VARIABLE]
SEARCH_PATH = os.path.dirname(__file__)
MOST_TESTS = 20
# A fact is the name of a folder.
MOST_NAME_BYTES = 200

with open(os.path.join(FOLDER, "python.json"), encoding="utf-8") as file:
    LIST = json.load(file)

FILES: dict[str, Any] = LIST["files"]
NAMES = {os.path.basename(path) for path in FILES}
marked: list[CodeType] = []
told: set[str] = set()
runners: dict[int, set[str]] = {}


def tell(fact: str) -> None:
    if fact in told:
        return
    told.add(fact)
    try:
        mkdir(f"{FOLDER}/facts/{fact}")
    except OSError:
        # Another process has told it first, or the run is over.
        return


def current_test() -> str:
    """FILE::NAME, or "" on import and in a fixture, since what runs there may serve any later test."""
    test = os.environ.get("PYTEST_CURRENT_TEST") or os.environ.get("HIVE_CURRENT_TEST", "")
    return test[: -len(" (call)")].replace(LIST["checkout"] + os.sep, "", 1) if test.endswith(" (call)") else ""


class Ran(dict):  # type: ignore[type-arg]
    def clear(self) -> None:
        """A runner's watcher calls this between tests."""
        settle()
        super().clear()

    def __missing__(self, statement: int) -> None:
        self[statement] = None
        tell(f"ran-{statement}")
        name = current_test()
        file = name.split("::")[0]
        tell(f"by-{statement}-{file.replace('/', '|')}")
        when_kept(
            sys._getframe(1),
            os.path.join(LIST["checkout"], file),
            lambda is_for_any: tell(f"by-{statement}-" if is_for_any else f"test-{statement}-more"),
        )
        test = name.replace("/", "|")
        tests = runners.setdefault(statement, set())
        if test and len(tests) <= MOST_TESTS:
            tests.add(test)
            fits = len(tests) <= MOST_TESTS and len(test.encode(errors="replace")) <= MOST_NAME_BYTES
            tell(f"test-{statement}-{test if fits else 'more'}")


def compile_marked(path: str, name: str) -> CodeType:
    import ast

    text = FILES[path]["text"]
    lines = text.split("\n")
    wanted = {}
    for statement in FILES[path]["statements"]:
        row, column, _ = statement["spans"][0]
        # The column counts UTF-16 units, and Python's counts bytes of UTF-8.
        before = lines[row].encode("utf-16-le")[: column * 2].decode("utf-16-le")
        wanted[row + 1, len(before.encode())] = statement["id"]
        tell(f"loaded-{statement['id']}")

    def with_mark(node: Any) -> list[Any]:
        first = [*getattr(node, "decorator_list", []), node][0]
        found = wanted.get((first.lineno, node.col_offset)) if isinstance(node, ast.stmt) else None
        if found is None:
            return [node]
        mark = ast.parse(f"__hive_ran__[{found}]").body[0]
        for part in ast.walk(mark):
            for place, value in [("lineno", first.lineno), ("col_offset", node.col_offset)]:
                setattr(part, place, value)
                setattr(part, f"end_{place}", value)
        tell(f"watched-{found}")
        return [mark, node]

    tree = ast.parse(text, name)
    for parent in list(ast.walk(tree)):
        for field in ["body", "orelse", "finalbody"]:
            body = getattr(parent, field, None)
            if isinstance(body, list):
                body[:] = [each for node in body for each in with_mark(node)]
    return compile(tree, name, "exec", dont_inherit=True)


def changed_file(name: str) -> str | None:
    path = os.path.realpath(name) if os.path.basename(name) in NAMES else None
    return path if path in FILES else None


def get_code(loader: Any, fullname: str) -> Any:
    code = original_get_code(loader, fullname)
    name = loader.get_filename(fullname)
    path = changed_file(name)
    is_plain = type(loader) is SourceFileLoader
    if not path or not is_plain:
        return code
    # A test may have rewritten the file.
    if loader.get_source(fullname).strip() != FILES[path]["text"].replace("\r\n", "\n").strip():
        return code
    marked.append(compile_marked(path, name))
    return marked[-1]


def is_followed(arguments: Any, env: Any) -> bool:
    words = " ".join(map(str, arguments)) if isinstance(arguments, (list, tuple)) else str(arguments)
    variables = os.environ if env is None else env
    # The checkout's virtualenv starts this module by itself, and any other Python needs the search path.
    starts = SEARCH_PATH in variables.get("PYTHONPATH", "") or words.startswith(sys.executable)
    return VARIABLE in variables and starts and not re.search(r" -[a-zA-Z]*[ISE]\b|\benv -i\b", words)


def notice_unseen(event: str, arguments: tuple[Any, ...]) -> None:
    """Changed code may also run as a script, through another loader, as a copy or in a process that is not traced."""
    if event == "exec":
        name = getattr(arguments[0], "co_filename", "")
        if os.path.basename(name) in NAMES and not any(arguments[0] is code for code in marked):
            tail = os.path.join(*name.split(os.sep)[-2:])
            if changed_file(name) or any(path.endswith(os.sep + tail) for path in FILES):
                tell("doubt-python")
    elif not is_followed(arguments[1], arguments[-1]):
        tell("doubt-python")


original_get_code = SourceFileLoader.get_code
if sys.version_info >= (3, 8):
    vars(builtins)["__hive_ran__"] = Ran()
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    listen(["exec", "subprocess.Popen", "os.exec", "os.posix_spawn"], notice_unseen)
    tell("started-python")
