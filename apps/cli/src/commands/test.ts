import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { isSeq, parseDocument, stringify } from 'yaml';
import { HooklineError } from '#contracts';
import {
  decode,
  HookTester,
  listTests,
  loadWorkspace,
  readBytes,
  readSource,
  runTestFile,
  TESTS_DIR,
} from '#hooks';
import { connect } from '#sdk';
import { Workspace } from '#workspace';
import { plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { testReport } from '../output/tests.js';
import { outputOf } from './command.js';

const YAML_STYLE = { lineWidth: 0 };

export function addTestCommand(program: Command): void {
  program
    .command('test [files...]')
    .description(
      `check what the hooks would do, with no server and no effect (default: the files in ${TESTS_DIR})`,
    )
    .option(
      '--from <event>',
      'write a case from a past event, by its position or id; a file that is named gets it',
    )
    .action((files: string[], { from }: { from?: string }, command: Command) => {
      const { root } = Workspace.around(process.cwd());
      const named = files.map((file) => relative(root, resolve(file)));
      return from === undefined
        ? runTests(root, named, outputOf(command))
        : writeCase(root, from, named, outputOf(command));
    });
}

async function runTests(root: string, named: string[], output: Output): Promise<void> {
  const workspace = await loadWorkspace(root);
  const diagnostics = workspace.diagnostics.filter(({ severity }) => severity === 'error');
  const tester = new HookTester(workspace.hooks);
  // A file with an error gives no hooks, so its cases would fail for the wrong reason.
  const paths = diagnostics.length > 0 ? [] : named.length > 0 ? named : await listTests(root);
  const files = await Promise.all(paths.map((path) => readSource(root, path)));
  const cases = files.flatMap((file) => runTestFile(file, tester));
  diagnostics.push(...files.flatMap((file) => file.diagnostics));

  const isBroken = diagnostics.some(({ severity }) => severity === 'error');
  if (cases.length === 0 && !isBroken) {
    throw new HooklineError(
      'invalid-request',
      `there is no test case in ${named.join(', ') || TESTS_DIR}; "hookline test --from POSITION" writes one from a past event`,
    );
  }
  const failed = cases.filter(({ passed }) => !passed).length;
  output.result({ passed: cases.length - failed, failed, cases, diagnostics }, () =>
    testReport(cases, diagnostics),
  );
  if (isBroken || failed > 0) process.exitCode = isBroken ? 2 : 1;
}

async function writeCase(root: string, event: string, named: string[], output: Output): Promise<void> {
  if (named.length > 1)
    throw new HooklineError('invalid-request', '--from writes to one file; name at most one');
  const test = await connect().hooks.testCase(event);
  const { type } = test.event as { type: string };
  const [file = `${TESTS_DIR}/${type.replace(/[:.]/g, '-')}.yaml`] = named;
  const path = resolve(root, file);

  const document = parseDocument(existsSync(path) ? decode(await readBytes(root, file)) : '');
  if (/\.json$/i.test(file) || document.errors.length > 0 || (document.contents && !isSeq(document.contents)))
    throw new HooklineError(
      'invalid-request',
      `${file} is not a YAML list of cases; mend it, or name another file`,
    );
  document.contents ??= document.createNode([]) as never;
  document.add(document.createNode(test));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, document.toString(YAML_STYLE));
  output.result({ file, case: test }, () => plain(stringify([test], YAML_STYLE)).trimEnd());
  output.note(`Added this case to ${file}. It expects what the hooks do now, so check that this is right.`);
}
