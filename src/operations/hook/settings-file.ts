import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { append, remove } from './json-edits.ts';
import type { Layout } from './programs.ts';

export interface Handler {
  type: 'command';
  command: string;
}

/** Matches Hive's command wherever Hive was installed when it was written. */
const OWN_COMMAND = /(^|[\s/\\'"])hive(\.js)?['"]? hook [a-z]+\b/;

function parseSettings(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
  }
  if (root?.type !== 'object') throw new Error('it does not hold a JSON object');
  return root;
}

function ownHandlers(text: string): Node[] {
  const events = findNodeAtLocation(parseSettings(text), ['hooks'])?.children ?? [];
  return events
    .flatMap((event) => event.children?.[1]?.children ?? [])
    .flatMap((group) => findNodeAtLocation(group, ['hooks'])?.children ?? group)
    .filter((handler) => OWN_COMMAND.test(String(findNodeAtLocation(handler, ['command'])?.value)));
}

/** Removes a handler, and with it the group, the event and the key `hooks` where they hold nothing else. */
function removeHandler(text: string, member: Node): string {
  const container = member.parent;
  if (!container) return text;
  const holder = container.parent?.type === 'property' ? container.parent : container;
  const isGroup = member.type === 'property' && container.parent?.type === 'array';
  const isEmptied = container.parent && (isGroup || container.children?.length === 1);
  return isEmptied ? removeHandler(text, holder) : remove(text, container, member);
}

export function withoutHook(text: string): string {
  const [handler] = ownHandlers(text);
  return handler ? withoutHook(removeHandler(text, handler)) : text;
}

function addHandler(text: string, event: string, group: object): string {
  const root = parseSettings(text);
  const hooks = findNodeAtLocation(root, ['hooks']);
  if (!hooks) return append(text, root, { [event]: [group] }, 'hooks');
  if (hooks.type !== 'object') throw new Error('"hooks" is not an object');
  const groups = findNodeAtLocation(hooks, [event]);
  if (!groups) return append(text, hooks, [group], event);
  if (groups.type !== 'array') throw new Error(`"hooks.${event}" is not a list`);
  return append(text, groups, group);
}

/** The settings with one handler of Hive's for each event, after the user's own. */
export function withHook(
  text: string,
  { events, isFlat }: Pick<Layout, 'events' | 'isFlat'>,
  handler: Handler,
): string {
  const present = ownHandlers(text).map((node) => findNodeAtLocation(node, ['command'])?.value);
  // Codex ties its trust in a hook to the hook's place, so one that is right already is not moved.
  if (present.length === events.length && present.every((command) => command === handler.command)) return text;
  const bare = withoutHook(text);
  const root = parseSettings(bare);
  const start = isFlat && !findNodeAtLocation(root, ['version']) ? append(bare, root, 1, 'version') : bare;
  return events.reduce((edited, event) => addHandler(edited, event, isFlat ? handler : { hooks: [handler] }), start);
}
