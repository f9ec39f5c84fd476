import { afterAll, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { Repository } from '../../../../../test/harness/repository.js';
import { errorLine } from './error-line.js';

const repo = new Repository().create({
  'crash.mjs': `console.error('Error: retrying'); throw new TypeError('no user', { cause: new Error('inner') });`,
  'sum.test.mjs': `import { describe, it } from 'node:test';
    describe('sum', () => {
      it('logs', () => console.error(new Error('expected')));
      it('adds', () => { throw new RangeError('too big'); });
    });`,
  'package.json': '{ "scripts": { "test": "node crash.mjs" } }',
});
afterAll(() => {
  repo.destroy();
});

it.each([
  ['node crash.mjs', 'TypeError: no user'],
  ['node --test --test-reporter=tap crash.mjs', 'TypeError: no user'],
  ['node --test --test-reporter=tap sum.test.mjs', 'adds: too big'],
  ['node --test --test-reporter=spec sum.test.mjs', 'adds: RangeError'],
  ['node absent.mjs', 'Error: Cannot find module'],
  ['npm test', 'TypeError: no user'],
  ['npm run absent', 'Missing script: "absent"'],
  ['git log absent', 'fatal: ambiguous argument'],
])('finds the error of %s', async (command, line) => {
  const env = { ...repo.env, npm_config_update_notifier: 'false' };
  const output = await execa(command, { shell: true, cwd: repo.root, env, extendEnv: false, reject: false });
  expect(errorLine(output)?.slice(0, line.length)).toBe(line);
});

it.each([
  [
    'Traceback (most recent call last):\n  File "a.py"\nKeyError: 1\n\nDuring handling…\n\nTraceback (most recent call last):\n  File "a.py"\n    go()\nshop.Refused: no stock\nbye',
    'shop.Refused: no stock',
  ],
  [
    'E   assert 1 == 2\nFAILED test_a.py::test_sum - assert 1 == 2\n1 failed',
    'test_a.py::test_sum - assert 1 == 2',
  ],
  [
    'Exception in thread "main" java.lang.IllegalStateException: closed\n\tat A.main(A.java:3)\nCaused by: java.io.IOException: x\n\t... 1 more',
    'java.lang.IllegalStateException: closed',
  ],
  ['panic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/a.go:5 +0x1d\nexit status 2', 'panic: nil map'],
  [
    '--- FAIL: TestSum (0.00s)\n    a_test.go:9: got 3\nFAIL\nFAIL\tshop\t0.1s',
    'TestSum: a_test.go:9: got 3',
  ],
  [
    "thread 'main' panicked at src/main.rs:2:5:\nno stock\nnote: run with `RUST_BACKTRACE=1`",
    "thread 'main' panicked at src/main.rs:2:5: no stock",
  ],
  [
    'error[E0308]: mismatched types\n --> a.rs:1:1\nerror: could not compile',
    'error[E0308]: mismatched types',
  ],
  ['a.ts(1,7): error TS2322: wrong type\r\nFound 1 error.', 'a.ts(1,7): error TS2322: wrong type'],
  [
    'FAIL a.test.js\n  \u001b[31m● sum › adds\u001b[0m\n\n    expected 3\nTime: 1 s',
    'sum › adds: expected 3',
  ],
])('finds it in %j, on either stream', (text, line) => {
  expect(errorLine({ stdout: '', stderr: text })).toBe(line);
  expect(errorLine({ stdout: text, stderr: 'npm error code 1\nmake: *** [test] Error 1' })).toBe(line);
});

it('otherwise takes the last line of stderr, and none of stdout', () => {
  expect(errorLine({ stdout: '0 errors', stderr: 'checking\nno changelog\n' })).toBe('no changelog');
  expect(errorLine({ stdout: 'checking', stderr: '' })).toBeUndefined();
});
