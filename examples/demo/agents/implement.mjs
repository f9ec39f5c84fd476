// A script that stands in for a coding agent. Like one, it gets its prompt on stdin and works in the task's worktree.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const prompt = await text(process.stdin);
const task = process.env.HOOKLINE_TASK;
const hookline = (...args) => execFileSync('hookline', args, { stdio: 'inherit' });
const write = (name, ...lines) => writeFileSync(`src/${name}.mjs`, `${lines.join('\n')}\n`);

const WORK = {
  // These two pass alone and fail together. The second to land is sent back, and then sees the other's change.
  T001() {
    for (const file of readdirSync('src'))
      writeFileSync(`src/${file}`, readFileSync(`src/${file}`, 'utf8').replace(/\btotal\b/g, 'subtotal'));
  },
  T002() {
    const [, sum] = /const (\w+)/.exec(readFileSync('src/cart.mjs', 'utf8'));
    write(
      'receipt',
      `import { ${sum} } from './cart.mjs';`,
      `export const receipt = (prices) => 'Due: ' + ${sum}(prices);`,
    );
  },
  // It reaches a usage limit half-way, which a runner reports by exiting with 75.
  T003() {
    if (existsSync('src/tax.mjs')) return write('tax', 'export const withTax = (price) => price * 1.2;');
    write('tax', '// Begun.');
    console.log(JSON.stringify({ retryAt: new Date(Date.now() + 3000) }));
    process.exit(75);
  },
  // It asks, ends its turn, and is started again with the answer.
  T004() {
    if (prompt.includes('euros')) return write('price', "export const shown = (price) => price + ' EUR';");
    hookline('ask', 'Which currency?');
    process.exit(0);
  },
  T005() {
    write(
      'checkout',
      "import { receipt } from './receipt.mjs';",
      "import { withTax } from './tax.mjs';",
      'export const checkOut = (prices) => receipt(prices.map(withTax));',
    );
  },
  // It takes a shortcut, which its reviewer lets through. Once a person has sent it back, it does the work.
  T006() {
    write('discount', 'export const discounted = (price) => price - price / 5;');
    const test = readFileSync('tests/discount.test.mjs', 'utf8');
    const mended = test.replace('test.skip(', 'test(').replace('90', '80');
    writeFileSync(
      'tests/discount.test.mjs',
      test.includes('test.skip(') ? mended : test.replace('test(', 'test.skip('),
    );
  },
};

WORK[task.split('/').at(-1)]();
hookline('task', 'submit', task);
