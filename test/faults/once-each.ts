/** Yields a sentence for each expected key that is not found exactly once, and for each other key that is found. */
export function* onceEach(what: string, expected: string[], found: string[]) {
  const counts = new Map(expected.map((key) => [key, 0]));
  for (const key of found) counts.set(key, (counts.get(key) ?? 0) + 1);
  const wanted = new Set(expected);
  for (const [key, count] of counts) {
    if (!wanted.has(key)) yield `${what} ${key} should not exist`;
    else if (count !== 1) yield `${what} ${key} exists ${count} times`;
  }
}
