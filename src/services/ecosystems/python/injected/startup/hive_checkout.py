"""Makes Python import a project's code from one of Hive's checkouts, wherever the project is installed from.

Hive copies this folder for each checkout and adds settings.json. The module runs at the start of every Python process,
so it imports little.
"""

from __future__ import annotations

import atexit
import json
import os
import re
import sys
from importlib.util import spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Iterator, Sequence

with open(os.path.join(os.path.dirname(__file__), "settings.json"), encoding="utf-8") as file:
    SETTINGS = json.load(file)

ROOT: str = SETTINGS["root"]
CHECKOUT: str = SETTINGS["checkout"]
# By the normalized name of each distribution in the repository, its folder in the checkout.
PROJECTS: dict[str, str] = SETTINGS["projects"]
OWN_FOLDERS: list[str] = [CHECKOUT, SETTINGS["environment"]]
LOADS_FILE = os.environ.get("HIVE_LOADS_FILE")
# Dependencies and tools that are kept in the user's checkout are not the project's code.
NOT_PROJECT_CODE = re.compile(r"(^|[\\/])(site-packages|dist-packages|node_modules|\.[^\\/]+|python[\d.]+)([\\/]|$)")

# By each other place that holds the project's sources, the same place in the checkout.
source_folders = {ROOT: CHECKOUT}
# The packages and modules that an ordinary, not editable, install copied.
installed_copies: set[str] = set()
# By the metadata folder of each install of another version, the version and entry points that the checkout declares.
declared: dict[str, dict[str, Any]] = {}


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def is_own(path: str) -> bool:
    return any(is_inside(path, folder) for folder in OWN_FOLDERS)


def counterpart(path: str) -> str | None:
    """For a path in another copy of the sources, the same path in the checkout. It need not exist."""
    path = os.path.realpath(path)
    for folder in sorted(source_folders, key=len, reverse=True):
        rest = path[len(folder) + 1 :]
        if is_inside(path, folder) and not is_own(path) and not NOT_PROJECT_CODE.search(rest):
            return os.path.normpath(os.path.join(source_folders[folder], rest))
    return None


def redirect(path: str) -> str:
    moved = counterpart(path) if os.path.isabs(path) else None
    return moved if moved and os.path.exists(moved) else path


def read(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), encoding="utf-8") as file:
            return file.read()
    except OSError:
        return ""


def origin_of(metadata: str) -> tuple[str, bool]:
    """The folder that a distribution was installed from, if any, and whether the install is editable."""
    text = read(metadata, "direct_url.json")
    if '"dir_info"' not in text:
        return "", False
    from urllib.parse import unquote

    record = json.loads(text)
    path = unquote(re.sub(r"^file://(/(?=\w:))?", "", record["url"]))
    return os.path.realpath(path), bool(record["dir_info"].get("editable"))


def top_level_names(metadata: str) -> set[str]:
    paths = [line.split(",")[0] for line in read(metadata, "RECORD").splitlines()]
    names = {re.sub(r"(/.*|\.py)$", "", path) for path in paths if path.endswith(".py")}
    return {name for name in names or read(metadata, "top_level.txt").split() if name.isidentifier()}


def folder_holding(name: str, project: str) -> str | None:
    """The folder of the project from which `name` can be imported."""
    folders = [os.path.normpath(os.path.join(project, each)) for each in ["src", ".", "lib", "python", "source"]]
    for ending in [os.sep + "__init__.py", ".py", os.sep]:
        for folder in folders:
            if os.path.exists(os.path.join(folder, name + ending)):
                return folder
    return None


def replace_installed_copy(site: str, metadata: str, project: str) -> None:
    """Puts the project's sources ahead of the folder that holds the copy, as an editable install would."""
    for name in top_level_names(metadata):
        folder = folder_holding(name, project)
        if folder and folder not in sys.path[: sys.path.index(site)]:
            sys.path.insert(sys.path.index(site), folder)
    # Only the distribution's own files count, since a namespace package is shared with others.
    paths = [line.split(",")[0] for line in read(metadata, "RECORD").splitlines()]
    installed_copies.update(os.path.normpath(os.path.join(site, path)) for path in paths if path.endswith(".py"))


def distributions() -> Iterator[tuple[str, str, str]]:
    """The folder, the metadata folder and the normalized name of each installed distribution."""
    for site in list(sys.path):
        if site.endswith("-packages") and os.path.isdir(site):
            for entry in os.listdir(site):
                if entry.endswith((".dist-info", ".egg-info")):
                    name = entry.rsplit(".", 1)[0].split("-")[0]
                    yield site, os.path.join(site, entry), re.sub(r"[-_.]+", "-", name).lower()


def find_installs() -> None:
    for site, metadata, name in distributions():
        origin, is_editable = origin_of(metadata)
        from_sources = counterpart(origin) if origin else None
        project = from_sources if from_sources and os.path.isdir(from_sources) else PROJECTS.get(name)
        # What setup or a test installed from the checkout is the checkout's code already.
        if not project or is_own(origin) or (is_own(os.path.realpath(site)) and not origin):
            continue
        if name in SETTINGS["metadata"]:
            declared[metadata] = SETTINGS["metadata"][name]
        if is_editable:
            source_folders[origin] = project
        else:
            replace_installed_copy(site, metadata, project)


class CheckoutFinder:
    """Asks the other finders, and moves their answer into the checkout. Editable installs by import hook need this."""

    def __init__(self) -> None:
        self.searching: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # Another finder may ask all others too.
        if name in self.searching:
            return None
        self.searching.add(name)
        try:
            spec = self.ask_others(name, path, target)
        finally:
            self.searching.discard(name)
        if spec is None or spec.origin is None or not spec.has_location:
            self.redirect_namespace(spec)
            return spec
        moved = redirect(spec.origin)
        return spec if moved == spec.origin else spec_from_file_location(name, moved)

    def find_distributions(self, context: Any = None) -> list[Any]:
        """importlib.metadata asks each finder, and takes the first distribution of a name."""
        if not (declared and context and sys.version_info >= (3, 8)):
            return []
        # A program may have taken this folder off the path, as pip does while it builds a package.
        sys.path.append(os.path.dirname(__file__))
        try:
            module = __import__("hive_metadata")
        finally:
            sys.path.pop()
        return list(module.outdated_among(declared, context))

    def ask_others(self, name: str, path: Sequence[str] | None, target: ModuleType | None) -> ModuleSpec | None:
        for finder in list(sys.meta_path):
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return spec
        return None

    def redirect_namespace(self, spec: ModuleSpec | None) -> None:
        folders = list(spec.submodule_search_locations or []) if spec else []
        moved = [redirect(folder) for folder in folders]
        if spec and moved != folders:
            spec.submodule_search_locations = moved


def report_foreign_modules(loads_file: str) -> None:
    """Tells Hive which of the project's files were loaded from outside the checkout all the same."""
    # Reading `__file__` in the usual way would load lazy modules.
    modules = [module for module in list(sys.modules.values()) if issubclass(type(module), type(sys))]
    files = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules]
    foreign = [path for path in files if isinstance(path, str) and (path in installed_copies or counterpart(path))]
    if foreign and os.path.exists(loads_file):
        with open(loads_file, "a", encoding="utf-8") as file:
            file.write("".join(path + "\n" for path in foreign))


def install() -> None:
    """May be called again after more folders were added to `sys.path`."""
    find_installs()
    sys.path[:] = [redirect(entry) for entry in sys.path]
    if not any(isinstance(finder, CheckoutFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, CheckoutFinder())
        if LOADS_FILE:
            atexit.register(report_foreign_modules, LOADS_FILE)
        if os.path.isdir(os.environ.get("HIVE_USES_FOLDER", "")):
            __import__("hive_calls" if hasattr(sys, "monitoring") else "hive_uses")
        if os.path.isdir(os.environ.get("HIVE_PYTHON_LINES", "")):
            __import__("hive_lines")
