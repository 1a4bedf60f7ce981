import { inPieces, tableCell } from '../../../core/csv.ts';
import type { Study } from '../../study.node.ts';
import { openForRows } from '../destination.node.ts';
import { DUPLICATE } from '../importer.ts';
import { ALREADY_THERE, type Gathering } from './gathering.node.ts';
import type { Cells, SmallTable } from './records.node.ts';

function keyOf(cells: Cells): string {
  return JSON.stringify(
    Object.entries(cells)
      .filter(([, text]) => text !== '')
      .sort(),
  );
}

/** The table with those of `rows` that it lacks; nothing if it has them all. */
export async function smallFile(
  name: SmallTable,
  rows: Cells[],
  gathering: Gathering,
  study?: Study,
): Promise<[string, AsyncIterable<Uint8Array | string>][]> {
  const fresh = new Map(rows.map((cells) => [keyOf(cells), cells]));
  gathering.tell(DUPLICATE, rows.length - fresh.size);
  if (fresh.size > 0 && study?.files.tables[name])
    await (await study.table(name)).each((row) =>
      gathering.tell(ALREADY_THERE, Number(fresh.delete(keyOf(row.record())))),
    );
  if (fresh.size === 0) return [];
  const wanted = new Set<string>();
  for (const cells of fresh.values()) for (const column of Object.keys(cells)) wanted.add(column);
  // A name that is a whole number would otherwise come first.
  const ordered = [...new Set(['participant', 'time'].filter((own) => wanted.has(own)).concat([...wanted]))];
  const { file, columns, delimiter, opening } = await openForRows(
    study,
    name,
    ordered,
    gathering.options.append,
  );
  function* lines(): Generator<string> {
    for (const cells of fresh.values())
      yield columns
        .map((column) => tableCell(Object.hasOwn(cells, column) ? cells[column] : '', delimiter))
        .join(delimiter);
  }
  async function* content(): AsyncGenerator<Uint8Array | string> {
    yield* opening;
    yield* inPieces(lines());
  }
  gathering.summary.written[file] = fresh.size;
  return [[file, content()]];
}
