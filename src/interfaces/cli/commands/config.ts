import { openProject } from '../../../operations/project.ts';
import { configJsonSchema } from '../../../services/config/json-schema.ts';
import { configOrigins, type Origin } from '../../../services/config/origins.ts';
import { type GlobalOptions, indent, lines, paint, present, table } from '../terminal.ts';

function renderOrigins(origins: Origin[]): string {
  const groups = [...new Set(origins.map(({ source }) => source))].map((source) => {
    const own = origins.filter((origin) => origin.source === source);
    return lines(paint('bold', source), indent(table(own.map(({ key, value }) => [key, JSON.stringify(value)]))));
  });
  return groups.join('\n\n');
}

export async function config(options: GlobalOptions & { schema?: boolean }): Promise<number> {
  if (options.schema) present(options, configJsonSchema(), (schema) => JSON.stringify(schema, null, 2));
  else present(options, await configOrigins((await openProject(options.C ?? '.')).root), renderOrigins);
  return 0;
}
