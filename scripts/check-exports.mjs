// Finds exports that nothing names, which the compiler cannot. usage: node scripts/check-exports.mjs [folders]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const EXPORT = /^export (?:async )?(?:const|function\*?|class|interface|type) (\w+)/gm;

const folders = process.argv.length > 2 ? process.argv.slice(2) : ['src', 'e2e', 'bench', 'docs'];
const texts = folders
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((file) => /\.(tsx?|m?js|md)$/.test(file))
  .map((file) => [file, readFileSync(file, 'utf8')]);

const mentions = new Map();
for (const [, text] of texts)
  for (const word of text.split(/\W+/)) mentions.set(word, (mentions.get(word) ?? 0) + 1);

for (const [file, text] of texts)
  for (const [, name] of text.matchAll(EXPORT)) {
    if (mentions.get(name) > 1) continue;
    console.error(`${file} exports ${name}, which nothing uses.`);
    process.exitCode = 1;
  }
