import type { ReactNode } from 'react';
import { formatDiagnostic } from '#contracts';
import { useLive } from '../connection/live.js';
import { Callout } from '../parts/page.js';
import { Text } from '../parts/text.js';

export function FileErrors({ file }: { file?: string }): ReactNode {
  const { data } = useLive(['diagnostics'], ({ hooks }) => hooks.diagnostics(), { restMs: 1000 });
  const errors = (data?.items ?? []).filter(
    (each) => each.severity === 'error' && (file === undefined || each.file === file),
  );
  return (
    errors.length > 0 && (
      <Callout tone="bad">
        <div className="stack">
          <p>Edits to a file with an error do not apply. Its last good version stays in force.</p>
          <Text>{errors.map(formatDiagnostic).join('\n')}</Text>
        </div>
      </Callout>
    )
  );
}
