import { canonicalStatus } from '#contracts';
import { proseOf, splitFrontMatter } from '#hooks';

const IN_FRONT_MATTER = /^status[ \t]*:(.*?)(?:[ \t]#.*)?$/im;
/** The usual form comes first, and wins. No-break spaces are spaces. */
const IN_BODY = [
  // `**Status**: x`, `**Status:** x` or `Status: x`, also as an item of a list or in a quote.
  /^[^\S\n]*(?:[-*>][^\S\n]+)?[*_]{0,2}status[^\S\n]*(?:[*_]{1,2}[^\S\n]*)?:(.*)$/im,
  // In bold, anywhere on a line.
  /\*\*status(?:\*\*:|:\*\*)(.*)$/im,
  // A heading, with the status in it or under it.
  /^#{1,6} +status *(?::|\n)\s*([^#\s].*)$/im,
  // A table's row of two cells.
  /^\| *[*_]{0,2}status[*_:]{0,3} *\|([^|\n]*)\|[ \t]*$(?!\n\|[ :]*-)/im,
];

/** A spec's status, and its text without it. Front matter wins over the body, and the first line over later ones. */
export function splitStatus(text: string): { status?: string; rest: string } {
  const { yaml = '', body } = splitFrontMatter(text);
  const prose = proseOf(body);
  const found = [IN_FRONT_MATTER.exec(yaml), ...IN_BODY.map((form) => form.exec(prose))].filter(
    (match) => match !== null,
  );
  const [line, written = ''] = found.find(([, value = '']) => statusIn(value) !== '') ?? found[0] ?? [];
  return { status: statusIn(written) || undefined, rest: line === undefined ? text : text.replace(line, '') };
}

/** Without what is struck out, a link's address, or a remark or another field that follows it. */
function statusIn(written: string): string {
  const [own = ''] = written
    .slice(0, 500)
    .replace(/~~.*?~~|<br\s*\/?>/gi, '')
    .split(/(?<=[\p{L}\p{N}].*)(?:[(|·]|\s[–—]\s|\*\*[^*]+(?:\*\*:|:\*\*))/u);
  return canonicalStatus(own);
}
