import type { ReactNode } from 'react';
import type { JsonObject } from '#contracts';
import type { HookSummary, SavedHook } from '#hooks/api';
import { api } from '../../connection/api.js';
import { Command } from '../../parts/command.js';
import { OtherChange } from '../../parts/other-change.js';
import { asTextInFile } from '../as-yaml.js';
import { Backtest } from './backtest.js';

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

export function CopyButton({
  entry,
  hook,
  onCopied,
}: {
  entry?: JsonObject;
  hook: HookSummary;
  onCopied: () => void;
}): ReactNode {
  return (
    <Command
      look="primary"
      disabled={!entry}
      run={async () => {
        if (!isSecureContext) throw new Error('a browser lets a page copy only over HTTPS or from localhost');
        await navigator.clipboard.writeText(asTextInFile(entry ?? {}, hook));
        onCopied();
      }}
      done={`Copied. Paste it over this hook's lines in ${hook.file}.`}
    >
      Copy
    </Command>
  );
}
