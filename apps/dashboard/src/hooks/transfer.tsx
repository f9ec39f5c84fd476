import { useRef } from 'react';
import type { ReactNode } from 'react';
import { formatDiagnostic, LIMITS, MIB } from '#contracts';
import type { ImportedHook } from '#hooks/api';
import { describeImport } from '#sdk/wording';
import { api } from '../connection/api.js';
import { Command } from '../parts/command.js';
import { CloseButton, Dialog } from '../parts/dialog.js';
import { Table } from '../parts/table.js';
import { Advice } from '../parts/text.js';
import { useChange } from '../parts/use-change.js';

const TONES = { created: 'good', updated: 'good', unchanged: 'muted', refused: 'bad' };

export function ExportButton(): ReactNode {
  return (
    <Command run={download} done="Exported every hook.">
      Export
    </Command>
  );
}

async function download(): Promise<void> {
  const file = new Blob([`${JSON.stringify(await api.hooks.export(), undefined, 2)}\n`], {
    type: 'application/json',
  });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: 'hooks.json' }).click();
  URL.revokeObjectURL(href);
}

export function ImportButton(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const { mutate, data, reset } = useChange(importFile);
  return (
    <>
      <button onClick={() => picker.current?.click()}>Import</button>
      <input
        ref={picker}
        type="file"
        accept=".json,.yaml,.yml"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) mutate(file);
          // Choosing the same file again, once it is mended, must count as a change.
          target.value = '';
        }}
      />
      {data && (
        <Dialog title={describeImport(data)} onClose={reset}>
          <Table
            items={data.toSorted((a, b) => urgencyOf(b) - urgencyOf(a))}
            keyOf={({ index }) => index}
            empty="The file has no hooks."
            columns={{
              Result: {
                width: 110,
                cell: ({ result }) => <span className={TONES[result]}>{result}</span>,
              },
              Line: { width: 60, cell: ({ line }) => line },
              Hook: { width: 220, cell: ({ name, index }) => name ?? `entry ${index + 1}` },
              Note: {
                kind: 'wraps',
                cell: ({ errors, warnings }) => <Advice>{[...errors, ...warnings].join('\n')}</Advice>,
              },
            }}
          />
          <footer className="row">
            <CloseButton>Close</CloseButton>
          </footer>
        </Dialog>
      )}
    </>
  );
}

function urgencyOf({ result, warnings }: ImportedHook): number {
  return result === 'refused' ? 2 : Math.min(warnings.length, 1);
}

/** The server reads the text, so that a file means here what it means to the command line. */
async function importFile(file: File): Promise<(ImportedHook & { line?: number })[]> {
  if (file.size > LIMITS.definitionFileBytes)
    throw new Error(`${file.name} is over the limit of ${LIMITS.definitionFileBytes / MIB} MiB; split it up`);
  const bytes = await file.arrayBuffer();
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text; save it as UTF-8`);
  }
  const { entries, lines, diagnostics } = await api.hooks.validate(text);
  if (entries.length === 0 && diagnostics.length > 0)
    throw new Error(diagnostics.map((each) => formatDiagnostic({ ...each, file: file.name })).join('\n'));
  return (await api.hooks.import(entries)).items.map((item) => ({ ...item, line: lines[item.index] }));
}
