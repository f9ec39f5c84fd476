import type { ReactNode } from 'react';
import type { HookSummary } from '#contracts';
import { Callout } from '../../parts/page.js';
import { plain } from '../../parts/text.js';
import { asYaml } from '../as-yaml.js';

/** The keys that someone else has changed since the editor was opened, with a way to go on. */
export function OtherChange({
  opened,
  hook,
  children,
}: {
  opened: HookSummary;
  hook: HookSummary;
  children: ReactNode;
}): ReactNode {
  const changed = Object.keys({ ...opened.definition, ...hook.definition }).filter(
    (key) => linesOf(opened, key, '') !== linesOf(hook, key, ''),
  );
  return (
    <Callout tone="warn">
      <div className="stack other-change">
        <p>
          This hook has changed since you opened it, from version {opened.version} to {hook.version}:
        </p>
        <pre className="text" tabIndex={0}>
          {changed.flatMap((key) => [
            <del key={`old ${key}`} className="bad">
              {linesOf(opened, key, '− ')}
            </del>,
            <ins key={`new ${key}`} className="good">
              {linesOf(hook, key, '+ ')}
            </ins>,
          ])}
        </pre>
        <div>{children}</div>
      </div>
    </Callout>
  );
}

function linesOf({ definition }: HookSummary, key: string, sign: string): string {
  return key in definition ? plain(asYaml({ [key]: definition[key] })).replace(/^(?=.)/gm, sign) : '';
}
