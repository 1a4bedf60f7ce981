import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import { expect, test } from 'vitest';
import { ROOT, read } from '../support/files.ts';
import { blocksOf, PAGES, TUTORIALS, within } from './markdown.ts';

const ANCHORS = new Map(
  PAGES.map((page) => {
    const slugger = new Slugger();
    return [page, within(blocksOf(page), 'heading').map(({ text }) => slugger.slug(text))];
  }),
);

function linksOf(page) {
  return ['link', 'image']
    .flatMap((type) => within(blocksOf(page), type))
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { href, file: path ? join(dirname(page), path) : page, anchor };
    });
}

function resolves({ file, anchor }) {
  return existsSync(join(ROOT, file)) && (anchor === undefined || ANCHORS.get(file)?.includes(anchor));
}

function sourceIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => read(ROOT, folder, name))
    .join('\n');
}

test('every relative link and anchor resolves', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter((link) => !resolves(link))
      .map(({ href }) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => page.startsWith('docs') && !linked.includes(page))).toEqual([]);
});

test('the pages and sections that the product names exist', () => {
  const text = [sourceIn('src'), read(ROOT, 'compose.yaml'), read(ROOT, 'Dockerfile')].join('\n');
  const named = [...text.matchAll(/(?:"([^"\n]+)" in )?(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)].map(
    ([, section, file, anchor]) => ({ file, anchor: section ? new Slugger().slug(section) : anchor }),
  );
  expect(named).toContainEqual({ file: 'docs/backup.md', anchor: 'on-a-new-machine' });
  expect(named.filter((link) => !resolves(link))).toEqual([]);
});

test('what a tutorial sets in bold is a label in one of the web apps', () => {
  const source = sourceIn('src/web');
  const isLabel = (text) => new RegExp(`['">]\\s*${text}\\s*['"<]`).test(source);
  const labels = TUTORIALS.flatMap((page) => within(blocksOf(page), 'strong').map(({ text }) => text));
  expect(labels).toContain('Join the study');
  expect(labels.filter((text) => !isLabel(text))).toEqual([]);
});
