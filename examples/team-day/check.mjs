// The project's tests: every module in src/ exports a function.
import { existsSync, readdirSync } from 'node:fs';

for (const file of existsSync('src') ? readdirSync('src') : []) {
  const { default: exported } = await import(`./src/${file}`);
  if (typeof exported !== 'function') {
    console.error(`src/${file} must export a function`);
    process.exitCode = 1;
  }
}
