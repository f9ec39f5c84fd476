import { relative } from 'node:path';
import ts from 'typescript';

/** TypeScript makes a new source file for each edit, so an editor never gets stale imports from this cache. */
const IMPORTS = new WeakMap();

/** The node that names a module in an import, a re-export, an `import()` call or an `import()` type. */
function specifierOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
    return node.arguments[0];
  return undefined;
}

/** The project's own files that a file imports. */
function importsOf(file, checker) {
  if (IMPORTS.has(file)) return IMPORTS.get(file);
  const imports = [];
  const visit = (node) => {
    const specifier = specifierOf(node);
    const target = specifier && checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
    if (target && !target.isDeclarationFile) imports.push({ specifier, name: target.fileName });
    ts.forEachChild(node, visit);
  };
  visit(file);
  IMPORTS.set(file, imports);
  return imports;
}

/** The shortest chain of imports from one file to another, as file names. */
function chainBetween(from, to, program) {
  const chains = new Map([[from, [from]]]);
  for (const [current, chain] of chains) {
    if (current === to) return chain;
    const file = program.getSourceFile(current);
    for (const { name } of file ? importsOf(file, program.getTypeChecker()) : [])
      if (!chains.has(name)) chains.set(name, [...chain, name]);
  }
  return undefined;
}

/**
 * Forbids import cycles, including those of type-only imports, which eslint-plugin-import's rule ignores.
 * It reads the program that the type-checked rules have built, so it parses nothing itself.
 */
export const noImportCycles = {
  meta: {
    type: 'problem',
    schema: [],
    messages: { cycle: 'Import cycle: {{files}}. Move what these files share into a file of its own.' },
  },
  create: (context) => ({
    Program(node) {
      const { program, esTreeNodeToTSNodeMap, tsNodeToESTreeNodeMap } = context.sourceCode.parserServices;
      const file = esTreeNodeToTSNodeMap.get(node);
      for (const { specifier, name } of importsOf(file, program.getTypeChecker())) {
        const chain = chainBetween(name, file.fileName, program);
        if (!chain) continue;
        const files = [file.fileName, ...chain].map((path) => relative(context.cwd, path)).join(' → ');
        context.report({ node: tsNodeToESTreeNodeMap.get(specifier), messageId: 'cycle', data: { files } });
      }
    },
  }),
};
