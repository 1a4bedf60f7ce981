import { zoneNamed } from '../../../core/time.ts';
import type { ParticipantState } from '../../../server/contract.ts';
import { type ContextColumn, contextColumns } from '../../../signals/photos/context.ts';
import { parseSex, parseYesNo } from '../../../study/cells.ts';
import { answerColumns } from '../../../trial/answers.ts';

function placeOf([name, answer]: [string, unknown]): [string, number][] {
  try {
    return name.startsWith('smokes_') ? [[name, parseYesNo(String(answer ?? ''), name)]] : [];
  } catch {
    // As in a study folder, a column that is not yes or no is no place.
    return [];
  }
}

/** What an export would say of a photo that this person took at `time`. */
export function contextAt(
  { protocol, baseline, settings, events }: ParticipantState,
  time: number,
): ContextColumn[] {
  const columns = answerColumns(protocol.baseline, baseline ?? {});
  const person = {
    age: Number(columns.age),
    sex: parseSex(String(columns.sex)),
    places: Object.fromEntries(Object.entries(columns).flatMap(placeOf)),
    // The phone knows of each one already, however late it reached the server.
    events: events.map((own) => ({ ...own, received: own.time })).sort((a, b) => a.time - b.time),
  };
  return contextColumns([{ person, time, wall: time + zoneNamed(settings.timezone)(time) }]);
}
