import type { RunHooks } from '../../core/progress.ts';
import type { Readings } from '../../core/records.ts';
import { countedPeople } from '../../core/text.ts';
import type { Participant } from '../../study/roster.ts';
import { readSensors } from '../../study/sensors/sensors.node.ts';
import type { Study } from '../../study/study.node.ts';
import { Resampler } from './resampler.ts';
import type { Windows } from './windows.ts';

export interface Recording {
  /** In order of id; `windows.person` points into this. */
  people: Participant[];
  windows: Windows;
  /** How many windows of each person lacked most of their minutes. */
  dropped: Map<number, number>;
}

/** Reads a study's sensors table into windows. `sift` sees when each reading arrived, and may blank it. */
export async function readRecording(
  study: Study,
  hooks: RunHooks,
  sift?: (batch: Readings) => void,
): Promise<Recording> {
  const { roster } = study;
  const resampler = new Resampler();
  await readSensors(
    study,
    (batch) => {
      sift?.(batch);
      resampler.add(batch);
    },
    { ...hooks, withArrivals: sift !== undefined },
  );
  const people = roster.sorted();
  const numbers: number[] = [];
  for (const [number, { index }] of people.entries()) numbers[index] = number;
  const { windows, dropped } = resampler.finish({
    renumber: (index) => numbers[index],
    offsetAt: (index, instant) => roster.people[index].clock?.offsetAt(instant),
  });
  const zoneless = [...new Set(windows.person)].filter((person) => !people[person].clock).length;
  if (zoneless > 0) {
    hooks.onNote?.(
      `No time zone is given for ${countedPeople(zoneless)}, so their time of day is the one written in the sensors table (Z is UTC). If that is not their local time, pass --timezone.`,
    );
  }
  return { people, windows, dropped };
}
