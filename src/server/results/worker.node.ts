import { setPriority } from 'node:os';
import { serveTasks } from '../../core/pool.node.ts';
import { withStore } from '../../store/store.node.ts';
import { type Figures, figuresOf } from './figures.node.ts';

export interface Task {
  folder: string;
  study: string;
  now: number;
}

// Participants' requests come first.
setPriority(10);
serveTasks<Task, Figures>(({ folder, study, now }) =>
  withStore(folder, ({ db }) => figuresOf(db, study, now)),
);
