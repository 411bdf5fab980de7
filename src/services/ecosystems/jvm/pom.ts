import { graftParts, type Part } from '../../source/parts.ts';

const COMMENT_OR_BUILD = /(<!--[\s\S]*?-->|<profiles>[\s\S]*?<\/profiles>|<build>[\s\S]*?<\/build>)/;
const TEST_PROPERTY =
  /(<(?:[\w.-]*(?:[tT]est|[sS]kip|surefire|failsafe|argLine|[gG]roups)[\w.-]*)(?<![vV]ersion)>[^<]*<\/[\w.-]+>)/;

function partsOf(xml: string): Part[] {
  return xml.split(COMMENT_OR_BUILD).flatMap((text, index): Part[] => {
    if (index % 2 === 0)
      return text.split(TEST_PROPERTY).map((piece, at) => ({ text: piece, key: at % 2 ? 'property' : undefined }));
    return [{ text, key: text.startsWith('<!--') ? undefined : text.slice(0, text.indexOf('>')) }];
  });
}

/** Plugins, profiles and the properties that steer tests are test configuration; versions and dependencies are not. */
export function graftPom(code: string, tests: string): string {
  const present = partsOf(code);
  const wanted = partsOf(tests);
  const end = code.lastIndexOf('</project>');
  if (end < 0) return tests;
  const missing = wanted.filter(({ key }) => key && !present.some((part) => part.key === key));
  const join = (parts: Part[]): string => parts.map((part) => part.text).join('');
  const properties = join(missing.filter(({ key }) => key === 'property'));
  const elements = join(missing.filter(({ key }) => key !== 'property'));
  const grafted = graftParts(
    present,
    wanted.filter((part) => !missing.includes(part)),
  );
  const hasProperties = grafted.includes('</properties>');
  const added = properties && !hasProperties ? `<properties>${properties}</properties>` : '';
  return grafted
    .replace('</properties>', (tag) => properties + tag)
    .replace(/<\/project>(?![\s\S]*<\/project>)/, (tag) => added + elements + tag);
}
