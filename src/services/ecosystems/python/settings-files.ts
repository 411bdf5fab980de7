// In these files, all that is not packaging configures some tool.
import { graftParts, type Part } from '../../source/parts.ts';
import { graftToml } from '../../source/tables.ts';

const TOOL_TABLES =
  /^(project\.entry-points\.pytest11|tool\.(hatch\.envs|pdm\.scripts|(?!(poetry|uv|setuptools(_scm)?|flit|maturin|pdm|hatch)$)[^.]+))$/;
const PACKAGING_SECTION = /^(metadata|options|bdist_wheel)(\.|$)/;

export function graftPyproject(code: string, tests: string): Promise<string> {
  return graftToml(code, tests, TOOL_TABLES);
}

function sectionsOf(ini: string): Part[] {
  return ini.split(/^(?=\[)/m).map((text) => {
    const name = /^\[(.*?)\]/.exec(text)?.[1] ?? '';
    return { text, key: PACKAGING_SECTION.test(name) ? undefined : name };
  });
}

export function graftSetupCfg(code: string, tests: string): string {
  return graftParts(sectionsOf(code), sectionsOf(tests));
}
