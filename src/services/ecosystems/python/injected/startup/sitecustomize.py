"""Starts hive_checkout in whichever Python a check runs. Any version may load this file, even Python 2."""

import os
import sys

if sys.hexversion >= 0x03070000:
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    import hive_checkout

    hive_checkout.install()

    # Only Python's own options count, and not the arguments of a program as in `poetry run python -m unittest`.
    arguments = getattr(sys, "orig_argv", []) if sys.argv[:1] == ["-m"] else []
    arguments = arguments[: len(arguments) - len(sys.argv) + 1]
    is_module = any(("-m", name) in zip(arguments, arguments[1:]) for name in ["unittest", "django"])
    # Such as `manage.py test`, runtests.py, or a file of tests that calls unittest.main().
    is_script = any("test" in os.path.basename(word) for word in sys.argv[:2]) and sys.argv[0].endswith(".py")
    if "HIVE_UNITTEST_WATCHER" in os.environ and (is_module or is_script):
        from importlib.machinery import SourceFileLoader
        from types import ModuleType

        watcher = ModuleType("hive_unittest")
        watcher.__file__ = os.environ["HIVE_UNITTEST_WATCHER"]
        SourceFileLoader(watcher.__name__, watcher.__file__).exec_module(watcher)

    # This file hides the sitecustomize that Python would have run, so it runs that one too.
    later = [entry for entry in sys.path if not os.path.exists(os.path.join(entry, "hive_checkout.py"))]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])
