import type { PushOutcome } from '../prompts/push.node.ts';

/** All that an operator may count. It takes no person, study, answer or assignment. Times are in milliseconds. */
export interface Meter {
  /** `route` is the pattern. */
  request(method: string, route: string, status: number, took: number): void;
  records(accepted: number, rejected: number): void;
  /** A decision point, whatever was decided. */
  decided(lag: number): void;
  missed(): void;
  /** Only of a survey. A count of messages would show when someone was assigned one. */
  pushed(outcome: PushOutcome): void;
  ran(chore: string, took: number): void;
  failed(job: string): void;
}

function ignore(): void {}

export const NO_METER: Meter = {
  request: ignore,
  records: ignore,
  decided: ignore,
  missed: ignore,
  pushed: ignore,
  ran: ignore,
  failed: ignore,
};
