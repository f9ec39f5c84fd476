import { canonicalStatus } from '#contracts';
import { proseOf, splitFrontMatter } from '../../files/markdown.js';

const LONGEST = 500;
const IN_FRONT_MATTER = /^status[ \t]*:(.*?)(?:[ \t]#.*)?$/im;
/** The forms of a status line, of which the first that matches wins. No-break spaces are spaces. */
const IN_BODY = [
  // `**Status**: x`, `**Status:** x` or `Status: x`, also as an item of a list or in a quote.
  /^[^\S\n]*(?:[-*>][^\S\n]+)?[*_]{0,2}status[^\S\n]*(?:[*_]{1,2}[^\S\n]*)?[:：](.*)$/im,
  /\*\*status(?:\*\*:|:\*\*)(.*)$/im,
  /^#{1,6} +status *(?::|\n)\s*([^#\s].*)$/im,
  /^\| *[*_]{0,2}status[*_:]{0,3} *\|([^|\n]*)\|[ \t]*$(?!\n\|[ :]*-)/im,
];

const DECORATION = /^(?:[^\p{L}\p{N}[:]|\p{Extended_Pictographic}|\[[ x]\]|:[a-z\d_+-]+:|\d\ufe0f?\u20e3)+/iu;
const REMARK = new RegExp(
  [
    /[()\]{|·•—―…→⇒。，、；：！？（【✓✗\n]|\p{Extended_Pictographic}|\s:\w+:|[-=]>/u,
    // A dash or a slash that joins no words.
    /\s[-–/#]|[-–]\s|--/u,
    // The end of a sentence or a clause, but not `v1.2` or `Phase 1: Done`.
    /[.!?](?![\p{L}\p{N}])|[,;]|(?<!\d):/u,
    /(?<=[\p{L}\p{N}])(?:[*`"”]|_(?![\p{L}\p{N}]))/u,
    // The start of emphasis, code, a quotation or a link, unless the words before it need more: `Ready for **Review**`.
    /(?<!\b(?:in|on|for|to|of|not|under|needs)\s*)\s[*_`"“[]/u,
    /\s(?:(?:on|since|as of)\s)?(?:\d{4}[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})\b/u,
    /\s(?:(?:on|since|as of)\s)?(?:\d\d?\s)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|[eyt]|ust|t?ember|ober)?\.?\s\d/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'iu',
);
/** `Draft → Approved` is a status with its past, and `Approved → see the plan` one with a remark. */
const EARLIER_STATUSES = /^(?:[\p{L}*_` -]+(?:→|⇒|[-=]>)\s*)+(?=[*_`]*\p{Lu})/u;

/**
 * Front matter wins over the body, and the first line over later ones. `rest` is the text without the status.
 * `withRemark` is all that the status's line says, in the form of a status.
 */
export function splitStatus(text: string): { status?: string; withRemark: string; rest: string } {
  const { yaml = '', body } = splitFrontMatter(text);
  const prose = proseOf(body);
  const found = [IN_FRONT_MATTER.exec(yaml), ...IN_BODY.map((form) => form.exec(prose))].filter(
    (match) => match !== null,
  );
  const [line, written = ''] = found.find(([, value = '']) => statusIn(value) !== '') ?? found[0] ?? [];
  return {
    status: statusIn(written) || undefined,
    withRemark: canonicalStatus(written.slice(0, LONGEST)),
    rest: line === undefined ? text : text.replace(line, ''),
  };
}

function statusIn(written: string): string {
  const text = written
    .slice(0, LONGEST)
    .replace(/~~.*?~~|<(s|del|strike)>.*?<\/\1>/gi, '')
    .replace(/<\/\w+>|<br\s*\/?>/gi, '\n')
    .replace(/<(?:b|i|u|em|strong|code|kbd|mark|span|font|a|img|sub|sup|small)\b[^>]*>|&#?\w+;/gi, ' ')
    .replace(DECORATION, '')
    .replace(EARLIER_STATUSES, '')
    .replace(/^[^\p{L}\p{N}]+/u, '');
  return canonicalStatus(text.split(REMARK)[0] ?? '');
}
