import type { Rows } from '../../core/numbers.ts';
import type { FitRequest } from '../../evaluation/fitting.ts';
import { loadRuntime } from '../../neural/runtime.node.ts';
import { type Station, serveCrew } from '../crew.node.ts';
import { fitMember, type MemberSpec, type Workbench } from './fit.ts';
import { type Member, scoreMember } from './members.ts';
import type { Windows } from './windows.ts';

export type Shared = [{ windows: Windows; labels: Uint8Array }, ...Float32Array[]];

function benchAt({ shared, ...station }: Station): Workbench {
  const [{ windows, labels }, ...pages] = shared as Shared;
  return { ...station, windows: { ...windows, pages }, labels };
}

const tasks = {
  fit: ({ spec, request }: { spec: MemberSpec; request: FitRequest }, station: Station) =>
    fitMember(spec, request, benchAt(station)),
  score: ({ member, rows }: { member: Member; rows: Rows }, station: Station) =>
    scoreMember(member, benchAt(station).windows, rows, station.runtime),
};

export type Tasks = typeof tasks;

serveCrew(tasks, loadRuntime());
