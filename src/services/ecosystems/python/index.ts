import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Ecosystem } from '../ecosystem.ts';
import { foldersOf } from '../folders.ts';
import { pruneBytecode } from './bytecode.ts';
import { pythonCheck, pythonSetup } from './detect.ts';
import { graftDoctests } from './doctests.ts';
import { versionFilesOf } from './environment.ts';
import { language } from './language.ts';
import { pytest } from './pytest.ts';
import { graftPyproject, graftSetupCfg } from './settings-files.ts';
import { unittest } from './unittest.ts';

const PROJECT_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'manage.py'];

function pythonVariables(checkout: string): Record<string, string> {
  const { venv, installs } = foldersOf(checkout);
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV, UV_PROJECT_ENVIRONMENT = '' } = process.env;
  const hasVenv = existsSync(join(venv, 'pyvenv.cfg'));
  // Over a virtualenv, pip refuses `--user` as it does for the user.
  const allowsUser = hasVenv && readFileSync(join(venv, 'pyvenv.cfg'), 'utf8').includes('system-site-packages = true');
  // uv and poetry install into an active environment, and otherwise choose a Python and make their own.
  const isActive = VIRTUAL_ENV || (CONDA_PREFIX && CONDA_DEFAULT_ENV !== 'base');
  return {
    ...(allowsUser && { PYTHONUSERBASE: venv }),
    ...(hasVenv && isActive && { VIRTUAL_ENV: venv }),
    ...(hasVenv && process.env.UV_SYSTEM_PYTHON && { UV_SYSTEM_PYTHON: 'false' }),
    ...(isAbsolute(UV_PROJECT_ENVIRONMENT) && { UV_PROJECT_ENVIRONMENT: join(installs, 'uv-project') }),
  };
}

export const python: Ecosystem = {
  name: 'python',
  sources: ['.py'],
  manifests: [...PROJECT_FILES, 'requirements.txt'],
  lockfiles: [
    '*requirements*.txt',
    'requirements/**',
    'constraints*.txt',
    'uv.lock',
    'poetry.lock',
    'Pipfile*',
    'MANIFEST.in',
  ],
  testSettings: [
    '{conftest,sitecustomize,usercustomize,noxfile,pytest}.py',
    '{pytest,.pytest,tox}.{ini,toml}',
    '{,.}{ruff.toml,mypy.ini,pylintrc}',
    '{.coveragerc,.flake8,pyrightconfig.json}',
  ],
  checkOf(folder, isRoot) {
    const names = isRoot ? PROJECT_FILES : python.manifests;
    return names.some((name) => folder.files.has(name)) ? pythonCheck(folder) : undefined;
  },
  setupOf: pythonSetup,
  manifestGrafts: { 'pyproject.toml': graftPyproject, 'setup.cfg': graftSetupCfg },
  sourceGraft: graftDoctests,
  runners: [pytest, unittest],
  selectable: /\.py$/,
  language,
  copiesOf: versionFilesOf,
  cachesOf: pruneBytecode,
  variablesOf: pythonVariables,
};
