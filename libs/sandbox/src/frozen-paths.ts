/** Each path is a mount, and the time to start grows with their number. */
const MOST_PATHS = 100;

const MANIFESTS =
  /^(package\.json|Cargo\.toml|pyproject\.toml|go\.mod|pom\.xml|build\.gradle.*|Makefile|.*\.csproj)$/;

interface Folder {
  entries: Map<string, Folder | undefined>;
  hasPackage: boolean;
}

/**
 * The paths to make read-only so that none of the tracked files can change. Tests write their output beside tracked
 * files, so a folder is listed by its entries while there is room, and first one that leads to a package.
 */
export function frozenPaths(tracked: string[]): string[] {
  const frozen = new Map(treeOf(tracked).entries);
  for (const hasPackage of [true, false]) {
    // The loop also visits the entries that it adds, and so goes breadth first.
    for (const [path, folder] of frozen) {
      if (!folder || (hasPackage && !folder.hasPackage)) continue;
      if (frozen.size + folder.entries.size > MOST_PATHS) continue;
      frozen.delete(path);
      for (const [name, entry] of folder.entries) frozen.set(`${path}/${name}`, entry);
    }
  }
  return [...frozen.keys()];
}

function treeOf(files: string[]): Folder {
  const top: Folder = { entries: new Map(), hasPackage: true };
  for (const file of files) {
    const names = file.split('/');
    const last = names.pop() ?? '';
    let folder = top;
    for (const name of names) {
      const next = folder.entries.get(name) ?? { entries: new Map(), hasPackage: false };
      folder.entries.set(name, next);
      next.hasPackage ||= MANIFESTS.test(last);
      folder = next;
    }
    folder.entries.set(last, undefined);
  }
  return top;
}
