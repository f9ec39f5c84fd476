import { appendFileSync, closeSync, mkdtempSync, readdirSync, rmSync, statSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { LogFile } from './log-file.js';

let dataDir: string;
let log: LogFile;

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'hookline-log-'));
  log = new LogFile({ dataDir });
});

afterEach(() => {
  rmSync(dataDir, { recursive: true });
});

it('keeps five files through one open descriptor, and gives a follower each line once', () => {
  const file = log.open();
  const written = Array.from({ length: 100 }, (_, number) => `línea ${number}`);
  const followed: string[] = [];
  let place = log.end();
  for (const [number, line] of written.entries()) {
    writeSync(file, `${line}\n`);
    log.rotateIfFull(70);
    if (number % 3 !== 0) continue;
    const read = log.after(place);
    followed.push(...read.lines);
    place = read.place;
  }
  closeSync(file);

  expect(followed).toEqual(written);
  expect(readdirSync(dataDir)).toEqual(['', '.1', '.2', '.3', '.4'].map((end) => `hookline.log${end}`));
  expect(statSync(`${log.path}.4`).mode & 0o777).toBe(0o600);
  expect(log.latest(25).lines).toEqual(written.slice(-25));
  expect(log.latest(1000).lines).not.toContain(written[0]);
});

it('holds a line back until it is whole', () => {
  appendFileSync(log.path, 'one\ntw');
  const { lines, place } = log.latest(10);
  appendFileSync(log.path, 'o\n');
  expect([lines, log.after(place).lines]).toEqual([['one'], ['two']]);
});
