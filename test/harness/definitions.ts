import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { formatDiagnostic } from '#contracts';
import { Definitions, loadWorkspace, reconcile } from '#hooks';

/** Loads files, named relative to `.hookline`, as the watcher would. */
export async function load(files: Record<string, string | Buffer>, inForce = new Definitions()) {
  const root = mkdtempSync(join(tmpdir(), 'hookline-files-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, '.hookline', name)), { recursive: true });
    writeFileSync(join(root, '.hookline', name), content);
  }
  const loaded = await loadWorkspace(root, inForce);
  rmSync(root, { recursive: true });
  const facts = reconcile(inForce, loaded);
  for (const fact of facts) inForce.apply(fact);
  const said = loaded.diagnostics.map((each) => formatDiagnostic(each).replace('.hookline/', ''));
  return { ...loaded, facts, said, names: loaded.hooks.map(({ name }) => name) };
}
