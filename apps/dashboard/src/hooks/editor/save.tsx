import type { ReactNode } from 'react';
import type { JsonObject } from '#contracts';
import type { HookSummary, SavedHook } from '#hooks/api';
import { api } from '../../connection/api.js';
import { Command } from '../../parts/command.js';
import { OtherChange } from '../../parts/other-change.js';
import { Backtest } from './backtest.js';
import type { LinesInFile } from './lines-in-file.js';

interface SaveProps {
  text: string;
  entry?: JsonObject;
  opened?: HookSummary;
  hook?: HookSummary;
  onSaved: (saved: SavedHook) => Promise<void>;
}

export function SaveButton({ text, entry, opened, hook, onSaved }: SaveProps): ReactNode {
  const body = (
    <>
      {opened && hook && hook.version !== opened.version && (
        <OtherChange key={hook.version} noun="hook" before={opened.definition} after={hook.definition}>
          <label className="row">
            <input type="checkbox" name="replaces" value={hook.version} />
            Replace version {hook.version} with my text, and so undo that change
          </label>
        </OtherChange>
      )}
      <Backtest content={text} hook={hook?.id} />
    </>
  );
  return (
    <Command
      look="primary"
      disabled={!entry}
      question={{ title: 'What this would have changed', body }}
      run={async ({ replaces }) => {
        if (!entry) throw new Error('the text cannot be saved as it stands; go back to see why');
        const saved = await (hook
          ? replace(hook, entry, Number(replaces ?? opened?.version))
          : api.hooks.create(entry));
        await onSaved(saved);
        return saved;
      }}
      done={({ name, enabled }) =>
        `Saved ${name}. It is ${enabled ? 'in force' : 'disabled, so it does not run'}.`
      }
    >
      {opened && !hook ? 'Save as new' : 'Save'}
    </Command>
  );
}

function replace({ id, definition }: HookSummary, entry: JsonObject, ifVersion: number): Promise<SavedHook> {
  const removed = Object.keys(definition).flatMap((key) => (key === 'id' ? [] : [[key, null] as const]));
  return api.hooks.edit(id, { ...Object.fromEntries(removed), ...entry }, { ifVersion });
}

interface CopyProps {
  text: string;
  entry?: JsonObject;
  hook: HookSummary;
  /** None while the file has an error. */
  lines?: LinesInFile;
  onCopied: () => void;
}

export function CopyButton({ text, entry, hook, lines, onCopied }: CopyProps): ReactNode {
  // Without an `id`, only an unchanged name lets a hook keep its history.
  const isKnownByName = hook.definition.id === undefined && entry?.name === hook.definition.name;
  const id = isKnownByName || entry?.id !== undefined ? undefined : hook.id;
  const place =
    lines?.first === lines?.last ? `line ${lines?.first}` : `lines ${lines?.first} to ${lines?.last}`;
  return (
    <Command
      look="primary"
      disabled={!entry}
      run={async () => {
        if (!lines) throw new Error(`this hook's lines cannot be found in ${hook.file}; edit it there`);
        if (!isSecureContext) throw new Error('a browser lets a page copy only over HTTPS or from localhost');
        await navigator.clipboard.writeText(lines.replacement(text, id));
        onCopied();
      }}
      done={() => ({ tone: 'warn', text: `Copied. Paste it over ${place} of ${hook.file}.` })}
    >
      Copy
    </Command>
  );
}
