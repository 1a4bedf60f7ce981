import type { Rows } from '../../core/numbers.ts';
import { serveTasks } from '../../core/pool.node.ts';
import type { FitRequest, FitResult } from '../../evaluation/fitting.ts';
import { loadRuntime } from '../../neural/runtime.node.ts';
import type { Runtime } from '../../neural/runtime.ts';
import { fitMember, type MemberSpec } from './fit.ts';
import { type Member, scoreMember } from './members.ts';
import type { Windows } from './windows.ts';

export type Task = { spec: MemberSpec; request: FitRequest } | { member: Member; rows: Rows };

export interface Outcome {
  result: FitResult<Member> | Float64Array;
  runtime: Runtime['name'];
}

export type Shared = [{ windows: Windows; labels: Uint8Array }, ...Float32Array[]];

const runtime = loadRuntime();

serveTasks<Task, Outcome>(async (task, shared, onProgress) => {
  const [head, ...pages] = shared as Shared;
  const windows = { ...head.windows, pages };
  const result =
    'spec' in task
      ? await fitMember(task.spec, task.request, { windows, labels: head.labels, runtime, onProgress })
      : await scoreMember(task.member, windows, task.rows, runtime);
  return { result, runtime: runtime.name };
});
