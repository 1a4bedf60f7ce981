import { groupRows, type Rows } from '../../core/numbers.ts';
import { STATUSES } from '../../core/records.ts';
import { NOBODY } from '../../study/forum.ts';
import type { Chances } from './chances.ts';
import type { Community } from './community.ts';
import { markerOf } from './features/domain.ts';
import { tokensAt } from './post-tokens.ts';
import { abstinenceOf, admitsRelapse } from './text/abstinence.ts';
import { type Attempt, attemptsOf, type Sign, type Stage, stageOf } from './timeline.ts';

export interface Journey {
  signs: Sign[];
  attempts: Attempt[];
  stage: Stage;
}

/** A post's label if it has one. Else a status must be more likely than not, or the post is unclear. */
export function signAt(community: Community, [quit, smoking]: Chances, row: number): Sign {
  const status =
    STATUSES[community.label[row]] ??
    (quit[row] >= 0.5 ? 'quit' : smoking[row] >= 0.5 ? 'smoking' : 'unclear');
  const [marker, tokens] = [markerOf(community), tokensAt(community.tokens, row)];
  const marks = status === 'unclear' ? [] : marker.marks(tokens);
  const stated = status === 'quit' ? abstinenceOf(marker, tokens, marks) : undefined;
  return {
    row,
    time: community.time[row],
    status,
    stated,
    admitsRelapse: admitsRelapse(marker, tokens, marks),
  };
}

/** By author, for those who wrote `rows`. Posts with no author belong to no journey. */
export function journeysOf(community: Community, chances: Chances, rows: Rows): Map<number, Journey> {
  const byAuthor = [...groupRows(rows, community.author)].filter(([who]) => who !== NOBODY);
  return new Map(
    byAuthor.map(([who, own]) => {
      const signs = Array.from(own, (row) => signAt(community, chances, row)).sort((a, b) => a.time - b.time);
      const attempts = attemptsOf(signs);
      return [who, { signs, attempts, stage: stageOf(signs, attempts) }];
    }),
  );
}
