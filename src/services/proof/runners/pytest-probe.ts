/**
 * A pytest plugin, found through an entry point on PYTHONPATH. Unlike `-p`, an entry point does no harm where the
 * check sets a PYTHONPATH of its own; pytest then writes the JUnit report that PYTEST_ADDOPTS asks for.
 */
const PYTEST_PROBE = String.raw`import json
import os
import uuid

import pytest

HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
with open(os.path.join(HOME, "settings.json"), encoding="utf-8") as source:
    SETTINGS = json.load(source)


class Recorder:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.running = {}
        self.inline = set()
        self.failures = 0

    def write(self, **record):
        self.out.write(json.dumps(record) + "\n")
        self.out.flush()

    def locate(self, nodeid):
        head, bracket, parameters = nodeid.partition("[")
        file, *titles = head.split("::")
        if titles:
            titles[-1] += bracket + parameters
        return os.path.join(self.root, file), titles

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self):
        self.out = open(os.path.join(HOME, "records", uuid.uuid4().hex + ".jsonl"), "a", encoding="utf-8")
        self.write(kind="begin", file="")

    def pytest_itemcollected(self, item):
        # Doctests and the items of lint plugins stand for source files.
        if not isinstance(item, pytest.Function):
            self.inline.add(item.nodeid)

    def pytest_collectreport(self, report):
        file, titles = self.locate(report.nodeid)
        if report.failed:
            self.write(kind="broken", file=file, message=report.longreprtext)
        elif report.skipped:
            self.write(kind="test", file=file, titles=titles, status="skipped")

    def pytest_runtest_logreport(self, report):
        test = self.running.setdefault(report.nodeid, {"status": "skipped"})
        if report.failed:
            test.update(status="failed", message=report.longreprtext)
        elif report.when == "call" and test["status"] != "failed":
            test["status"] = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"
        if report.when == "teardown" or report.when == "???":
            file, titles = self.locate(report.nodeid)
            self.failures += test["status"] == "failed"
            inline = report.nodeid in self.inline
            self.write(kind="test", file=file, titles=titles, inline=inline, **self.running.pop(report.nodeid))

    def pytest_keyboard_interrupt(self, excinfo):
        self.write(kind="broken", file="", message="pytest was stopped: " + excinfo.exconly())

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session):
        self.write(kind="end")
        self.out.close()
        if SETTINGS["goOn"] and self.failures and session.exitstatus == 1:
            session.exitstatus = 0


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    if SETTINGS["fallback"] not in args:
        return
    args.remove(SETTINGS["fallback"])
    # A runner that a test starts as a fixture must not be read.
    for name, text in SETTINGS["added"].items():
        rest = os.environ.pop(name, "").replace(text, "", 1)
        if rest:
            os.environ[name] = rest
    args[:0] = ["--continue-on-collection-errors"]
    early_config.hive_proof = True


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if getattr(config, "hive_proof", False) and not hasattr(config, "workerinput"):
        config.option.maxfail = 0
        config.pluginmanager.register(Recorder(config))
`;

export const PYTEST_PROBE_FILES = {
  'python/hive_proof.py': PYTEST_PROBE,
  'python/hive_proof-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: hive-proof\nVersion: 1\n',
  'python/hive_proof-1.dist-info/entry_points.txt': '[pytest11]\nhive_proof = hive_proof\n',
};
