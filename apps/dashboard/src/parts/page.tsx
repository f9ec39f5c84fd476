import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, useEffect, useRef } from 'react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { Unreachable } from '../connection/api.js';
import type { Tone } from './status.js';
import { Advice, Text } from './text.js';
import './page.css';

interface PageProps {
  title: string;
  within?: [name: string, to: string];
  badge?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, within, badge, actions, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  const { pathname } = useLocation();
  // The keyboard and a screen reader go on from the top of the new view.
  useEffect(() => heading.current?.focus({ preventScroll: true }), [pathname]);
  return (
    <div className="page">
      <title>{`${title} · Hookline`}</title>
      <header className="row">
        {within && (
          <Link className="crumb" to={within[1]}>
            {within[0]}
          </Link>
        )}
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {badge}
        <div className="row push">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Panel({
  title,
  aside,
  children,
}: {
  title?: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="panel" aria-label={title}>
      {title !== undefined && (
        <header className="row">
          <h2>{title}</h2>
          <div className="row push">{aside}</div>
        </header>
      )}
      {children}
    </section>
  );
}

export function TextPanel({ title, children }: { title: string; children: unknown }): ReactNode {
  return (
    <Panel title={title}>
      <div className="padded">
        <Text>{children}</Text>
      </div>
    </Panel>
  );
}

export function Empty({ children }: { children: string }): ReactNode {
  return (
    <p className="empty">
      <Advice>{children}</Advice>
    </p>
  );
}

export function Callout({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={`callout ${tone}`}>
      <div>{children}</div>
    </div>
  );
}

export function Message({ tone, children }: { tone: Tone; children: string }): ReactNode {
  return (
    <Callout tone={tone}>
      <Advice>{children}</Advice>
    </Callout>
  );
}

export function DetailList({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(of).filter(([, value]) => value === 0 || Boolean(value));
  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

interface QueryResultProps<Answer> {
  query: UseQueryResult<Answer>;
  children: (answer: Answer) => ReactNode;
}

/** Keeps the last result through a failure. The shell reports a lost connection. */
export function QueryResult<Answer>({
  query: { data, error },
  children,
}: QueryResultProps<Answer>): ReactNode {
  const isTold = error instanceof Unreachable && data !== undefined;
  return (
    <>
      {error && !isTold && <Message tone="bad">{error.message}</Message>}
      {data === undefined ? !error && <p className="empty loading">Loading…</p> : children(data)}
    </>
  );
}

export function PageOf<Answer>({
  query,
  noun,
  children,
}: QueryResultProps<Answer> & { noun: string }): ReactNode {
  const answered = <QueryResult query={query}>{children}</QueryResult>;
  return query.data === undefined ? <Page title={noun}>{answered}</Page> : answered;
}
