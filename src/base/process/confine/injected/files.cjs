// Guards the changes to files that Landlock does not cover: modes, owners, times, attributes, and the user's files in
// places that must stay writable.
'use strict';
const { constants, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { ERRORS } = require('./kernel.cjs');
const { DEVICES, SHARED_MEMORY } = require('./landlock.cjs');

/** @typedef {import('./seccomp.cjs').Request} Request */
/** @typedef {import('./kernel.cjs').CallName} CallName */
/** @typedef {'write' | 'make' | 'remove' | 'replace'} Effect */
/**
 * @typedef {object} Shape Which arguments of a call name its file.
 * @property {number} [descriptor] The file itself, or the folder where `path` starts.
 * @property {number} [path]
 * @property {number} [flags] May hold AT_SYMLINK_NOFOLLOW.
 * @property {boolean} [onLink] It acts on a link, not on the link's target.
 */

const AT_FDCWD = -100;
const AT_SYMLINK_NOFOLLOW = 0x100;
const PATH_MAX = 4096;
const WRITING = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT;
const AT = { descriptor: 0, path: 1 };

/** @type {[CallName[], Shape][]} */
const UNCOVERED = [
  // Landlock covers `truncate` only from Linux 6.2 on.
  [['chmod', 'chown', 'utime', 'utimes', 'setxattr', 'removexattr', 'truncate'], { path: 0 }],
  [['lchown', 'lsetxattr', 'lremovexattr'], { path: 0, onLink: true }],
  [['fchmod', 'fchown', 'fsetxattr', 'fremovexattr'], { descriptor: 0 }],
  [['fchmodat', 'futimesat'], AT],
  [['setxattrat', 'removexattrat'], { ...AT, flags: 2 }],
  [['fchmodat2', 'utimensat'], { ...AT, flags: 3 }],
  [['fchownat'], { ...AT, flags: 4 }],
];

/**
 * Landlock judges these by their folder, and does not tell what it refuses.
 * @type {[CallName[], Shape, Effect][]}
 */
const COVERED = [
  [['open', 'creat'], { path: 0 }, 'write'],
  [['openat'], AT, 'write'],
  [['mkdir'], { path: 0 }, 'make'],
  [['mkdirat'], AT, 'make'],
  [['unlink', 'rmdir'], { path: 0, onLink: true }, 'remove'],
  [['unlinkat'], { ...AT, onLink: true }, 'remove'],
  [['rename'], { path: 1, onLink: true }, 'replace'],
  [['renameat', 'renameat2'], { descriptor: 2, path: 3, onLink: true }, 'replace'],
];
/** @type {Partial<Record<CallName, { argument: number, bits: number }>>} */
const ONLY_WHEN = { open: { argument: 1, bits: WRITING }, openat: { argument: 2, bits: WRITING } };

/**
 * Resolves links as far as the path exists.
 * @param {string} path One character for each byte, since names need not be UTF-8.
 * @param {boolean} onLink
 * @returns {string}
 */
function realPath(path, onLink) {
  const inParent = () => join(realPath(dirname(path), false), Buffer.from(basename(path), 'latin1').toString());
  if (onLink && !path.endsWith('/')) return inParent();
  try {
    return realpathSync.native(Buffer.from(path, 'latin1'));
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENAMETOOLONG') throw error;
    return inParent();
  }
}

/**
 * The real path of what a thread means by `name`.
 * @param {number} thread
 * @param {string} name
 */
function resolveFor(thread, name, descriptor = AT_FDCWD, onLink = false) {
  const start = `/proc/${thread}/${descriptor === AT_FDCWD ? 'cwd' : `fd/${descriptor}`}`;
  if (name === '') return readlinkSync(start);
  const absolute = name.startsWith('/') ? name : `${start}/${name}`;
  return realPath(absolute.replace(/^\/proc\/(thread-)?self\/|^\/dev\/(?=fd\/)/, `/proc/${thread}/`), onLink);
}

/**
 * @param {Request} request
 * @param {Shape} shape
 */
function fileOf(request, { descriptor, path, flags, onLink }) {
  const address = path === undefined ? 0n : request.pointer(path);
  const bytes = address ? request.read(address, PATH_MAX) : Buffer.of(0);
  return resolveFor(
    request.thread,
    bytes.toString('latin1', 0, bytes.indexOf(0)),
    descriptor === undefined ? AT_FDCWD : request.int(descriptor),
    onLink || (flags !== undefined && (request.int(flags) & AT_SYMLINK_NOFOLLOW) !== 0),
  );
}

/**
 * @param {string[]} places
 * @param {string} path
 */
function isWithin(places, path) {
  return places.some((place) => `${path}/`.startsWith(join(place, '/')));
}

/**
 * Whether a file had a second name before the command started, as one from pnpm's or uv's store has.
 * @param {string} path
 */
function isLinkedElsewhere(path) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() && stats.nlink > 1 && stats.mtimeMs < performance.timeOrigin);
}

/**
 * @param {import('../protocol.ts').Rules} rules
 * @param {(refusal: import('../protocol.ts').Refusal) => void} note
 * @returns {import('./seccomp.cjs').Guard[]}
 */
function fileGuards({ write, explain }, note) {
  const usersMemory = existsSync(SHARED_MEMORY)
    ? readdirSync(SHARED_MEMORY).map((name) => join(SHARED_MEMORY, name))
    : [];
  /** @param {string} path */
  const isOwn = (path) =>
    !path.startsWith('/') || isWithin(write, path) || (dirname(path) === SHARED_MEMORY && !usersMemory.includes(path));

  const uncovered = UNCOVERED.flatMap(([names, shape]) => {
    /** @param {Request} request */
    const judge = (request) => {
      const target = fileOf(request, shape);
      // A file that is open but has no name any more is nobody else's.
      if (isOwn(target) || target.endsWith(' (deleted)')) return isLinkedElsewhere(target) ? ERRORS.EACCES : 0;
      if (!existsSync(target)) return ERRORS.ENOENT;
      note({ kind: 'write', target });
      return ERRORS.EACCES;
    };
    return names.map((name) => ({ name, judge }));
  });

  /** @type {(target: string, effect: Effect) => number} */
  function judgeChange(target, effect) {
    if (isOwn(target)) return effect === 'write' && isLinkedElsewhere(target) ? ERRORS.EACCES : 0;
    const failsAnyway = effect === (existsSync(target) ? 'make' : 'remove');
    if (failsAnyway || isWithin([...DEVICES, '/proc'], target)) return 0;
    note({ kind: 'write', target });
    return isWithin(usersMemory, target) ? ERRORS.EACCES : 0;
  }

  const covered = COVERED.flatMap(([names, shape, effect]) => {
    /** @param {Request} request */
    const judge = (request) => {
      try {
        return judgeChange(fileOf(request, shape), effect);
      } catch {
        // Landlock decides.
        return 0;
      }
    };
    // Each held call costs time, so the others are held only where there is something to tell or to keep.
    const isHeld = effect === 'write' || explain || usersMemory.length > 0;
    return isHeld ? names.map((name) => ({ name, judge, when: ONLY_WHEN[name] })) : [];
  });

  return [...uncovered, ...covered];
}

module.exports = { fileGuards, isWithin, resolveFor };
