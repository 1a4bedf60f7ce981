import type { ImportSummary, RecordsSummary } from '../api/index.node.ts';
import { counted, countedPeople, quoteIfOdd, whole } from '../core/text.ts';
import { paragraphs } from './print.node.ts';

function section(heading: string, lines: string[]): string | false {
  return lines.length > 0 && [heading, ...lines.map((line) => `  ${quoteIfOdd(line)}`)].join('\n');
}

function tallied(remarks: Record<string, number>): string[] {
  return Object.entries(remarks).map(([what, count]) => `${whole(count)} ${what}`);
}

function rowsBy(counts: Record<string, number>): string[] {
  return Object.entries(counts).map(([name, count]) => `${name}: ${counted(count, 'row')}`);
}

function describePosts({ posts, threads, authors, remarks }: ImportSummary): string {
  const total = `Imported ${counted(posts, 'post')} in ${counted(threads, 'thread')}, by ${counted(authors, 'author')}.`;
  return section(total, tallied(remarks)) || total;
}

function describeRecords({ people, read, converted, remarks, written }: RecordsSummary): (string | false)[] {
  return [
    `Imported the records of ${countedPeople(people)}.`,
    section('Read:', rowsBy(read)),
    section('Converted:', converted),
    section('Merged or skipped:', tallied(remarks)) || 'Nothing was merged as a duplicate or skipped.',
    section('Written:', rowsBy(written)),
  ];
}

export function describeImport(summary: ImportSummary | RecordsSummary, out: string): string {
  return paragraphs(
    ...('posts' in summary ? [describePosts(summary)] : describeRecords(summary)),
    `Study: ${out}`,
  );
}
