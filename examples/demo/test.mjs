// The repository's tests: every module must load.
import { readdirSync } from 'node:fs';

for (const file of readdirSync('src'))
  await import(`./src/${file}`).catch(({ message }) => {
    console.log(`src/${file}: ${message}`);
    process.exitCode = 1;
  });
