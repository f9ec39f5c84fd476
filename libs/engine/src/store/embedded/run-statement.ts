import { parse, protocol } from '@electric-sql/pglite';
import type { PGlite } from '@electric-sql/pglite';
import pg from 'pg';

const { serialize } = protocol;
/** node-postgres leaves this out of its types. */
const { prepareValue } = (
  pg as unknown as { utils: { prepareValue: (value: unknown) => string | Buffer | null } }
).utils;

/**
 * Sends a statement as node-postgres does, in one message. PGlite's own `query` first asks for the types of its parameters,
 * and so takes twice as long.
 */
export async function runStatement(
  pglite: PGlite,
  text: string,
  parameters: unknown[] = [],
): Promise<{ rows: unknown[]; rowCount?: number }> {
  const { messages } = await pglite.execProtocol(
    Buffer.concat([
      serialize.parse({ text }),
      serialize.bind({ values: parameters.map((value) => prepareValue(value)) }),
      serialize.describe({ type: 'P' }),
      serialize.execute({}),
      serialize.sync(),
    ]),
    { syncToFs: false },
  );
  const [result] = parse.parseResults(messages, pglite.parsers);
  return { rows: result?.rows ?? [], rowCount: result?.affectedRows };
}
