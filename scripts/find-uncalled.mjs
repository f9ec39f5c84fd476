// Fails for an export or a method that no product code uses. A rule with no caller passes its unit tests, and protects nobody.
// It goes by names, which takes no compiler, so a method is missed while another of the same name has a caller.
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

/** Users call what the package exports. */
const PUBLIC = /^libs\/(nestjs\/|sdk\/src\/public\.ts)/;
const PUBLIC_CLASSES = /^libs\/(nestjs|sdk)\//;
/** Nest and TypeORM call these. */
const CALLBACK =
  /^(constructor|on(Module|Application)\w+|beforeApplicationShutdown|canActivate|dispatchEvent|unwrap|down)$/;

const COMMENT = /^\s*(\/\*\*|\*|\/\/).*$/gm;
/** An import by name, a destructuring or a property. The last two cover methods, and what is imported lazily. */
const USE = /^import (?:type )?\{[^}]*\}|\{[^{}]*\}\)? =|\.\w+/gm;
const EXPORT = /^export (?:async |abstract )?(?:function\*?|const|class|type|interface) (\w+)/gm;
const CLASS = /^(?:export )?(?:abstract )?class [^]*?^\}/gm;
/** A method with a decorator is called by way of that. */
const METHOD = /(?<!^ {2}(?:@.*|\}?\))\n)^ {2}(?:(?:static|async|get|protected) )*\*?(\w+)[<(]/gm;

const wordsIn = (text) => text.match(/\w+/g) ?? [];
const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

const paths = globSync(['{apps,libs}/*/src/**/*.{ts,tsx}', 'bin/*'], {
  ignore: ['**/*.spec.*', '**/*.d.ts'],
});
const sources = paths.map((path) => ({ path, text: readFileSync(path, 'utf8').replace(COMMENT, '') }));
const used = new Set(sources.flatMap(({ text }) => (text.match(USE) ?? []).flatMap(wordsIn)));
const published = new Set(sources.flatMap(({ path, text }) => (PUBLIC.test(path) ? wordsIn(text) : [])));

const uncalled = sources.flatMap(({ path, text }) => {
  const words = wordsIn(text);
  const exports = namesIn(text, EXPORT).filter(
    (name) => words.indexOf(name) === words.lastIndexOf(name) && !published.has(name),
  );
  const classes = PUBLIC_CLASSES.test(path) ? [] : (text.match(CLASS) ?? []);
  const methods = classes.flatMap((body) => namesIn(body, METHOD)).filter((name) => !CALLBACK.test(name));
  return [...exports, ...methods].filter((name) => !used.has(name)).map((name) => `${path}: ${name}`);
});

for (const place of uncalled) console.error(`${place} is used by no product code; call it, or delete it`);
process.exitCode = uncalled.length > 0 ? 1 : 0;
