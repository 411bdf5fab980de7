import { posix } from 'node:path';
import { quote } from 'shell-quote';
import { type Folder, filesMatching } from '../../source/folder.ts';
import { ifInstalled } from '../../source/shell.ts';

export const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const SETTINGS = /^(pyproject\.toml|setup\.(py|cfg)|tox\.(ini|toml)|Pipfile|[\w-]*requirements[\w/-]*\.txt)$/;

async function asksForPytest(folder: Folder): Promise<boolean> {
  if (filesMatching(folder, /(^|\/)(conftest\.py|\.?pytest\.(ini|toml))$/).length > 0) return true;
  for (const path of filesMatching(folder, SETTINGS)) if ((await folder.read(path)).includes('pytest')) return true;
  return false;
}

/** Undefined unless unittest would find every test. */
async function unittestArguments(folder: Folder, tests: string[]): Promise<string | undefined> {
  const hasUsualNames = tests.every((path) => posix.basename(path).startsWith('test'));
  if (!hasUsualNames && !tests.every((path) => path.endsWith('_test.py'))) return undefined;
  const pattern = hasUsualNames ? '' : " -p '*_test.py'";
  for (const path of tests) {
    const text = await folder.read(path);
    if (!text.includes('TestCase') || /pytest|django|^(async )?def test|^class Test\w*(\((object)?\))?:/m.test(text))
      return undefined;
  }
  const isPackage = (path: string): boolean =>
    path === '.' || (folder.files.has(`${path}/__init__.py`) && isPackage(posix.dirname(path)));
  const folders = [...new Set(tests.map((path) => posix.dirname(path)))];
  if (folders.every(isPackage)) return pattern ? `unittest discover${pattern}` : 'unittest';
  const isPlainFolder = folders.length === 1 && !folder.files.has(`${folders[0]}/__init__.py`);
  return isPlainFolder ? `unittest discover -s ${quote(folders)}${pattern}` : undefined;
}

/** What follows `python`. */
async function runnerOf(folder: Folder): Promise<string | undefined> {
  const tests = filesMatching(folder, PYTHON_TEST);
  const isDjango = folder.files.has('manage.py') && filesMatching(folder, /(^|\/)test[^/]*\.py$/).length > 0;
  if (isDjango) return (await asksForPytest(folder)) ? '-m pytest' : 'manage.py test';
  if (tests.length > 0)
    return `-m ${(await asksForPytest(folder)) ? 'pytest' : ((await unittestArguments(folder, tests)) ?? 'pytest')}`;
  // A file of these names may as well be a script, and pytest finds it only when it is named.
  const plain = filesMatching(folder, /(^|\/)tests?\.py$/);
  if (plain.length === 0) return undefined;
  const unittest = await unittestArguments(folder, plain);
  if (unittest) return `-m ${unittest}`;
  return (await asksForPytest(folder)) ? `-m pytest ${quote(plain)}` : undefined;
}

export async function pythonCheck(folder: Folder): Promise<string | undefined> {
  const runner = await runnerOf(folder);
  if (!runner) return undefined;
  if (folder.files.has('uv.lock')) return `uv run python ${runner}`;
  if (folder.files.has('poetry.lock')) return `poetry run python ${runner}`;
  const isGuess = runner === '-m pytest' && !(await asksForPytest(folder));
  const hasTox = folder.files.has('tox.toml') || /^\[testenv\]/m.test(await folder.read('tox.ini'));
  return isGuess && hasTox ? ifInstalled('tox', 'tox -e py', `python3 ${runner}`) : `python3 ${runner}`;
}

export function pythonSetup(folder: Folder): string | undefined {
  if (folder.files.has('uv.lock')) return 'uv sync --locked';
  return folder.files.has('poetry.lock') ? 'poetry install --no-interaction' : undefined;
}
