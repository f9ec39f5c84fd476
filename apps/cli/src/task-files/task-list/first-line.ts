export interface FirstLine {
  hasBox: boolean;
  isTicked: boolean;
  isOptional: boolean;
  isParallel: boolean;
  isStruckOut: boolean;
  id?: string;
  /** `other` is a label such as `AC-001` or `T001-T005`, which checklists have as often as tasks do. */
  scheme?: 'spec-kit' | 'kiro' | 'other';
  /** The bracketed words before the title, such as `US1`. */
  labels: string[];
  title: string;
}

/** `T001`, `T012a`, `T005-1`, `TASK-7`. A match stops before the second half of `T001-T005`. */
export const SPEC_KIT_ID = String.raw`T(?:ASK)?-?\d[a-z\d]*(?:[._-](?!T\d)[a-z\d]+)*`;
/** `2`, `2.1`, `2.1a`. */
export const KIRO_ID = String.raw`\d+[a-z]?(?:\.\d+[a-z]?)*`;

const BOX = /^\[\s*([x✓✔✅~/>!?-]?)\uFE0F?\s*\](?!\()(\s?\\?\*(?=[\s\d]))?/iu;
/** The marks of bold text, and not the stars of a glob. */
const BOLD = /(?<![\w/*])\*\*(?=[^\s/*.])|(?<=[^\s/*])\*\*(?![\w/*])/g;
const LABEL = /`?(?:\[([^\][]{1,40})\](?!\()|\(P\))`?/g;
const EMOJI = String.raw`\p{Extended_Pictographic}\uFE0F?`;

const BEFORE_ID = new RegExp(
  String.raw`^(?:\s|~~|\d+\.(?= T\d{2})|${EMOJI}|(?!\[${SPEC_KIT_ID}\])${LABEL.source})*`,
  'iu',
);
const AFTER_ID = new RegExp(
  String.raw`^(?:[\s:：—–]|~~|[.)|-]+(?=\s)|\\?\*(?=\s)|${EMOJI}|${LABEL.source})*`,
  'u',
);
const IDS = [
  ['other', new RegExp(String.raw`^(${SPEC_KIT_ID}-${SPEC_KIT_ID})`, 'i')],
  ['spec-kit', new RegExp(String.raw`^(?:Task )?[[\x60_]*(${SPEC_KIT_ID})(?:\]\(\S*\)|[\]\x60_]*)`, 'i')],
  // Without its dot or the word "Task", a number is the start of a sentence.
  ['kiro', new RegExp(String.raw`^(?:Task |(?=\d+[a-z]?\.))(${KIRO_ID})(?:\.(?!\d)|(?![\w.%]))`, 'i')],
  ['other', /^\[?([A-Z]{1,6}-?(?:\d{3}|0\d)[a-z]?)\b\]?/],
] as const;

export function readFirstLine(source: string): FirstLine {
  const line = source.replace(BOLD, '').trim();
  const [box = '', mark = '', star] = BOX.exec(line) ?? [];
  const before = BEFORE_ID.exec(line.slice(box.length))?.[0] ?? '';
  const rest = line.slice(box.length + before.length);
  const [scheme, pattern] = IDS.find(([, each]) => each.test(rest)) ?? [];
  const [written = '', id] = pattern?.exec(rest) ?? [];
  const after = AFTER_ID.exec(rest.slice(written.length))?.[0] ?? '';
  const title = rest.slice(written.length + after.length);
  const labels = [...`${before}${after}`.matchAll(LABEL)].map(([, label = 'P']) => label.trim());
  return {
    hasBox: box !== '',
    isTicked: /[x✓✔✅]/iu.test(mark),
    isOptional: star !== undefined || /^\\?\*/.test(after),
    isParallel: labels.some(isParallelMark) || title.endsWith('[P]'),
    isStruckOut: `${before}${after}`.includes('~~'),
    id,
    scheme,
    labels: labels.filter((label) => label !== '' && !isParallelMark(label)),
    title: title.replace(/~~|\[P\]$/g, '').trim(),
  };
}

export function withoutBox(source: string): string {
  return source.replace(BOX, '').trimStart();
}

function isParallelMark(label: string): boolean {
  return label.toUpperCase() === 'P';
}
