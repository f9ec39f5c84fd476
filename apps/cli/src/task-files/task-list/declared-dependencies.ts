import { proseOf } from '#hooks';
import { KIRO_ID, SPEC_KIT_ID } from './first-line.js';

/** One task, or the range of tasks from `from` to `to`. */
export interface Reference {
  from: string;
  to?: string;
}

const ID = `(?:${SPEC_KIT_ID}|${KIRO_ID})`;
const REFERENCE = String.raw`(${ID})(?:(?: ?(?:[-–—~]|\.{2,3}) ?| (?:to|through) )(${ID}))?`;
const SEPARATOR = String.raw`(?:[ ,;&+/]|\band\b|\btasks?\b)`;
/** A bare number counts only after the words that can mean nothing else: "after 2 seconds" names no task. */
const INTRODUCTION =
  String.raw`\b(?:depends(?: on| upon)?|dependent on|dependenc(?:y|ies)(?= ?:)|deps|blocked by)[: ]+` +
  String.raw`|\b(?:after|requires|needs|prerequisites?)[: ]+(?=T\d|tasks? )`;
const DECLARATION = new RegExp(`(?:${INTRODUCTION})((?:${SEPARATOR}{0,8}${REFERENCE}\\b)+)`, 'gi');
/** A remark after an id, as in "T001 (the schema), T002". */
const REMARK = /(?<=\d[a-z]?) \((?![^()]*\bT?\d)[^()]*\)(?=,| and )/gi;

export function declaredDependencies(markdown: string): Reference[] {
  const text = proseOf(markdown)
    .replace(/[*_`[\]]/g, '')
    .replace(/:\s*\n\s*- /g, ': ')
    .replace(/(?<=\d[a-z]?)\s*\n\s*- (?=T\d+[a-z]?\s*$)/gim, ', ')
    .replace(/\s*\n\s*(?=- )/g, '. ')
    .replace(/\s+/g, ' ')
    .replace(REMARK, '');
  return [...text.matchAll(DECLARATION)].flatMap(([, list = '']) =>
    [...list.matchAll(new RegExp(REFERENCE, 'gi'))].map(([, from = '', to]) => ({ from, to })),
  );
}
