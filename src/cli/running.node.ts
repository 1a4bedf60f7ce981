import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command, Option } from 'commander';
import type { RunHooks } from '../core/progress.ts';
import { inTerminal } from './terminal.node.ts';

export type AddCommand = (usage: string, description: string, options: Option[]) => Command;

type Api = typeof import('../api/calls.node.ts');
type Printer = typeof import('./print.node.ts');

/** The library loads only once a command runs, which keeps `--help` quick. */
export async function run(
  command: (api: Api, hooks: RunHooks, print: Printer) => Promise<string | Iterable<string>>,
): Promise<void> {
  const output = await inTerminal(async (hooks) =>
    command(await import('../api/calls.node.ts'), hooks, await import('./print.node.ts')),
  );
  await pipeline(Readable.from(output), process.stdout, { end: false });
}

export function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export async function asCsv(table: {
  columns: readonly string[];
  rows: readonly object[];
}): Promise<Iterable<string>> {
  return (await import('../api/to-csv.ts')).toCsv(table);
}

type Library = typeof import('../server/index.node.ts');

export async function runOnServer(
  command: (library: Library, hooks: RunHooks) => Promise<string>,
): Promise<void> {
  process.stdout.write(
    await inTerminal(async (hooks) => command(await import('../server/index.node.ts'), hooks)),
  );
}
