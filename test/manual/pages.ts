// The manual's pages that are made from the code.
import { defineProgram } from '../../src/interfaces/cli/program.ts';
import { configJsonSchema } from '../../src/services/config/json-schema.ts';
import { DEFAULTS } from '../../src/services/config/schema.ts';

const code = (text) => `\`${text}\``;
const choices = (values) => values.map(code).join(', ');
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const withDefault = (value) => (value === undefined || typeof value === 'object' ? '' : ` Default: ${code(value)}.`);

function optionLines(command) {
  const options = command.options.filter(({ hidden }) => !hidden);
  const chosen = command.registeredArguments.filter(({ argChoices }) => argChoices);
  return [...chosen, ...options].map((one) => {
    const parts = [one.description, one.argChoices && `one of ${choices(one.argChoices)}`].filter(Boolean);
    return `- ${code(one.flags ?? one.name())}: ${sentence(parts.join('; '))}${withDefault(one.defaultValue)}`;
  });
}

function commandBlocks(command, parent = 'hive') {
  const name = `${parent} ${command.name()}`;
  const usage = `${name} ${command.usage().replace(/\[options\] ?/, '')}`.trim();
  return [
    `**${code(usage)}**: ${sentence(command.description())}`,
    optionLines(command).join('\n'),
    ...command.commands.flatMap((subcommand) => commandBlocks(subcommand, name)),
  ].filter(Boolean);
}

export function commandList() {
  const program = defineProgram();
  const groups = [...new Set(program.commands.map((command) => command.helpGroup()))].flatMap((group) => [
    `## ${group.replace(':', '')}`,
    ...program.commands.filter((command) => command.helpGroup() === group).flatMap((one) => commandBlocks(one)),
  ]);
  return [optionLines(program).join('\n'), ...groups].join('\n\n');
}

const variantsOf = (schema) => (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
const valuesOf = (schema) => schema.enum ?? (schema.const === undefined ? [] : [schema.const]);

function typeOf(schema) {
  const names = variantsOf(schema).map((one) => {
    if (valuesOf(one).length > 0) return choices(valuesOf(one));
    if (one.type === 'array') return `list of ${typeOf(one.items)}`;
    if (one.propertyNames?.enum) return `map with the keys ${choices(one.propertyNames.enum)}`;
    return { object: 'map', string: 'text', integer: 'number' }[one.type] ?? one.type;
  });
  return [...new Set(names)].join(' or ');
}

/** Every key below the schema. Where `type` chooses between sets of keys, `types` names the sets that have it. */
export function settings(schema = configJsonSchema(), path = '') {
  const variants = variantsOf(schema);
  const found = variants.flatMap(({ properties = {}, additionalProperties, items }) => [
    ...Object.entries(properties).flatMap(([name, value]) => {
      const key = path ? `${path}.${name}` : name;
      const types = variants.length > 1 && properties.type ? valuesOf(properties.type) : [];
      return [{ key, value, types }, ...settings(value, key)];
    }),
    ...(additionalProperties ? settings(additionalProperties, `${path}.NAME`) : []),
    ...(items ? settings(items, `${path}[]`) : []),
  ]);
  return [...new Set(found.map(({ key }) => key))].map((key) => {
    const same = found.filter((one) => one.key === key);
    const value = { anyOf: same.map((one) => one.value), description: same[0].value.description };
    return { key, value, types: same.flatMap(({ types }) => types) };
  });
}

function settingLine({ key, value, types }) {
  const names = key.split('.');
  const depth = names.filter((name) => !name.startsWith('NAME')).length - 1;
  const type = typeOf(value);
  if (!value.description) return `${'  '.repeat(depth)}- ${code(key)}: ${types.map(code).join(', ')}.`;
  const only = types.length > 0 ? `; for ${types.length > 6 ? `all but ${missing(key, types)}` : choices(types)}` : '';
  const initial = names.reduce((parent, name) => parent?.[name], DEFAULTS);
  return `${'  '.repeat(depth)}- ${code(key)} (${type}${only}): ${value.description}.${withDefault(initial)}`;
}

/** The types that lack the key. */
function missing(key, types) {
  const all = settings().find((one) => one.key === key.replace(/[^.]+$/, 'type')).types;
  return choices(all.filter((type) => !types.includes(type)));
}

export const settingList = () => settings().map(settingLine).join('\n');
