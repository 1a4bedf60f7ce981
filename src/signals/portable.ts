// The tasks that may run on another machine: the fits. A worker runs these and no others.

/** Gives a task's input with each path in it changed by `move`. */
export type Paths = (input: never, move: (path: string) => string) => unknown;

const none: Paths = (input) => input;

const PORTABLE: Record<string, Paths> = {
  '#risk-worker fold': none,
  '#sensors-worker fit': none,
  '#posts-worker fit': none,
  '#posts-worker fineTune': (input: { folder: string }, move) => ({ ...input, folder: move(input.folder) }),
  '#photos-worker nested': none,
  // Its checkpoints are a folder on the sender's machine, and stay behind.
  '#photos-worker fineTune': ({ task }: { task: { backbone: string; paths: string[] } }, move) => ({
    task: { ...task, backbone: move(task.backbone), paths: task.paths.map(move) },
  }),
};

/** Undefined for a task that runs only where it is asked for. */
export function pathsOf(script: string, task: string): Paths | undefined {
  return PORTABLE[`${script} ${task}`];
}
