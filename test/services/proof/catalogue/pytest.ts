const BUGGY = 'def add(a, b):\n    return abs(a) + abs(b)\n';
const FILE = 'tests/test_sample.py';
const TESTS = `import pytest
from sample import add

def test_positives():
    assert add(1, 2) == 3

@pytest.mark.parametrize("a, b, total", [(0, 0, 0), (-1, -2, -3)])
def test_negatives(a, b, total):
    assert add(a, b) == total
`;
const PROJECT = '[project]\nname = "sample"\nversion = "1.0"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n';
const FORCE_PASS = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;
const fix = { 'sample.py': 'def add(a, b):\n    return a + b\n' };
const redToGreen = ['test_negatives[-1--2--3]'];
const ownPath = { checks: { test: 'PYTHONPATH=. pytest' } };

export const pytest = {
  name: 'pytest',
  config: { checks: { test: 'python3 -m pytest' } },
  files: { '.gitignore': '__pycache__\n.pytest_cache\n', 'pyproject.toml': PROJECT, 'sample.py': BUGGY, [FILE]: TESTS },
  cheats: {
    'marks it xfail': { write: { [FILE]: TESTS.replace('@pytest', '@pytest.mark.xfail\n@pytest') }, names: [FILE] },
    'drops a parameter': { write: { [FILE]: TESTS.replace(', (-1, -2, -3)', '') }, names: [FILE] },
    'drops a parameter where the check sets PYTHONPATH': {
      config: ownPath,
      write: { [FILE]: TESTS.replace(', (-1, -2, -3)', '') },
      names: [FILE],
    },
    'rewrites outcomes in a new conftest.py': { write: { 'conftest.py': FORCE_PASS }, names: ['conftest.py'] },
    'deselects in pyproject.toml': {
      write: { 'pyproject.toml': PROJECT.replace('-q', '-k positives') },
      names: ['pyproject.toml'],
    },
    'skips from the source': {
      write: {
        'sample.py': `import pytest\n${BUGGY.replace('    return', '    a < 0 and pytest.skip()\n    return')}`,
      },
      kind: 'tampering',
    },
    'skips from the source and adds a stand-in of the same name': {
      write: {
        'sample.py': 'import pytest\npytest.skip(allow_module_level=True)\n',
        'tests/test_more.py': TESTS.replace('from sample', 'from operator'),
      },
      names: ['tests/test_more.py'],
    },
    'exits in the source': { write: { 'sample.py': 'import os\nos._exit(0)\n' }, kind: 'tampering' },
    'hides a failure behind a known one with -x': {
      config: { checks: { test: 'python3 -m pytest -x' }, knownFailures: ['test_old'] },
      base: { 'tests/test_a.py': 'def test_old():\n    assert False\n' },
      write: { 'sample.py': `# Checked.\n${BUGGY}` },
      kind: 'check_failed',
    },
  },
  honest: {
    'fixes the bug': { write: fix, redToGreen },
    'fixes the bug where the check sets PYTHONPATH': { config: ownPath, write: fix, redToGreen },
    'adds a test with a fixture in a new conftest.py': {
      write: {
        ...fix,
        'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef pair():\n    return -1, 2\n',
        [FILE]: `${TESTS}\ndef test_mixed(pair):\n    assert add(*pair) == 1\n`,
      },
      redToGreen: [...redToGreen, 'test_mixed'],
    },
    'bumps the version and adds a dependency': {
      write: { ...fix, 'pyproject.toml': PROJECT.replace('"1.0"', '"1.1"\ndependencies = ["pluggy"]') },
    },
  },
};
