"""Notes which file of the checkout uses which. checkouts/uses.ts describes the lines and reads them."""

from __future__ import annotations

import atexit
import os
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable, Iterable

    Listener = Callable[[str, tuple[Any, ...]], None]

FOLDER = os.environ["HIVE_USES_FOLDER"]
CHECKOUT = os.environ["HIVE_USES_CHECKOUT"] + os.sep
# Python's own files and Hive's only pass calls on.
GO_BETWEENS = ("<", os.path.dirname(os.__file__), os.path.dirname(__file__))
SPAWNS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn")
LISTINGS = ("os.listdir", "os.scandir")
# A module that names one of these may import any other by a computed name.
IMPORTERS = {"import_module", "__import__", "iter_modules", "walk_packages", "import_string"}
# Set for a program that is started on import, so that any test may depend on what it does.
SERVES_ANY = "HIVE_USES_SERVES_ANY"
IS_FOR_ANY = SERVES_ANY in os.environ
DOTTED_NAME = re.compile(r"[\w.:]{1,200}")

uses: set[tuple[str, str]] = set()
modules: dict[str, CodeType] = {}
listeners: dict[str, list[Listener]] = {}


def listen(events: Iterable[str], listener: Listener) -> None:
    """Python calls every audit hook for each `id()` and the like, so all of Hive's watchers share one."""
    for event in events:
        listeners.setdefault(event, []).append(listener)


def dispatch(event: str, arguments: tuple[Any, ...]) -> None:
    if event in listeners:
        for listener in listeners[event]:
            listener(event, arguments)


def is_by_import() -> bool:
    """Whether Python's import system caused the event that is being dispatched."""
    frame: Any = sys._getframe(1)
    while frame and frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
        frame = frame.f_back
    return bool(frame and frame.f_code.co_filename.startswith("<frozen importlib"))


def is_own(path: str) -> bool:
    return path.startswith(CHECKOUT) and "-packages" not in path


def callers() -> list[str]:
    files = []
    frame: Any = sys._getframe(1)
    while frame:
        files.append(frame.f_code.co_filename)
        frame = frame.f_back
    return [file for file in files if not file.startswith(GO_BETWEENS) or "-packages" in file]


def note_use(path: str, mark: str = "") -> None:
    # A library may keep what it has loaded, and give it to later callers unseen.
    user = [*callers(), ""][0]
    uses.add((mark + user if is_own(user) else "", path))


def note_listing(folder: Any) -> None:
    # Python lists folders itself to find modules.
    if isinstance(folder, int) or is_by_import():
        return
    path = os.path.join(os.path.abspath(os.fsdecode(folder or ".")), "")
    if is_own(path):
        uses.update((user, path) for user in list(filter(is_own, callers()))[:1])


def note_helper(words: object) -> None:
    uses.add(("", "!" + re.sub(r"[\s'\",()[\]]+", " ", str(words))))


def note(event: str, arguments: tuple[Any, ...]) -> None:
    if event in SPAWNS:
        note_helper(arguments[:2])
        uses.update((user, "*") for user in list(filter(is_own, callers()))[:1])
    elif event == "socket.connect":
        if isinstance(arguments[1], str):
            note_helper(arguments[1])
    elif event in LISTINGS:
        note_listing(arguments[0])
    elif event == "exec":
        path = getattr(arguments[0], "co_filename", "")
        if is_own(path):
            if IS_FOR_ANY and not modules and os.path.isdir(FOLDER):
                with open(os.path.join(FOLDER, "calls-any"), "w", encoding="utf-8") as out:
                    out.write('{"file": "", "tests": [], "calls": ["*"]}\n')
            modules.setdefault(path, arguments[0])
            note_use(path)
    elif isinstance(arguments[0], (str, os.PathLike)) and not arguments[2] & os.O_WRONLY:
        try:
            path = os.path.abspath(arguments[0])
        except OSError:
            return
        # Python opens a source file for tracebacks too, so only a read by the project itself counts.
        if is_own(path) and "__pycache__" not in path and (not path.endswith(".py") or is_own([*callers(), ""][0])):
            # A source that is only read, as by a linter, is no part of its reader.
            note_use(path, "~" if path.endswith(".py") else "")


def names_in(code: CodeType) -> set[str]:
    names = list(code.co_names)
    constants = list(code.co_consts)
    for each in constants:
        if isinstance(each, (tuple, frozenset)):
            constants.extend(each)
        elif isinstance(each, type(code)):
            names.extend(each.co_names)
            constants.extend(each.co_consts)
        elif isinstance(each, str) and DOTTED_NAME.fullmatch(each):
            names.append(each)
    return {part for name in names for part in name.replace(":", ".").split(".")}


def write() -> None:
    """Only the first import of a module runs it, so each module also uses every other that it names."""
    by_name: dict[str, list[str]] = {}
    for path in modules:
        folder, file = os.path.split(path)
        by_name.setdefault(os.path.basename(folder) if file == "__init__.py" else file[:-3], []).append(path)
    for path, code in list(modules.items()):
        names = names_in(code)
        uses.update((f"~{path}", other) for name in names & by_name.keys() for other in by_name[name])
        if names & IMPORTERS:
            uses.add((f"~{path}", "*"))
        folder = os.path.dirname(path)
        package = os.path.join(os.path.dirname(folder) if path.endswith("__init__.py") else folder, "__init__.py")
        if package in modules:
            uses.add((f"~{path}", package))
    if uses and os.path.isdir(FOLDER):
        with open(os.path.join(FOLDER, f"python-{os.getpid()}"), "a", encoding="utf-8", errors="replace") as out:
            out.write("".join(f"{user}\t{path}\n" for user, path in list(uses)))


if sys.version_info >= (3, 8):
    listen(["open", "exec", "socket.connect", *SPAWNS, *LISTINGS], note)
    sys.addaudithook(dispatch)
    atexit.register(write)
