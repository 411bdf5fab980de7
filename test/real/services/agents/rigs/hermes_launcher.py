"""Plays the launcher of Hermes's installer: its Python has Hermes only after a bootstrap, which it prints on request."""

import json
import os
import sys

if sys.argv[1:3] == ["--print-runtime-command", "--module"]:
    bootstrap = f"import runpy, site; site.addsitedir({os.environ['HERMES_PACKAGES']!r}); "
    entry = f"runpy.run_module({sys.argv[3]!r}, run_name='__main__', alter_sys=True)"
    print(json.dumps([sys._base_executable, "-I", "-c", bootstrap + entry]))
else:
    print("Hermes Agent v0.20.0")
