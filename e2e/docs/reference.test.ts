import { slug } from 'github-slugger';
import { expect, test } from 'vitest';
import * as library from '../../src/api/index.node.ts';
import { createProgram } from '../../src/cli/program.node.ts';
import * as serverLibrary from '../../src/server/index.node.ts';
import { blocksOf, PAGES, within } from './markdown.ts';

const ENTRIES = { unlit: library, 'unlit/server': serverLibrary };

/** The commands that do something themselves, by what is typed after `unlit`. */
function commandsUnder(parent, path = []) {
  return parent.commands.flatMap((command) => {
    const names = [...path, command.name()];
    return command.commands.length > 0 ? commandsUnder(command, names) : [[names.join(' '), command]];
  });
}

/** Each third-level section by its anchor, with the library entry that its part names. */
function sectionsOf(page) {
  const sections = new Map();
  let [section, entry] = [];
  for (const block of blocksOf(page)) {
    if (block.type === 'heading') {
      section = block.depth === 3 ? { title: block.text, entry, text: '', tables: [] } : undefined;
      if (section) sections.set(slug(block.text), section);
    } else if (!section) entry = /calls in this part are in `(.+?)`/.exec(block.raw)?.[1] ?? entry;
    else if (block.type === 'table') section.tables.push(block);
    else section.text += block.raw;
  }
  return sections;
}

const COMMANDS = new Map(commandsUnder(createProgram()));
const SECTIONS = sectionsOf('docs/reference.md');

/** Those in the first column of its tables, and of the shared groups that it "also takes". */
function optionsIn({ text, tables }) {
  const own = tables
    .flatMap(({ rows }) => rows.flatMap(([first]) => within(first.tokens, 'codespan')))
    .map((option) => option.text.split(' ')[0]);
  const groups = [...(text.split('Also takes')[1] ?? '').matchAll(/\(#(.+?)\)/g)];
  return [...own, ...groups.flatMap(([, anchor]) => optionsIn(SECTIONS.get(anchor)))];
}

test('the reference has a section for each command, and for no other', () => {
  const described = [...SECTIONS.values()].filter(({ text }) => text.startsWith('`unlit '));
  expect(described.map(({ title }) => title).sort()).toEqual([...COMMANDS.keys()].sort());
});

test.for([...COMMANDS])('%s is given with its arguments, options and library call', ([name, command]) => {
  const section = SECTIONS.get(slug(name));
  const usage = ['unlit', name, ...command.registeredArguments.map((own) => `<${own.name()}>`)];
  expect(section.text.split('`')[1]).toBe(usage.join(' '));
  expect(optionsIn(section).sort()).toEqual(command.options.map(({ long }) => long).sort());
  expect(Object.keys(ENTRIES[section.entry])).toContain(/Library: `(\w+)/.exec(section.text)[1]);
});

test('every command that the manual mentions exists, with the options that it is given there', () => {
  const lines = PAGES.filter((page) => page !== 'CHANGELOG.md')
    .flatMap((page) => ['code', 'codespan'].flatMap((type) => within(blocksOf(page), type)))
    .flatMap(({ text }) => [...text.matchAll(/^unlit ([a-z][^#|\n]*)/gm)].map(([, line]) => line));
  const isKnown = (line) => {
    const name = [...COMMANDS.keys()].findLast((own) => `${line} `.startsWith(`${own} `));
    const options = ['--help', ...(COMMANDS.get(name)?.options ?? []).map(({ long }) => long)];
    const exists = name ?? [...COMMANDS.keys()].some((own) => own.startsWith(`${line} `));
    return exists && (line.match(/(?<= )--[\w-]+/g) ?? []).every((flag) => options.includes(flag));
  };
  expect(lines).toContain('protocol sensors');
  expect(lines.filter((line) => !isKnown(line))).toEqual([]);
});
