// Bundles the compiled CLI and services into dist/bundle, unless the bundle is already newer than they are.
// Node takes far longer to find and link thousands of modules than to run them, and longer for ESM than for CommonJS.
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { URL, fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUNDLE = join(ROOT, 'dist/bundle');
/** These load WebAssembly or a native addon from their own folders. */
const EXTERNAL = ['@electric-sql/pglite', '@electric-sql/pglite/nodefs', 'fs-native-extensions'];
/** These libs, the features' rules and entry points only define exports, so a command skips the modules that it does not use. */
const WITHOUT_SIDE_EFFECTS =
  /\/dist\/libs\/((contracts|sdk|workspace)\/|[^/]+\/src\/([^/]+|[^/]+\/index)\.js$)/;

const packageFolderOf = (id) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
const isOurs = (id) => id.startsWith(join(ROOT, 'dist/'));

/** Keeps `import.meta.url` pointing at the compiled module, so that paths relative to it still hold. */
const originalUrls = {
  name: 'original-urls',
  transform: {
    filter: { code: 'import.meta.url' },
    handler(code, id) {
      if (!isOurs(id)) return undefined;
      const path = `require('node:path').join(__dirname, ${JSON.stringify(relative(BUNDLE, id))})`;
      return code.replaceAll('import.meta.url', `require('node:url').pathToFileURL(${path}).href`);
    },
  },
};

/** The sandbox's library starts `which` for each sandbox, to find a shell whose path it was given. That blocks the server. */
const withoutWhich = {
  name: 'without-which',
  load: {
    filter: { id: /sandbox-runtime\/dist\/utils\/which\.js$/ },
    handler: () =>
      "import which from 'which'; export const whichSync = (name) => which.sync(name, { nothrow: true });",
  },
};

/**
 * V8 clones the object that a literal starts with, and the clone gets a hidden class of its own with each further property.
 * On Node 20 that makes `{ ...event, position }` over ten times as slow as the same literal with its usual prototype
 * named in front, which changes nothing else.
 */
const withoutClones = {
  name: 'without-clones',
  transform: {
    filter: { code: '...' },
    async handler(code, id) {
      if (!isOurs(id)) return undefined;
      const { Visitor } = await import('rolldown/utils');
      const starts = [];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (second && first.type === 'SpreadElement') starts.push(first.start);
        },
      }).visit(this.parse(code));
      starts.sort((a, b) => a - b);
      return [0, ...starts]
        .map((start, index) => code.slice(start, starts[index]))
        .join('__proto__: Object.prototype, ');
    },
  },
};

/** Names a chunk after the module that it was made for, which is what a stack trace then shows. */
function chunkFileName({ name: group, facadeModuleId, moduleIds }) {
  if (group === 'client') return 'client.cjs';
  const id = facadeModuleId ?? moduleIds.at(-1) ?? 'runtime';
  const source = packageFolderOf(id) ?? (isOurs(id) ? id : basename(id));
  const name = source.replace(/^.*\/(node_modules\/@?|dist\/(apps|libs)\/)|\/src(?=\/)|(\/index)?\.js$/g, '');
  return `${name.replace(/\W+/g, '-').replace(/^-/, '')}.cjs`;
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** One entry with its chunks. `prefix` keeps their names apart from those of another entry. */
async function bundleEntry(input, dir, { prefix = '', withoutSideEffects }) {
  const { build } = await import('rolldown');
  const { output } = await build({
    cwd: ROOT,
    input,
    platform: 'node',
    tsconfig: false,
    checks: { ineffectiveChunkOptimization: false },
    external: EXTERNAL,
    // This package's main entry is UMD, whose calls to require cannot be followed.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    plugins: [originalUrls, withoutClones, withoutWhich],
    treeshake: { moduleSideEffects: [{ test: withoutSideEffects, sideEffects: false }] },
    onLog(level, log, report) {
      // Libraries try to import drivers and transports that Hookline neither installs nor uses.
      if (log.code !== 'UNRESOLVED_IMPORT') report(level, log);
      else if (!packageFolderOf(resolve(ROOT, log.id))) report('error', log);
    },
    output: {
      dir,
      format: 'cjs',
      strict: true,
      // Code from the cache cannot call import(), and one call would start the ESM loader.
      dynamicImportInCjs: false,
      codeSplitting: { groups: [{ name: 'client', tags: ['$initial'] }] },
      entryFileNames: '[name].cjs',
      chunkFileNames: (chunk) => prefix + chunkFileName(chunk),
      // Nest and TypeORM go by the names of classes.
      keepNames: true,
      comments: false,
    },
  });
  return output;
}

async function bundle() {
  // The bundle is made aside and then renamed, so that a half-written one never runs.
  const draft = `${BUNDLE}.${process.pid}`;
  const output = [
    ...(await bundleEntry({ hookline: 'dist/apps/cli/src/main.js' }, draft, {
      withoutSideEffects: WITHOUT_SIDE_EFFECTS,
    })),
    // `agents hook` shares no file with the other commands, so that it loads one small file and no more.
    ...(await bundleEntry({ 'agent-hook': 'dist/apps/cli/src/agent-hooks/main.js' }, draft, {
      prefix: 'agent-hook-',
      withoutSideEffects: /\/dist\/libs\//,
    })),
  ];
  const packages = new Set(
    output.flatMap(({ moduleIds = [] }) => moduleIds.flatMap((id) => packageFolderOf(id) ?? [])),
  );
  const licences = ['# Licences of the bundled packages', ...[...packages].sort().map(licenceOf)];
  writeFileSync(join(draft, 'licences.md'), `${licences.join('\n\n')}\n`);
  rmSync(BUNDLE, { recursive: true, force: true });
  renameSync(draft, BUNDLE);
}

const modified = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const inputs = ['dist/build.tsbuildinfo', 'package-lock.json', 'scripts/bundle.mjs'];
if (inputs.some((input) => modified(input) > modified('dist/bundle/hookline.cjs'))) await bundle();
