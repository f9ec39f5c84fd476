/** Compares two values as JSON, since one of them has been through the store. */
export function differ(stored: unknown, loaded: unknown): boolean {
  return JSON.stringify(stored) !== JSON.stringify(loaded);
}
