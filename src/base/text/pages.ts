import { nameOfPage } from '../../core/pages.ts';
import type { Page } from '../../core/schemas/pages.ts';

function whatChanged({ changed, status, statusBefore, difference, phone, after }: Page): string {
  if (changed === null)
    return statusBefore === null ? 'has nothing to be compared with' : 'differs from itself at each visit';
  if (!changed) return 'looks as before';
  if (status !== statusBefore) return `answers ${status}, and answered ${statusBefore} before`;
  if (!after) return 'has another text';
  return phone.difference && !difference ? 'looks different on a phone' : 'looks different';
}

export function describePage(page: Page): string {
  const errors = page.errors.length > 0 ? ` It has new errors: ${page.errors.join('; ')}` : '';
  return `The page ${nameOfPage(page)} ${whatChanged(page)}.${errors}`;
}
