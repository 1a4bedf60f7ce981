import type { Overview } from '../../../../server/monitoring/person.node.ts';

/** What each tab of a person's page gets. */
export interface Subject {
  person: Overview;
  /** The address of their routes. */
  api: string;
}
