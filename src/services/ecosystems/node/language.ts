import { childrenOf, descendants, type Language, prefix, words } from '../../source/language.ts';
import { COMPONENT } from '../../source/parse.ts';

const TYPES = words(`
  type_annotation type_alias_declaration interface_declaration type_arguments type_parameters ambient_declaration
  function_signature method_signature abstract_method_signature index_signature implements_clause asserts_annotation
  type_predicate_annotation accessibility_modifier override_modifier hash_bang_line`);
const STATEMENTS = words(`
  expression_statement return_statement throw_statement if_statement switch_statement for_statement for_in_statement
  while_statement do_statement break_statement continue_statement lexical_declaration variable_declaration`);
const DECLARATIONS = words('import_statement class_declaration abstract_class_declaration enum_declaration');
const LISTS = words('program statement_block switch_case switch_default');

export const language: Language = {
  tracer: 'node',
  grammars: {
    '.js': 'javascript',
    '.cjs': 'javascript',
    '.mjs': 'javascript',
    '.jsx': 'javascript',
    '.ts': 'typescript',
    '.cts': 'typescript',
    '.mts': 'typescript',
    '.tsx': 'tsx',
    '.vue': COMPONENT,
    '.svelte': COMPONENT,
  },
  isInert(node) {
    const { type } = node;
    if (TYPES.has(type)) return true;
    if (type === 'import_statement' || type === 'export_statement' || type.endsWith('port_specifier'))
      return /^((im|ex)port\s+)?type\s+[^\s,]/.test(node.text);
    if (type === 'public_field_definition') return !node.childForFieldName('value');
    if (type === 'expression_statement') return node.firstChild?.type === 'string';
    if (type === 'if_statement') return node.childForFieldName('condition')?.text === '(import.meta.vitest)';
    return (
      /^(as|satisfies)_expression$/.test(node.parent?.type ?? '') && node.startIndex > (node.parent?.startIndex ?? 0)
    );
  },
  isStatement(node) {
    if (node.type === 'export_statement') return childrenOf(node).some(({ type }) => STATEMENTS.has(type));
    if (!STATEMENTS.has(node.type) || !node.parent) return false;
    const { parent } = node;
    if (parent.type === 'for_statement') return parent.childForFieldName('body')?.id === node.id;
    return parent.type !== 'export_statement' && parent.type !== 'labeled_statement';
  },
  isDeclaration: ({ type }) => DECLARATIONS.has(type),
  functions: words('function_declaration generator_function_declaration method_definition'),
  mark: (marks) =>
    marks.flatMap(({ node, path }) => {
      // As a string, the call is hidden from type checkers and bundlers.
      const call = `process.getBuiltinModule('fs').appendFileSync(${path}, '')`;
      return prefix(node, `Function(${JSON.stringify(call)})();`, LISTS.has(node.parent?.type ?? ''));
    }),
  faults: { true: 'true', false: 'false', nothing: '{}', noValue: 'undefined' },
  importsOf: (root) =>
    descendants(root, ['string']).flatMap(({ parent, text }) => {
      const callee = parent?.type === 'arguments' ? parent.parent?.childForFieldName('function')?.text : undefined;
      const isImport = /^(im|ex)port_statement$/.test(parent?.type ?? '') || /^(require|import)$/.test(callee ?? '');
      return isImport ? text.slice(1, -1) : [];
    }),
  testsOf(root) {
    const calls = descendants(root, ['call_expression']).flatMap((node) => {
      const [title, ...rest] = childrenOf(node.childForFieldName('arguments'));
      const body = rest.find(({ type }) => type.includes('function'))?.childForFieldName('body');
      return body && title?.type.endsWith('string') ? { title: title.text.slice(1, -1), nodes: [node], body } : [];
    });
    // A call around another is a suite. Its next in the order of the text then starts inside it.
    return calls.filter(({ body }, index) => (calls[index + 1]?.body.startIndex ?? body.endIndex) >= body.endIndex);
  },
};
