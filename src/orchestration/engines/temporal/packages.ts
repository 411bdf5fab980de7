import { createRequire } from 'node:module';
import packageJson from '../../../../package.json' with { type: 'json' };
import { UsageError } from '../../../core/errors.ts';

function installedVersion(name: string): string {
  try {
    return createRequire(import.meta.url)(`${name}/package.json`).version;
  } catch {
    return 'not installed';
  }
}

/** The versions are exact, since a workflow bundle works only with the SDK that built it. */
export function requirePackages(): void {
  const wanted = Object.entries(packageJson.peerDependencies);
  const [name] = wanted.find(([peer, version]) => installedVersion(peer) !== version) ?? [];
  if (!name) return;
  const command = `npm install --global ${wanted.map((peer) => peer.join('@')).join(' ')}`;
  throw new UsageError(
    `The Temporal engine needs optional packages, and ${name} is ${installedVersion(name)}. Run:\n  ${command}\n` +
      'Leave out --global if Hive is a dependency of your project.',
  );
}
