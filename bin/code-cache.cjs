// Keeps V8's compiled form of the bundle's files between runs, which Node 20 cannot do by itself.
// The cache is inside the bundle's folder, so that only someone who can change the code can change the cache.
/* global __dirname, process */
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { setImmediate } = require('node:timers');
const { Script } = require('node:vm');

const BUNDLE = join(__dirname, '../dist/bundle');

/** V8 checks its own version and flags, but only the length of the source: so the name has the file's change time. */
function cachePathOf(file) {
  const name = [basename(file), fs.statSync(file).ctimeMs, process.version, process.execArgv.length];
  return join(BUNDLE, `${name.join('-')}.cache`);
}

function save(path, script) {
  const draft = `${path}.${process.pid}.cache`;
  try {
    fs.accessSync(BUNDLE, fs.constants.W_OK);
    fs.writeFileSync(draft, script.createCachedData());
    fs.renameSync(draft, path);
  } catch {
    // A read-only or full disk only makes the next start slower.
    fs.unlink(draft, () => undefined);
  }
}

const loadWithoutCache = require.extensions['.js'];

require.extensions['.cjs'] = (module, file) => {
  if (dirname(file) !== BUNDLE) return loadWithoutCache(module, file);
  const path = cachePathOf(file);
  const cachedData = fs.existsSync(path) ? fs.readFileSync(path) : undefined;
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  // V8 compiles a function when it is first called, so the cache is saved after the file has run.
  if (script.cachedDataRejected !== false) setImmediate(save, path, script);
  script.runInThisContext()(module.exports, (name) => module.require(name), module, file, BUNDLE);
};
