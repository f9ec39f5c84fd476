import type { Access } from '#contracts/sandbox';

/**
 * The kernel tells nobody of a hidden file or a closed port, so those refusals are read from the errors that programs
 * print. Each is only a guess, until the machine confirms that the thing is there and the policy keeps it out.
 */

const ERROR =
  /No such file or directory|Directory nonexistent|ENOENT|Read-only file system|EROFS|Operation not permitted|EPERM|Connection refused|ECONNREFUSED|Failed to connect|not set|not defined|is required|is missing|unbound variable|KeyError/gi;
const WRITING = /read-only|EROFS|cannot (create|touch)|mkdir|nonexistent/i;
const CONNECTING = /refused|failed to connect/i;
const PATH = /(?<=^|[\s'"‘`(=])~?\/[^\s'"’`\\:,;()]+/g;
const PORT = /(?:(?:localhost|127\.0\.0\.1|::1\]?):|port[ =])(\d{2,5})\b/gi;
const VARIABLE = /\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/g;
/** A line break, as it is printed or as JSON escapes it. */
const LINE_BREAK = /\n|\\n/;

export const ERROR_REACH = 300;

export function suspectedRefusals(output: string): Access[] {
  return [...output.matchAll(ERROR)].flatMap(({ index }) => {
    const before = output.slice(Math.max(0, index - ERROR_REACH), index).split(LINE_BREAK);
    const [after = ''] = output.slice(index, index + ERROR_REACH).split(LINE_BREAK);
    return suspectsIn(`${before.at(-1)}${after}`);
  });
}

function suspectsIn(line: string): Access[] {
  if (CONNECTING.test(line))
    return [...line.matchAll(PORT)].map(([, value = '']) => ({ kind: 'port', value }));
  const kind = WRITING.test(line) ? 'write' : 'read';
  return [
    ...(line.match(PATH) ?? []).map((value): Access => ({ kind, value })),
    ...(line.match(VARIABLE) ?? []).map((value): Access => ({ kind: 'env', value })),
  ];
}
