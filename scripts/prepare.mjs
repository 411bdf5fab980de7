// npm runs this without the development dependencies when it installs globally from git.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });

if (!existsSync('node_modules/tsdown'))
  run('npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund');
run('npm run build');
