import {
  childrenOf,
  descendants,
  hasAncestor,
  insert,
  type Language,
  testFunction,
  words,
} from '../../source/language.ts';

const INERT = words('package_clause type_declaration');
const DECLARATIONS = words('import_declaration const_declaration');

export const language: Language = {
  tracer: 'go',
  grammars: { '.go': 'go' },
  isInert: ({ type }) => INERT.has(type),
  isStatement: (node) =>
    node.parent?.type === 'statement_list' &&
    // A jump to a label would pass by a mark before it.
    !/^(labeled_statement|const_declaration|block)$/.test(node.type) &&
    !hasAncestor(node, ({ type }) => type === 'const_declaration'),
  isDeclaration: ({ type }) => DECLARATIONS.has(type),
  functions: words('function_declaration method_declaration'),
  mark(marks, root) {
    const clause = childrenOf(root).find(({ type }) => type === 'package_clause');
    if (!clause || marks.length === 0) return [];
    // Every line keeps its number, for messages and for tests that look at them.
    return [
      insert(clause.endIndex, '; import hiveOs "os"; import hiveSync "sync"'),
      ...marks.flatMap(({ node, id, path }) => [
        insert(
          node.startIndex,
          `hiveOnce${id}.Do(func() { if err := hiveOs.WriteFile(${path}, nil, 0600); err != nil { panic(err) } }); `,
        ),
        insert(root.endIndex, `\nvar hiveOnce${id} hiveSync.Once\n`),
      ]),
    ];
  },
  faults: {
    true: 'true',
    false: 'false',
    nothing: '{}',
    noValue: 'nil',
    // Go refuses a variable that is no longer used.
    force: (condition, outcome) => `${outcome ? 'true ||' : 'false &&'} (${condition})`,
  },
  importsOf: (root) =>
    descendants(root, ['import_spec']).flatMap((node) => node.childForFieldName('path')?.text.slice(1, -1) ?? []),
  testsOf: (root) =>
    descendants(root, ['function_declaration', 'method_declaration'])
      .map((node) => testFunction(node))
      .filter(({ title }) => /^(Test|Fuzz|Example)/.test(title)),
};
