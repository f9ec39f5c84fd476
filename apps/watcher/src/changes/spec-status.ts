import { canonicalStatus } from '#contracts';
import { splitFrontMatter } from '#hooks';

const IN_FRONT_MATTER = /^status[ \t]*:(.*?)(?:[ \t]#.*)?$/im;
/** `**Status**: x`, `**Status:** x` or `Status: x`, also as an item of a list or in a quote. */
const IN_BODY = /^[^\S\n]*(?:[-*>][^\S\n]+)?[*_]{0,2}status[^\S\n]*(?:[*_]{1,2}[^\S\n]*)?:(.*)$/im;
const NOT_PROSE = /^ *(```|~~~)[^]*?^ *\1|<!--[^]*?-->/gm;

/** A spec's status, and its text without it. Front matter wins over the body, and the first line over later ones. */
export function splitStatus(text: string): { status?: string; rest: string } {
  const { yaml = '', body } = splitFrontMatter(text);
  const [line, written = ''] = IN_FRONT_MATTER.exec(yaml) ?? IN_BODY.exec(body.replace(NOT_PROSE, '')) ?? [];
  const status = canonicalStatus(written.replace(/<br\s*\/?>/gi, '')) || undefined;
  return { status, rest: line === undefined ? text : text.replace(line, '') };
}
