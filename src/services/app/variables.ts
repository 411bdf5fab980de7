// The ports and the data folder of a checkout's services and application.

import { join } from 'node:path';
import { foldersOf } from '../ecosystems/folders.ts';
import type { RunningSettings } from './settings.ts';

type Variables = Record<string, string>;

export function dataFolderOf(checkout: string): string {
  return join(foldersOf(checkout).all, 'data');
}

/** The services take the first of a checkout's ports in their order, and the application takes the next. */
export function portsOf(
  { services = {} }: RunningSettings,
  { HIVE_PORTS = '' }: Variables,
): { services: number[]; app: number } {
  const ports = HIVE_PORTS.split(' ').map(Number);
  const { length } = Object.keys(services);
  return { services: ports.slice(0, length), app: ports[length] ?? 0 };
}

export function filledIn(wanted: Variables = {}, known: Variables): Variables {
  const fill = (value: string): string =>
    value.replace(/\$\{(HIVE_\w+)\}|\$(HIVE_\w+)/g, (whole, braced, bare) => known[braced ?? bare] ?? whole);
  return Object.fromEntries(Object.entries(wanted).map(([name, value]) => [name, fill(value)]));
}

/** Adds to a checkout's own variables those that lead to its services. */
export function withServiceVariables(settings: RunningSettings, checkout: string, own: Variables): Variables {
  if (!settings.services && !settings.app) return own;
  const ports = portsOf(settings, own).services.map(String);
  const services = Object.entries(settings.services ?? {});
  const named = services.map(([name], index) => [`HIVE_${name.toUpperCase()}_PORT`, ports[index]]);
  const known: Variables = { ...own, HIVE_DATA: dataFolderOf(checkout), ...Object.fromEntries(named) };
  const given = services.map(([, { env }], index) => filledIn(env, { ...known, HIVE_PORT: ports[index] ?? '' }));
  return Object.assign(known, ...given);
}
