import type { ReactNode } from 'react';
import type { JsonObject } from '#contracts';
import { asYaml } from '../hooks/as-yaml.js';
import { Callout } from './page.js';
import { plain } from './text.js';

interface Props {
  noun: string;
  before: JsonObject;
  after: JsonObject;
  children: ReactNode;
}

export function OtherChange({ noun, before, after, children }: Props): ReactNode {
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => linesOf(before, key, '') !== linesOf(after, key, ''),
  );
  return (
    <Callout tone="warn">
      <div className="stack other-change">
        <p>This {noun} has changed since you opened it:</p>
        <pre className="text" tabIndex={0}>
          {changed.flatMap((key) => [
            <del key={`old ${key}`} className="bad">
              {linesOf(before, key, '− ')}
            </del>,
            <ins key={`new ${key}`} className="good">
              {linesOf(after, key, '+ ')}
            </ins>,
          ])}
        </pre>
        <div>{children}</div>
      </div>
    </Callout>
  );
}

function linesOf(fields: JsonObject, key: string, sign: string): string {
  return key in fields ? plain(asYaml({ [key]: fields[key] })).replace(/^(?=.)/gm, sign) : '';
}
