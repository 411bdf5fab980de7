import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { hostEnvironment } from '../../support/host.ts';

const TOOLS = fileURLToPath(new URL('../../../.tools', import.meta.url));

export const VERSIONS = {
  claude: '2.1.358',
  codex: '0.177.3',
  gemini: '0.72.0',
  factory: '0.225.2',
  copilot: '1.0.102',
  opencode: '1.19.5',
  hermes: '0.19.0',
  openclaw: '2026.9.6',
};

const onHost = execa({ env: hostEnvironment, extendEnv: false });

/** Installs in a folder of its own and links it when it is whole, so that a rival or a cut install does no harm. */
export async function installOnce(name, install) {
  mkdirSync(TOOLS, { recursive: true });
  const link = join(realpathSync(TOOLS), name);
  if (existsSync(link)) return link;
  const folder = mkdtempSync(`${link}.`);
  try {
    await install(folder);
    symlinkSync(basename(folder), link);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}

/** Install scripts would run the program on the host, so none runs. */
export function npmInstall(folder, ...packages) {
  return onHost('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages]);
}

export function condaInstall(prefix, ...words) {
  return onHost('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...words]);
}

const platform = `${process.platform}-${process.arch}`;
const fromNpm = (name, bin) => ({
  install: (folder, version) => npmInstall(folder, `${name}@${version}`),
  bin: `node_modules/${bin}`,
});

const TOOL = {
  claude: fromNpm('@anthropic-ai/claude-code', `@anthropic-ai/claude-code-${platform}/claude`),
  codex: fromNpm('@openai/codex', '.bin/codex'),
  gemini: fromNpm('@google/gemini-cli', '.bin/gemini'),
  copilot: fromNpm('@github/copilot', `@github/copilot-${platform}/copilot`),
  factory: fromNpm(`@factory/cli-${platform}`, `@factory/cli-${platform}/bin/droid`),
  opencode: fromNpm('opencode-ai', `opencode-${platform}/bin/opencode`),
  hermes: {
    async install(folder, version) {
      await onHost('python3', ['-m', 'venv', folder]);
      await onHost(join(folder, 'bin/pip'), ['install', '--quiet', `hermes-agent==${version}`]);
    },
    bin: 'bin/hermes',
  },
  openclaw: {
    async install(folder, version) {
      await condaInstall(join(folder, 'node'), 'nodejs=24');
      await npmInstall(folder, `openclaw@${version}`);
    },
    bin: 'node_modules/.bin/openclaw',
  },
};

/** The pinned copy of an agent program, installed on first use. */
export async function installed(name) {
  const folder = await installOnce(`${name}-${VERSIONS[name]}`, (into) => TOOL[name].install(into, VERSIONS[name]));
  return { folder, bin: join(folder, TOOL[name].bin) };
}
