import { Fragment } from 'react';
import type { ReactNode } from 'react';
import stripAnsi from 'strip-ansi';
import type { JsonObject } from '#contracts';
import { exactTime } from './figures.js';
import './text.css';

/** Text from commands, agents and events is untrusted, and so is always rendered as a text node. */

/** A block larger than this may scroll, and so must be reachable by keyboard. */
const FITS = { lines: 12, characters: 600 };

export function plain(text: string): string {
  return withVisibleControls(stripAnsi(text).replace(/\r\n?/g, '\n'));
}

export function withVisibleControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '�');
}

export function Text({ children, isProse }: { children: unknown; isProse?: boolean }): ReactNode {
  const text = plain(
    typeof children === 'string' ? children : JSON.stringify(children, undefined, 2),
  ).trimEnd();
  const isLong = text.length > FITS.characters || text.split('\n').length > FITS.lines;
  return (
    <pre className={isProse ? 'text prose' : 'text'} tabIndex={isLong ? 0 : undefined}>
      {text}
    </pre>
  );
}

export function withoutEmpty(object: JsonObject): JsonObject {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || ['{}', '[]', '""', 'null'].includes(JSON.stringify(value));
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
}

export function Fields({ of }: { of: JsonObject }): ReactNode {
  return (
    <dl className="fields">
      {Object.entries(withoutEmpty(of)).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            <Text>{value}</Text>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** The server words a time in UTC, and the page shows every time in the browser's zone. */
const SERVER_TIME = /(?<=\b(?:until|at) )\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z/g;

export function Advice({ children }: { children: string }): ReactNode {
  const parts = plain(children)
    .replace(SERVER_TIME, (time) => (Number.isNaN(Date.parse(time)) ? time : exactTime(time)))
    .split(/"(hookline [^"]+)"/);
  return (
    <span className="advice">
      {parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </span>
  );
}
