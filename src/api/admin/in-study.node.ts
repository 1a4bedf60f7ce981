import { z } from 'zod';
import type { dataOptions } from '../../store/options.ts';
import { type Store, withStore } from '../../store/store.node.ts';
import { chooseStudy } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';

type Where = z.output<typeof dataOptions>;

export const clockOption = z
  .custom<() => number>((value) => typeof value === 'function')
  .default(() => Date.now);

/** Opens a server's data for one call about one of its studies. */
export function inStudy<Result>(
  { study, ...where }: Where,
  use: (store: Store, study: string) => Promise<Result>,
): Promise<Result> {
  return withStore(where, async (store) => use(store, await chooseStudy(store.db, study)));
}

/** The same in one transaction. */
export function changeStudy<Result>(
  where: Where,
  change: (db: Db, study: string) => Promise<Result>,
): Promise<Result> {
  return inStudy(where, ({ db }, study) => db.transaction().execute((within) => change(within, study)));
}
