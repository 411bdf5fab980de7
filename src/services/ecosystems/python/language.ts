import { childrenOf, descendants, insert, type Language, testFunction, words } from '../../source/language.ts';

const INERT = words('type type_parameter type_alias_statement future_import_statement line_continuation');
const DOCSTRINGS = words('string concatenated_string ellipsis');
const DECLARATIONS = words('global_statement nonlocal_statement pass_statement');

export const language: Language = {
  tracer: 'python',
  grammars: { '.py': 'python' },
  isInert(node) {
    const { type } = node;
    if (type === 'expression_statement') return childrenOf(node).every((child) => DOCSTRINGS.has(child.type));
    if (type === 'if_statement')
      return (
        /^(\w+\.)?TYPE_CHECKING$/.test(node.childForFieldName('condition')?.text ?? '') &&
        !node.childForFieldName('alternative')
      );
    if (type === 'decorated_definition') return childrenOf(node).some(({ text }) => /^@(\w+\.)?overload$/.test(text));
    return INERT.has(type);
  },
  isStatement: ({ type, parent }) =>
    /^(block|module)$/.test(parent?.type ?? '') && /_(statement|definition)$/.test(type) && !DECLARATIONS.has(type),
  isDeclaration: ({ type }) => DECLARATIONS.has(type),
  functions: new Set(),
  mark(marks, root) {
    const source = ' '.repeat(root.startIndex) + root.text;
    return marks.map(({ node, path }) => {
      const before = source.slice(node.startIndex - node.startPosition.column, node.startIndex);
      const separator = before.trim() ? '; ' : `\n${before}`;
      return insert(node.startIndex, `__import__('io').FileIO(${path}, 'a').close()${separator}`);
    });
  },
  faults: { true: 'True', false: 'False', nothing: 'pass', noValue: 'None' },
  importsOf: (root) =>
    descendants(root, ['import_statement', 'import_from_statement']).flatMap((node) => {
      const [, dots = '', from = ''] = /^(\.*)(.*)/.exec(node.childForFieldName('module_name')?.text ?? '') ?? [];
      const start = dots && `./${'../'.repeat(dots.length - 1)}`;
      const names = node.childrenForFieldName('name').map((name) => name?.text.replace(/\s+as\s.*/s, ''));
      const modules = [from, ...names.map((name) => (from ? `${from}.${name}` : name))];
      return modules.flatMap((name) => (name ? start + name.replaceAll('.', '/') : []));
    }),
  testsOf: (root) =>
    descendants(root, ['function_definition'])
      .map((node) => testFunction(node, [node.parent?.type === 'decorated_definition' ? node.parent : node]))
      .filter(({ title }) => title.startsWith('test')),
};
