import { graftParts, type Part } from '../../source/parts.ts';

const HEADER = /^[ \t]*\[\[?([\w"'. :-]+)\]\]?[ \t]*(?:#.*)?\r?$/gm;
const PYTHON_PACKAGING =
  /^(project(?!\.entry-points\.pytest11)|build-system|dependency-groups|metadata|options|bdist_wheel|tool\.(poetry|uv|setuptools|setuptools_scm|flit|maturin|pdm(?!\.scripts)|hatch(?!\.envs)))(\.|$)/;
const CARGO_TESTING = /^(test|profile|lints|workspace\.lints)(\.|$)/;
const CARGO_SWITCH = /^([ \t]*(autotests|test|doctest|harness|default-members)[ \t]*=[ \t]*(?:\[[^\]]*\]|.*).*\n?)/m;

interface Section {
  name: string;
  text: string;
}

/** TOML and INI are cut at their headers, which keeps all else as it was written. */
function sectionsOf(text: string): Section[] {
  const starts = [{ name: '', at: 0 }];
  for (const { 1: name = '', index } of text.matchAll(HEADER))
    starts.push({ name: name.replace(/["' ]/g, ''), at: index });
  return starts.map(({ name, at }, index) => ({ name, text: text.slice(at, starts[index + 1]?.at) }));
}

function pythonParts(file: string): Part[] {
  return sectionsOf(file).map(({ name, text }) => ({ text, key: PYTHON_PACKAGING.test(name) ? undefined : name }));
}

/** For pyproject.toml and setup.cfg, where all that is not packaging configures some tool. */
export function graftPythonProject(code: string, tests: string): string {
  return graftParts(pythonParts(code), pythonParts(tests));
}

function cargoSectionParts({ name, text }: Section): Part[] {
  if (CARGO_TESTING.test(name)) return [{ text, key: name }];
  const [before = '', line, key] = text.split(CARGO_SWITCH, 3);
  if (!line || !/^(package|lib|bin|workspace)$/.test(name)) return [{ text }];
  const rest = text.slice(before.length + line.length);
  return [{ text: before }, { text: line, key: `${name}=${key}` }, ...cargoSectionParts({ name, text: rest })];
}

export function graftCargoToml(code: string, tests: string): string {
  const present = sectionsOf(code).flatMap(cargoSectionParts);
  // A switch that was removed has no place to go back to, and without it more tests run, not fewer.
  const wanted = sectionsOf(tests)
    .flatMap(cargoSectionParts)
    .filter(({ key }) => !key?.includes('=') || present.some((part) => part.key === key));
  return graftParts(present, wanted);
}
