/** Compares as JSON, since `stored` has been through the store. */
export function differ(stored: unknown, loaded: unknown): boolean {
  return JSON.stringify(stored) !== JSON.stringify(loaded);
}
