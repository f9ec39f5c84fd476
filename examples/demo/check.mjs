// The repository's tests: `node check.mjs NAME...` tries each of these modules.
const EXPECTED = { greeting: 'Hello, world!', farewell: 'Goodbye, world!', thanks: 'Thank you, world!' };

for (const name of process.argv.slice(2)) {
  const said = (await import(`./${name}.mjs`))[name]();
  if (said === EXPECTED[name]) continue;
  console.log(`${name}() gives "${said}"`);
  process.exitCode = 1;
}
