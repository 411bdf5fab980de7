"""Starts hive_checkout in whichever Python a check runs. Any version may load this file, even Python 2."""

import os
import sys

if sys.hexversion >= 0x03070000:
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    import hive_checkout

    hive_checkout.install()

    # This file hides the sitecustomize that Python would have run, so it runs that one too.
    later = [entry for entry in sys.path if not os.path.exists(os.path.join(entry, "hive_checkout.py"))]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])
