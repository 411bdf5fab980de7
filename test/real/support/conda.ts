import { join } from 'node:path';
import { execa } from 'execa';
import { hostEnvironment } from '../../support/host.ts';
import { installOnce } from './tools.ts';

const VERSIONS = {
  gitea: '1.25.5',
  actionlint: '1.7.12',
  'temporalio-cli': '1.7.0',
  postgresql: '18.6',
  mise: '2026.4.3',
  'pre-commit': '4.3.0',
};

/** The path of the pinned program, installed from conda-forge on first use. */
export async function program(name, bin = name) {
  const folder = await installOnce(`${name}-${VERSIONS[name]}`, (into) => {
    const args = ['create', '-y', '-q', '-p', join(into, 'env'), '-c', 'conda-forge', `${name}=${VERSIONS[name]}`];
    return execa('micromamba', args, { env: hostEnvironment, extendEnv: false });
  });
  return join(folder, 'env/bin', bin);
}
