import { dirname, relative, resolve } from 'node:path';

const READS_CLOCK =
  "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']";

const noClock = {
  create: (context) => ({
    [READS_CLOCK]: (node) =>
      context.report({ node, message: 'Rules are pure: take the time as an argument.' }),
  }),
};

const ROOT = resolve(import.meta.dirname, '..');

/** A lib may import only those before it. */
const ORDER = `contracts workspace templates sandbox git engine sdk nestjs mcp access checkouts actions hooks
  tasks sessions agent-hooks workflows review landing remote github attention history`.split(/\s+/);

/** Such as `libs/tasks` or `apps/cli`. */
const folderOf = (path) => relative(ROOT, path).split('/').slice(0, 2).join('/');

function faultOf(file, source, isType) {
  const own = folderOf(file);
  if (source.startsWith('.')) {
    const other = folderOf(resolve(dirname(file), source));
    const composesServices = file.includes('/apps/cli/src/server/') && other.startsWith('apps/');
    return other === own || composesServices
      ? undefined
      : `Reach ${other} by an entry point, such as "#tasks/api".`;
  }
  if (!source.startsWith('#') || !own.startsWith('libs/')) return undefined;

  const [from, [to, part]] = [own.slice('libs/'.length), source.slice(1).split('/')];
  if (!ORDER.includes(from)) return `Give ${from} its place in the order in scripts/lint-rules.mjs.`;
  // The API's shapes are public, so any feature may name them. A worker calls that API through the SDK's client.
  const isExcepted = from === 'engine' ? to === 'sdk' : isType && (part === 'api' || from === 'sdk');
  return isExcepted || ORDER.indexOf(to) <= ORDER.indexOf(from)
    ? undefined
    : `${from} may not import ${to}, which is built on it. Move this code to ${to}, or have the app pass it in.`;
}

const oneDirection = {
  create: (context) => ({
    'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression': (node) => {
      const source = node.source?.value;
      const isType = (node.importKind ?? node.exportKind) === 'type';
      const message = typeof source === 'string' && faultOf(context.filename, source, isType);
      if (message) context.report({ node, message });
    },
  }),
};

export default { meta: { name: 'hookline' }, rules: { 'no-clock': noClock, 'one-direction': oneDirection } };
