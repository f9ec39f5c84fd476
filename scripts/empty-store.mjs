// Packs an empty embedded store into dist. PGlite's initdb takes seconds and 800 MB, which no first start should pay.
import { renameSync, statSync, writeFileSync } from 'node:fs';

const ARCHIVE = 'dist/empty-store.tar.gz';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (modified('node_modules/@electric-sql/pglite/package.json') > modified(ARCHIVE)) {
  const { PGlite } = await import('@electric-sql/pglite');
  const database = await PGlite.create();
  const archive = await database.dumpDataDir('gzip');
  await database.close();
  const draft = `${ARCHIVE}.${process.pid}`;
  writeFileSync(draft, Buffer.from(await archive.arrayBuffer()));
  renameSync(draft, ARCHIVE);
}
