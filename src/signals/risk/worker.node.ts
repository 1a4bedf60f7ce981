import { serveCrew } from '../crew.node.ts';
import { type FoldRequest, fitFold } from './fold.ts';

const tasks = { fold: async (request: FoldRequest) => [...fitFold(request)] };

export type Tasks = typeof tasks;

serveCrew(tasks);
