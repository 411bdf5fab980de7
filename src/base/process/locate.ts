import { resolve } from 'node:path';
import which from 'which';

export function isPath(program: string): boolean {
  return /[\\/]/.test(program);
}

/** The executable file that starting `program` in `cwd` would run. */
export function locate(program: string, cwd: string, path?: string): string | null {
  return which.sync(isPath(program) ? resolve(cwd, program) : program, { nothrow: true, path });
}
