import { loadSettings } from '../../services/config/load.ts';
import type { Config } from '../../services/config/schema.ts';
import { Secrets } from '../../services/config/secrets.ts';
import type { Project } from '../project/project.ts';
import { type Address, findAddress } from './address.ts';
import { Api } from './api.ts';
import type { Forge } from './forge.ts';
import { Gitea } from './gitea.ts';
import { GitHub } from './github.ts';
import { Remote } from './remote.ts';
import { findToken } from './token.ts';

const FORGE_LEASE = 'forge';

export interface Connection {
  project: Project;
  config: Config;
  address: Address;
  forge: Forge;
  remote: Remote;
  /** The label by which someone with write access hands an issue to Hive. */
  label: string;
  /** For all text that goes to the forge. */
  hide(text: string): string;
  /** Whoever looks and then writes does it in here, so that nothing is made twice. It cannot be nested. */
  alone<Result>(work: () => Promise<Result>): Promise<Result>;
}

export async function connect(project: Project, signal?: AbortSignal): Promise<Connection> {
  const config = await loadSettings(project.root);
  const address = await findAddress(project.root, config.forge ?? {});
  const token = await findToken(address);
  const api = new Api(address, token, signal);
  const secrets = new Secrets(project.root, config);
  return {
    project,
    config,
    address,
    forge: address.type === 'github' ? new GitHub(api) : new Gitea(api),
    remote: new Remote(project.root, address, token),
    label: config.forge?.label ?? 'hive',
    hide: (text) => secrets.hide(text).replaceAll(token, '[secret]'),
    alone: (work) => project.leases.exclusively(FORGE_LEASE, work, signal),
  };
}
