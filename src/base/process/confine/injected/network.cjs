// Lets the command reach the servers that its own processes run, and those that the rules name.
'use strict';
const { existsSync, readFileSync } = require('node:fs');
const { BlockList, isIPv6 } = require('node:net');
const { openFiles, targetOf } = require('./family.cjs');
const { isWithin, resolveFor } = require('./files.cjs');
const { ERRORS, call, struct } = require('./kernel.cjs');

/** @typedef {import('./seccomp.cjs').Request} Request */

const [AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [0, 1, 2, 10, 16];
const LONGEST_ADDRESS = 128;
const MMSGHDR_BYTES = 64;
const MOST_MESSAGES = 1024;
const LISTENING = '0A';
const DNS_PORT = 53;

/** @param {string} name A table in /proc/net. One for IPv6 is missing where that is switched off. */
function rowsOf(name) {
  const text = existsSync(`/proc/net/${name}`) ? readFileSync(`/proc/net/${name}`, 'latin1') : '';
  return text
    .split('\n')
    .slice(1, -1)
    .map((line) => line.trim().split(/ +/));
}

/**
 * The inodes of the sockets that would get what is sent to a port.
 * @param {string} protocol
 * @param {number} port
 */
function serversAt(protocol, port) {
  return [...rowsOf(protocol), ...rowsOf(`${protocol}6`)]
    .filter(([, local = '']) => Number.parseInt(local.slice(-4), 16) === port)
    .filter(([, , , state]) => protocol === 'udp' || state === LISTENING)
    .map((row) => row[9]);
}

/** @param {string} name Of an abstract socket, with `@` for each zero byte. */
function serversNamed(name) {
  // A connection that is not accepted yet bears the server's name, and has no inode.
  return rowsOf('unix').flatMap((row) => (row.slice(7).join(' ') === name && row[6] !== '0' ? [row[6]] : []));
}

/** @type {Map<string, { link: string, socket: string }>} */
const ownServers = new Map();

/**
 * Remembers the answer while the server stays open, since the kernel's tables are slow to read.
 * @param {string} key
 * @param {() => (string | undefined)[]} listInodes
 */
function ownerOf(key, listInodes) {
  const seen = ownServers.get(key);
  if (seen && targetOf(seen.link) === seen.socket) return 'command';
  const sockets = listInodes().map((inode) => `socket:[${inode}]`);
  const [socket] = sockets;
  if (!socket) return 'nobody';
  const open = openFiles();
  if (!sockets.every((each) => open.has(each))) return 'other';
  ownServers.set(key, { socket, link: open.get(socket) ?? '' });
  return 'command';
}

/** @param {Request} request Its first argument is a socket. */
function protocolOf({ thread, int }) {
  const text = (/** @type {string} */ value) => struct(value.length + 1).fill(value, 0, value.length);
  const [link, attribute, name] = [text(`/proc/${thread}/fd/${int(0)}`), text('system.sockprotoname'), struct(32)];
  call('getxattr', link, attribute, name, name.length);
  return name.toString().startsWith('UDP') ? 'udp' : 'tcp';
}

/** @param {Buffer} address A `sockaddr_in` or `sockaddr_in6`. */
function hostOf(address) {
  if (address.readUInt16LE() === AF_INET) return address.subarray(4, 8).join('.');
  return address.toString('hex', 8, 24).replace(/(.{4})(?!$)/g, '$1:');
}

/** @param {string} host */
const familyOf = (host) => (isIPv6(host) ? 'ipv6' : 'ipv4');

/** @param {string[]} addresses */
function thisMachine(addresses) {
  const list = new BlockList();
  list.addSubnet('127.0.0.0', 8);
  for (const host of ['0.0.0.0', '::', '::1', ...addresses]) list.addAddress(host, familyOf(host));
  return list;
}

/**
 * @param {import('../protocol.ts').Rules} rules
 * @param {(refusal: import('../protocol.ts').Refusal) => void} note
 * @returns {import('./seccomp.cjs').Guard[]}
 */
function networkGuards(rules, note) {
  /** @type {BlockList | undefined} */
  let local;

  /**
   * @param {'reach' | 'network'} kind
   * @param {string} target
   */
  function refuse(kind, target) {
    note({ kind, target });
    return kind === 'reach' ? ERRORS.ECONNREFUSED : ERRORS.ENETUNREACH;
  }

  /** @type {(request: Request, address: Buffer) => number} */
  function judgeInternet(request, address) {
    const [host, port] = [hostOf(address), address.readUInt16BE(2)];
    local ??= thisMachine(rules.addresses);
    // A name server on this machine asks others.
    if (port === DNS_PORT || !local.check(host, familyOf(host))) return rules.network ? 0 : refuse('network', host);
    if (rules.ports.includes(port)) return 0;
    const protocol = protocolOf(request);
    const owner = ownerOf(`${protocol} ${port}`, () => serversAt(protocol, port));
    if (owner === 'other') return refuse('reach', String(port));
    // A firewall rule may forward a port on which nothing listens, as Docker's do.
    return owner === 'nobody' && protocol === 'tcp' ? ERRORS.ECONNREFUSED : 0;
  }

  /** @param {string} name With `@` for each zero byte. */
  function judgeAbstract(name) {
    const shown = name.replace(/@+$/, '');
    if (rules.sockets.includes(shown)) return 0;
    const owner = ownerOf(name, () => serversNamed(name));
    if (owner === 'other') return refuse('reach', shown);
    return owner === 'command' ? 0 : ERRORS.ECONNREFUSED;
  }

  /** @type {(request: Request, address: Buffer) => number} */
  function judgeUnix({ thread }, address) {
    const text = address.toString('latin1', 2);
    if (text.startsWith('\0')) return judgeAbstract(text.replaceAll('\0', '@'));
    const path = resolveFor(thread, text.split('\0')[0] ?? '');
    if (!existsSync(path)) return ERRORS.ENOENT;
    if (isWithin(rules.sockets, path) || isWithin(rules.write, path)) return 0;
    return refuse('reach', path);
  }

  /** @type {(request: Request, pointer: bigint, size: number, isConnect?: boolean) => number} */
  function judgeAddress(request, pointer, size, isConnect = false) {
    if (pointer === 0n || size === 0) return 0;
    const address = request.read(pointer, Math.min(size, LONGEST_ADDRESS));
    const family = address.readUInt16LE();
    if (family === AF_UNIX) return judgeUnix(request, address);
    if (family === AF_INET || family === AF_INET6) return judgeInternet(request, address);
    // Connecting to no address ends a connection.
    return family === AF_NETLINK || (family === AF_UNSPEC && isConnect) ? 0 : ERRORS.ENETUNREACH;
  }

  /** @type {(request: Request, count: number) => number} */
  function judgeMessages(request, count) {
    for (let index = 0; index < Math.min(count, MOST_MESSAGES); index++) {
      const header = request.read(request.pointer(1) + BigInt(index * MMSGHDR_BYTES), 12);
      const error = judgeAddress(request, header.readBigUInt64LE(), header.readUInt32LE(8));
      if (error) return error;
    }
    return 0;
  }

  return [
    { name: 'connect', judge: (request) => judgeAddress(request, request.pointer(1), request.int(2), true) },
    {
      name: 'sendto',
      when: { argument: 5, bits: 0xffffffff },
      judge: (request) => judgeAddress(request, request.pointer(4), request.int(5)),
    },
    { name: 'sendmsg', judge: (request) => judgeMessages(request, 1) },
    { name: 'sendmmsg', judge: (request) => judgeMessages(request, request.int(2) >>> 0) },
  ];
}

module.exports = { networkGuards };
