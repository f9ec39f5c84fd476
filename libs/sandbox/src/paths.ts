/** Both paths are absolute and normal. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function isWithinAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => isWithin(path, folder));
}

/** The longest of the folders that hold the path, or the empty string. */
export function nearestOf(path: string, folders: string[]): string {
  return folders.reduce(
    (best, each) => (isWithin(path, each) && each.length > best.length ? each : best),
    '',
  );
}
