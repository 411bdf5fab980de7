import type { Node } from '@vscode/tree-sitter-wasm';
import { descendants, hasAncestor, insert, type Language, prefix, testFunction, words } from '../../source/language.ts';

const INERT = words(`
  attribute_item inner_attribute_item struct_item enum_item union_item type_item associated_type
  function_signature_item type_parameters where_clause visibility_modifier`);

const TEST_ATTRIBUTE = /#\s*\[\s*(cfg\s*\(\s*(all\s*\((?:[^()]*,)?\s*)?test\b|(\w+::)*(test|rstest|test_case)\b)/;

/** With the comments among them. */
export function attributesOf(node: Node): Node[] {
  const before = node.previousNamedSibling;
  return before && /^attribute_item$|comment$/.test(before.type) ? [...attributesOf(before), before] : [];
}

export function isForTests(item: Node): boolean {
  return attributesOf(item).some(({ type, text }) => type === 'attribute_item' && TEST_ATTRIBUTE.test(text));
}

/** What the compiler works out cannot leave a mark. */
function isConstant(node: Node): boolean {
  if (/^(const_item|static_item|const_block)$/.test(node.type)) return true;
  return node.type === 'function_item' && /^[^(]*(\([\w :]*\))?\s*\bconst\b[^(]*\bfn\b/.test(node.text);
}

export const language: Language = {
  tracer: 'rust',
  grammars: { '.rs': 'rust' },
  isInert: (node) => INERT.has(node.type) || (/_item$|^use_declaration$|^macro_/.test(node.type) && isForTests(node)),
  isStatement(node) {
    const { type, parent } = node;
    const isArm = parent?.type === 'match_arm' && parent.childForFieldName('value')?.id === node.id && type !== 'block';
    const isListed =
      parent?.type === 'block' && !/_item$|^(use_declaration|macro_definition|label|empty_statement)$/.test(type);
    return (isArm || isListed) && !hasAncestor(node, isConstant);
  },
  isDeclaration: ({ type }) => /^(const_item|static_item|use_declaration|macro_definition)$/.test(type),
  functions: words('function_item match_arm'),
  mark: (marks) =>
    marks.flatMap(({ node, path }) => {
      const file = `hive::fs::OpenOptions::new().create(true).append(true).open(${path}).unwrap()`;
      const note = `hive::io::Write::write_all(&mut ${file}, hive::format!("{:?}\\n", hive::env::current_exe()).as_bytes()).unwrap()`;
      // A `no_std` crate has to name std. With an attribute, no lint calls that needless in other crates.
      const text = `{ #[doc(hidden)] extern crate std as hive; static HIVE: hive::sync::Once = hive::sync::Once::new(); HIVE.call_once(|| ${note}); }; `;
      if (node.parent?.type === 'match_arm') return prefix(node, text, false);
      return [insert((attributesOf(node)[0] ?? node).startIndex, text)];
    }),
  faults: { true: 'true', false: 'false', nothing: '{}', noValue: 'Default::default()' },
  importsOf: (root) =>
    descendants(root, ['mod_item'])
      .filter((node) => !node.childForFieldName('body') && !isForTests(node))
      .flatMap((node) => node.childForFieldName('name')?.text ?? []),
  testsOf: (root) =>
    descendants(root, ['function_item'])
      .filter(isForTests)
      .map((node) => testFunction(node, [...attributesOf(node), node])),
};
