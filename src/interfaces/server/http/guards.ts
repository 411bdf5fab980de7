import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { lockedPage } from './locked-page.ts';

const COOKIE_SECONDS = 365 * 24 * 3600;

function sha256(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function matches(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(sha256(given ?? ''), sha256(secret));
}

/** A foreign page reaches this server either from its own origin, or under its own name pointed at this address. */
export function sameSite(ownName: string): MiddlewareHandler {
  return async ({ req }, next) => {
    const host = req.header('host')?.toLowerCase() ?? '';
    const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
    if (name !== 'localhost' && name !== ownName.toLowerCase() && !isIP(name)) {
      throw new HTTPException(403, { message: 'Hive does not answer under that host name.' });
    }
    const origin = req.header('origin');
    if (origin !== undefined && origin !== `http://${host}`) {
      throw new HTTPException(403, { message: 'Hive does not answer pages of another origin.' });
    }
    await next();
  };
}

export function bearer(token: string): MiddlewareHandler {
  return async (context, next) => {
    if (!matches(context.req.header('authorization')?.replace(/^bearer +/i, ''), token)) {
      context.header('www-authenticate', 'Bearer');
      throw new HTTPException(401, { message: 'Send the token of "hive serve" as "Authorization: Bearer TOKEN".' });
    }
    await next();
  };
}

/**
 * The page's files need the token once, in the address. Browsers send a cookie to every port of a host, so the
 * cookie holds only a digest, which opens those files and not the API.
 */
export function pagePass(token: string): MiddlewareHandler {
  const pass = sha256(token).toString('hex');
  const name = `hive-${pass.slice(0, 8)}`;
  return async (context, next) => {
    const given = context.req.query('token');
    if (matches(given, token)) {
      setCookie(context, name, pass, { httpOnly: true, sameSite: 'Lax', maxAge: COOKIE_SECONDS });
    } else if (!matches(getCookie(context, name), pass)) {
      return context.html(lockedPage(given !== undefined), 401);
    } else if (given !== undefined) {
      // The page would store the wrong token in place of the good one that it has.
      const address = new URL(context.req.url);
      address.searchParams.delete('token');
      return context.redirect(address);
    }
    return next();
  };
}
