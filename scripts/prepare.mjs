// npm runs this without the development dependencies when it installs globally from git.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });

if (!existsSync('node_modules/tsdown'))
  run('npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund');
// The type declarations take most of the build's time, and only a package needs them.
run(process.env.npm_command === 'ci' ? 'npm run build:code' : 'npm run build');
