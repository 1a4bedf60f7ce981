import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SHARED = join(ROOT, '../shared/data');
export const hasShared = existsSync(SHARED);

const cleanUps: (() => unknown)[] = [];

/** Test files share a process, so each must leave nothing running. The last to ask is the first to run. */
export function atFileEnd(cleanUp) {
  cleanUps.push(cleanUp);
}

export async function endFile() {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}

/** A temporary folder that holds `files`, removed when the test file ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'unlit-test-'));
  atFileEnd(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function read(...path) {
  return readFileSync(join(...path), 'utf8');
}

export function contentsOf(folder) {
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );
}

export function parseCsv(text) {
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

/** A temporary copy, with `changes` applied to the text of the files that they name. */
export function copyOf(folder, changes) {
  const copy = folderWith();
  cpSync(folder, copy, { recursive: true });
  for (const [name, change] of Object.entries(changes))
    writeFileSync(join(copy, name), change(read(folder, name)));
  return copy;
}
