// Later steps need stored text exactly, so a secret in it is encrypted and not hidden. The key is kept outside the
// repository, where a copy or an archive of the git folder does not take it along.

import { createCipheriv, createDecipheriv, createHmac, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const ENCRYPTED = /\[encrypted:([\w-]{38,})\]/g;

/** The longest first, so that a secret inside another does not split it. */
let secrets: string[] = [];
let key: Buffer | undefined;

function readKey(): Buffer {
  const file = join(envPaths('hive', { suffix: '' }).data, 'store.key');
  if (!existsSync(file)) {
    const fresh = `${file}.${randomUUID()}`;
    mkdirSync(dirname(file), { recursive: true });
    try {
      writeFileSync(fresh, randomBytes(32), { mode: 0o600, flush: true });
      // A link fails where another process was first, and that one's key then counts.
      linkSync(fresh, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(fresh, { force: true });
    }
  }
  return readFileSync(file);
}

/** Equal secrets give equal text, so that the store can still compare and search. */
function encrypt(secret: string): string {
  key ??= readKey();
  const nonce = createHmac('sha256', key).update(secret).digest().subarray(0, NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const parts = [nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()];
  return `[encrypted:${Buffer.concat(parts).toString('base64url')}]`;
}

function decrypt(encoded: string): string {
  const bytes = Buffer.from(encoded, 'base64url');
  try {
    key ??= readKey();
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    // The store was written with another key, as on another machine.
    return '[secret]';
  }
}

export function encryptInStore(values: string[]): void {
  // Most stored text is JSON, in which a secret may be escaped, and a number must stay one.
  const forms = values.flatMap((value) => (/^[\d.]+$/.test(value) ? [] : [value, JSON.stringify(value).slice(1, -1)]));
  secrets = [...new Set([...secrets, ...forms])].sort((a, b) => b.length - a.length);
}

export function withSecretsEncrypted(text: string): string {
  return secrets.reduce((all, secret) => (all.includes(secret) ? all.replaceAll(secret, encrypt(secret)) : all), text);
}

export function withSecretsDecrypted(text: string): string {
  return text.replace(ENCRYPTED, (_, encoded: string) => decrypt(encoded));
}
