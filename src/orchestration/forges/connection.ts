import { loadSettings } from '../../services/config/load.ts';
import type { Config } from '../../services/config/schema.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { requireTrust } from '../../services/config/trust.ts';
import type { Project } from '../project/project.ts';
import { type Address, findAddress } from './address.ts';
import type { ClientOptions } from './clients/requests.ts';
import { type Forge, isSameName } from './forge.ts';
import { Remote } from './remote.ts';
import { findToken } from './token.ts';

const FORGE_LEASE = 'forge';

const CLIENTS: Record<Address['type'], () => Promise<new (options: ClientOptions) => Forge>> = {
  github: async () => (await import('./clients/github.ts')).GitHub,
  gitlab: async () => (await import('./clients/gitlab.ts')).GitLab,
  gitea: async () => (await import('./clients/gitea.ts')).Gitea,
};

export interface ConnectOptions {
  signal?: AbortSignal;
  /** Hears of what Hive has to do without, such as something that the token cannot read. */
  onNotice?(text: string): void;
}

/** The forge's API and git remote. It needs no store, so `hive doctor` can use it and leave nothing behind. */
export interface ForgeAccess {
  address: Address;
  remote: Remote;
  /** The repository `upstream`, or without it the remote's own. Stored numbers of issues and pull requests belong to one. */
  forgeAt(upstream?: string): Forge;
  /** From a fork, the path of the repository that new work is for. */
  findUpstream(): Promise<string | undefined>;
  /** Hides secrets in text that goes to the forge or comes from its logs. */
  hide(text: string): string;
}

export interface Connection extends ForgeAccess {
  project: Project;
  config: Config;
  /** The label by which someone with write access hands an issue to Hive. */
  label: string;
  /** Passes each text on once. */
  notice(text: string): void;
  /** Work that looks and then writes runs under this lock, so that nothing is made twice. It cannot be nested. */
  withLock<Result>(work: () => Promise<Result>): Promise<Result>;
}

export async function accessForge(root: string, config: Config, signal?: AbortSignal): Promise<ForgeAccess> {
  await requireTrust(root, { forge: config.forge });
  const address = await findAddress(root, config.forge ?? {}, signal);
  const token = await findToken(address);
  const Client = await CLIENTS[address.type]();
  const secrets = new Secrets(root, config);
  const forges = new Map<string, Forge>();
  let upstream = config.forge?.upstream;

  function forgeAt(path = address.path): Forge {
    const forge = forges.get(path) ?? new Client({ site: address.site, path, token, signal });
    forges.set(path, forge);
    return forge;
  }

  return {
    address,
    remote: new Remote(root, address, token, signal),
    forgeAt,
    async findUpstream() {
      upstream ??= (await forgeAt().repository()).parent ?? false;
      return upstream && !isSameName(upstream, address.path) ? upstream : undefined;
    },
    hide: (text) => secrets.hide(text).replaceAll(token, '[secret]'),
  };
}

export async function connect(project: Project, { signal, onNotice }: ConnectOptions = {}): Promise<Connection> {
  const config = await loadSettings(project.root);
  const noticed = new Set<string>();
  return {
    ...(await accessForge(project.root, config, signal)),
    project,
    config,
    label: config.forge?.label ?? 'hive',
    notice(text) {
      if (!noticed.has(text)) onNotice?.(text);
      noticed.add(text);
    },
    withLock: (work) => project.leases.exclusively(FORGE_LEASE, work, signal),
  };
}
