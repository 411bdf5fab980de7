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
    if "HIVE_UNITTEST_WATCHER" in os.environ and ("-m", "unittest") in zip(arguments, arguments[1:]):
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
