import { graftTable } from '../../source/tables.ts';

/** Plugins, profiles and the properties that steer tests are test configuration; versions and dependencies are not. */
const FOR_TESTS =
  /^project\.(build|profiles|properties\.[\w.-]*(test|skip|surefire|failsafe|argLine|groups)[\w.-]*(?<!version))$/i;

export async function graftPom(code: string, tests: string): Promise<string> {
  const { XMLBuilder, XMLParser, XMLValidator } = await import('fast-xml-parser');
  if (![code, tests].every((text) => XMLValidator.validate(text) === true)) return tests;
  const options = { ignoreAttributes: false, parseTagValue: false, ignoreDeclaration: true };
  const parser = new XMLParser(options);
  const grafted = graftTable(parser.parse(code), parser.parse(tests), FOR_TESTS);
  return grafted ? new XMLBuilder(options).build(grafted) : code;
}
