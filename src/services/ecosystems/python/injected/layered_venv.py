"""Makes a virtualenv that sees all packages of the Python which runs this script, and takes new installs itself.

layered_venv.py describe                 prints what such a virtualenv depends on
layered_venv.py create FOLDER STARTUP    STARTUP is the folder of hive_checkout.py
"""

from __future__ import annotations

import glob
import os
import re
import shlex
import shutil
import site
import sys
import sysconfig
import zlib

IS_VENV = sys.prefix != sys.base_prefix
# How pip and uv name a script's Python: in the first line or, for a long path, in the second.
LAUNCHER = re.compile(rb"""#!/bin/sh\n'''exec' ["']?([^"'\n]+?)["']? "\$0".*\n' '''\n|#! ?(/.*?)( -\w+)?\r?\n""")


def site_folders() -> list[str]:
    known = [*site.getsitepackages(), site.getusersitepackages()]
    return [folder for folder in sys.path if folder in known]


def script_folders() -> list[str]:
    user = [os.path.join(site.getuserbase(), "bin")] if site.ENABLE_USER_SITE else []
    folders = [*user, sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def write(path: str, text: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(text)


def write_program(path: str, text: bytes) -> None:
    write(path, text)
    os.chmod(path, 0o755)


def path_file(folders: list[str]) -> str:
    # The plain line lets pip take the folder out of an isolated build. `addsitedir` runs the folder's own .pth files.
    return "".join(f"{folder}\nimport site; site.addsitedir({folder!a})\n" for folder in folders)


def body_of_script(path: str) -> bytes | None:
    """What follows the launcher, if the file is a script for this Python."""
    with open(path, "rb") as file:
        match = LAUNCHER.match(file.read(1024))
        python = os.fsdecode(match.group(1) or match.group(2)) if match else ""
        beside = os.path.realpath(os.path.dirname(python)) == os.path.realpath(os.path.dirname(sys.executable))
        if not match or not beside or os.path.realpath(python) != os.path.realpath(sys.executable):
            return None
        file.seek(match.end())
        return file.read()


def is_on_path(path: str) -> bool:
    """Whether the file's name leads to it, directly or through a version manager's shim beside that of Python."""
    found, python = shutil.which(os.path.basename(path)), shutil.which("python3")
    return bool(found and (os.path.samefile(found, path) or os.path.dirname(found) == os.path.dirname(python or "")))


def add_scripts(bin_folder: str) -> None:
    """Gives `pytest`, `pip` and the like a twin that runs in the new virtualenv."""
    python = os.path.join(bin_folder, "python")
    launcher = os.fsencode(f"#!/bin/sh\n'''exec' {shlex.quote(python)} \"$0\" \"$@\"\n' '''\n")
    for folder in script_folders():
        for name in os.listdir(folder):
            path, twin = os.path.join(folder, name), os.path.join(bin_folder, name)
            if os.path.lexists(twin) or not os.path.isfile(path) or not os.access(path, os.R_OK | os.X_OK):
                continue
            body = body_of_script(path)
            if body is not None and is_on_path(path):
                write_program(twin, launcher + body)
            elif body is None and IS_VENV:
                os.symlink(path, twin)
    # Without a twin, `pip` would be some other Python's, and would install there.
    for name in ["pip", "pip3"]:
        other, twin = shutil.which(name), os.path.join(bin_folder, name)
        if other and not os.path.lexists(twin):
            write_program(
                twin, os.fsencode(f'#!/bin/sh\nexec {shlex.quote(other)} --python {shlex.quote(python)} "$@"\n')
            )


def keep_user_sites(folder: str) -> None:
    """Hive points PYTHONUSERBASE at the new folder, for `pip install --user`. Other Pythons keep their packages."""
    for old in glob.glob(os.path.join(glob.escape(site.getuserbase()), "lib", "python*", "site-packages")):
        new = os.path.join(folder, os.path.relpath(old, site.getuserbase()))
        write(os.path.join(new, "zz_hive_user.pth"), os.fsencode(path_file([old])))


def create(folder: str, startup: str) -> None:
    import venv

    # pip refuses `--user` in a virtualenv that does not see the system's packages.
    venv.create(folder, system_site_packages=not IS_VENV, symlinks=os.name != "nt")
    packages = glob.glob(os.path.join(glob.escape(folder), "[Ll]ib", "**", "site-packages"), recursive=True)[0]
    start = f"{startup}\nimport hive_checkout; hive_checkout.install()\n"
    # The name sorts last, so that what setup installs here comes first.
    write(os.path.join(packages, "zz_hive.pth"), os.fsencode(path_file(site_folders()) + start))
    if not IS_VENV:
        keep_user_sites(folder)
    if os.name != "nt":
        add_scripts(os.path.join(folder, "bin"))


def describe() -> None:
    """A folder's own time would not do, since it changes when a first run writes bytecode there."""
    entries = [
        (entry.path, "" if entry.is_dir() and "-info" not in entry.name else entry.stat(follow_symlinks=False).st_mtime)
        for folder in site_folders() + script_folders()
        for entry in os.scandir(folder)
        if entry.name != "__pycache__"
    ]
    print(sys.executable, sys.version, zlib.crc32(ascii(sorted(map(str, entries))).encode()))


if sys.argv[1] == "create":
    create(*sys.argv[2:])
else:
    describe()
