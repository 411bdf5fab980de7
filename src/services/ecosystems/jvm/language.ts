import { descendants, hasAncestor, type Language, prefix, testFunction, words } from '../../source/language.ts';

const INERT = words('package_declaration module_declaration annotation_type_declaration type_parameters throws');
const STATEMENTS = words(`
  expression_statement local_variable_declaration return_statement throw_statement if_statement for_statement
  enhanced_for_statement while_statement do_statement break_statement continue_statement yield_statement
  try_statement try_with_resources_statement synchronized_statement assert_statement switch_expression`);
const LISTS = words('block constructor_body switch_block_statement_group');
const DECLARATIONS = words('import_declaration class_declaration field_declaration');

export const language: Language = {
  grammars: { '.java': 'java' },
  isInert(node) {
    // Elsewhere type arguments can be read while the program runs, as in `new TypeToken<List<String>>() {}`.
    if (node.type === 'type_arguments') return hasAncestor(node, ({ type }) => type === 'formal_parameter');
    return INERT.has(node.type) || (node.type === 'method_declaration' && !node.childForFieldName('body'));
  },
  isStatement({ type, parent, id }) {
    if (!STATEMENTS.has(type) || !parent) return false;
    if (LISTS.has(parent.type)) return true;
    const isBody = ['body', 'consequence', 'alternative'].some((field) => parent.childForFieldName(field)?.id === id);
    return isBody && parent.type.endsWith('_statement');
  },
  isDeclaration: ({ type }) => DECLARATIONS.has(type),
  functions: words('method_declaration constructor_declaration'),
  mark: (marks) =>
    marks.flatMap(({ node, id, path }) =>
      prefix(
        node,
        `if (System.getProperties().put("hive.${id}", "") == null) { try { new java.io.File(${path}).createNewFile(); } catch (java.io.IOException hive) { throw new java.lang.Error(hive); } } `,
        LISTS.has(node.parent?.type ?? ''),
      ),
    ),
  faults: { true: 'true', false: 'false', nothing: '{}', noValue: 'null' },
  importsOf: (root) =>
    descendants(root, ['import_declaration']).flatMap((node) => node.namedChild(0)?.text.replaceAll('.', '/') ?? []),
  testsOf: (root) =>
    descendants(root, ['method_declaration'])
      .filter(({ firstChild }) => firstChild?.type === 'modifiers' && /@[\w.]*Test/.test(firstChild.text))
      .map((node) => testFunction(node)),
};
