import { setPriority } from 'node:os';
import { serveTasks } from '../../core/pool.node.ts';
import type { Location } from '../../store/options.ts';
import { withStore } from '../../store/store.node.ts';
import { keepFigures } from './kept.node.ts';

export interface Task {
  location: Location;
  study: string;
  now: number;
}

// Participants' requests come first.
setPriority(10);
serveTasks<Task, void>(({ location, study, now }) =>
  withStore(location, ({ db }) => keepFigures(db, study, now)),
);
