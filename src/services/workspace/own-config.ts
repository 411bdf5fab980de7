import { join, resolve } from 'node:path';
import type { Setting, Source } from './source.ts';
import { settingOf } from './source.ts';

/** Settings that describe the user's own folders, or that would let git write to them. */
const LEFT_OUT =
  /^(include(if)?\.|core\.(worktree|bare|hookspath)$|lfs\.storage$|remote\..*\.pushurl$|extensions\.(?!objectformat|partialclone))/;
const REMOTE_URL = /^remote\.(.+)\.url$/;
/** These name a remote, or give an address in its place. */
const PUSH_TARGET = /^(branch\..+\.(push)?remote|remote\.pushdefault)$/;
/** Git shows this as the repository that it could not find. */
const NO_PUSH = '/dev/null/Hive does not push from its checkouts';
const NO_BACKGROUND_WORK = { 'gc.auto': '0', 'maintenance.auto': 'false', 'core.fsmonitor': 'false' };

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** Git reads the global files by itself, but what they include for the user's folder or branch it does not. */
function particularTo(settings: Setting[]): Setting[] {
  const firstCondition = settings.findIndex(({ key }) => key.startsWith('includeif.'));
  return settings.filter(({ scope }, index) => {
    if (scope === 'command') return false;
    return scope === 'local' || scope === 'worktree' || (firstCondition >= 0 && index > firstCondition);
  });
}

function render([key, value]: [string, string]): string {
  const [, section, subsection, name] = key.match(/^([^.]+)(?:\.(.*))?\.([^.]+)$/) ?? [];
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`;
}

/** A folder of hooks inside the working tree, such as husky's, is the checkout's own copy already. */
export function hasRelativeHooksPath(source: Source): boolean {
  return /^(?![~/\\]|[a-z]:|\.\.|\.git[/\\])./i.test(settingOf(source, 'core.hookspath') ?? '');
}

/** The config file of a checkout's own repository: the user's settings, less all that leads back to their repository. */
export function ownConfig(source: Source, gitFolder: string): Buffer {
  const remotes = new Set(source.settings.flatMap(({ key }) => REMOTE_URL.exec(key)?.[1] ?? []));
  const kept = particularTo(source.settings)
    .filter(({ key }) => !LEFT_OUT.test(key))
    .filter(({ key, value }) => !PUSH_TARGET.test(key) || value === '.' || remotes.has(value))
    .map(({ key, value }): [string, string] => {
      const isRelative = REMOTE_URL.test(key) && /^\.\.?[/\\]./.test(value);
      return [key, isRelative ? resolve(asBytes(source.root), value) : value];
    });
  const hooks = settingOf(source, 'core.hookspath');
  const ownHooks = hooks && (hasRelativeHooksPath(source) ? hooks : join(gitFolder, 'hooks'));
  const own = {
    'core.bare': 'false',
    ...NO_BACKGROUND_WORK,
    ...(ownHooks && { 'core.hookspath': asBytes(ownHooks) }),
    ...Object.fromEntries([...remotes].map((name) => [`remote.${name}.pushurl`, NO_PUSH])),
  };
  return Buffer.from([...kept, ...Object.entries(own)].map(render).join(''), 'latin1');
}
