const MIGRATION =
  /(^|\/)(migrations?|db\/(migrate|changelog)|alembic\/versions|drizzle)\/(?!(.*\/)?(__init__\.py|meta\/.*)$)/i;

export function isMigration(path: string): boolean {
  return MIGRATION.test(path);
}
