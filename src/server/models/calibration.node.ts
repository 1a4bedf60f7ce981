// How the risk that each model logged compares with the outcomes that followed.
import { z } from 'zod';
import { studentCritical } from '../../core/distributions.ts';
import { MINUTE } from '../../core/time.ts';
import { isAboutSmoking } from '../../signals/risk/outcome.ts';
import { DAY_ONE_RULE } from '../../signals/risk/rule.ts';
import { versionsOf } from '../../store/model-versions.node.ts';
import { type OutcomeSums, outcomeSums } from '../../store/outcome-sums.ts';
import { protocolsOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';

const group = z.object({
  outcomes: z.int(),
  people: z.int(),
  /** The mean of the logged risks, and of the outcomes. */
  predicted: z.number(),
  observed: z.number(),
  /** 95%, for `observed`, allowing for each person's repeated answers. */
  interval: z.tuple([z.number(), z.number()]),
});

const calibration = z.object({
  /** 0 is the day-one rule. */
  version: z.int(),
  horizonMinutes: z.number(),
  outcomes: z.int(),
  /** `not-comparable` where the outcome is not smoking within the model's horizon. */
  verdict: z.enum(['too-few', 'not-comparable', 'too-high', 'too-low', 'in-line']),
  overall: group.nullable(),
  /** By risk, five points wide. One with too few outcomes or people is left out. */
  bands: z.array(group),
});

export const liveCalibration = z.object({
  /** Null where the protocol measures none. */
  outcome: z
    .object({ item: z.string(), isYesNo: z.boolean(), isSmoking: z.boolean(), windowMinutes: z.number() })
    .nullable(),
  fewest: z.object({ outcomes: z.int(), people: z.int() }),
  models: z.array(calibration),
});

export type LiveCalibration = z.output<typeof liveCalibration>;
export type Calibration = z.output<typeof calibration>;
export type Group = z.output<typeof group>;

const FEWEST = { outcomes: 20, people: 5 };

/** From the cluster-robust variance. A share gets Wilson's interval at the effective sample size. */
function intervalOf({ people, n, y, nn, ny, yy }: OutcomeSums, isShare: boolean): Group['interval'] {
  const mean = y / n;
  const variance = (Math.max(0, yy - 2 * mean * ny + mean ** 2 * nn) * people) / (people - 1) / n ** 2;
  const t = studentCritical(0.05, people - 1);
  if (!isShare) return [mean - t * Math.sqrt(variance), mean + t * Math.sqrt(variance)];
  const spread = mean * (1 - mean);
  const pull = t ** 2 * Math.max(1 / n, spread > 0 ? variance / spread : 0);
  const half = Math.sqrt(pull * spread + pull ** 2 / 4);
  return [(mean + pull / 2 - half) / (1 + pull), (mean + pull / 2 + half) / (1 + pull)];
}

function groupOf(sums: OutcomeSums, isShare: boolean): Group | null {
  const { n, people, risk, y } = sums;
  if (n < FEWEST.outcomes || people < FEWEST.people) return null;
  return { outcomes: n, people, predicted: risk / n, observed: y / n, interval: intervalOf(sums, isShare) };
}

function verdictOn(overall: Group | null, isComparable: boolean): Calibration['verdict'] {
  if (!overall) return 'too-few';
  if (!isComparable) return 'not-comparable';
  if (overall.predicted > overall.interval[1]) return 'too-high';
  return overall.predicted < overall.interval[0] ? 'too-low' : 'in-line';
}

/** Newest version first. After an amendment of the outcome, only the new outcome counts. */
export async function calibrationOf(db: Db, study: string): Promise<LiveCalibration> {
  const protocols = await protocolsOf(db, study);
  const measured = protocols.map(({ intervention }) => intervention?.outcome);
  const current = measured.at(-1);
  if (!current) return { outcome: null, fewest: FEWEST, models: [] };
  const { survey, item, window_minutes: windowMinutes } = current;
  const alike = measured.flatMap((own, index) =>
    own?.survey === survey && own.item === item && own.window_minutes === windowMinutes ? index + 1 : [],
  );
  const isYesNo = protocols.at(-1)?.surveys[survey].items.find(({ id }) => id === item)?.type === 'yes_no';
  const isSmoking = isYesNo && isAboutSmoking(current);

  const sums = await outcomeSums(db, study, alike);
  const rule = { id: 'unfitted', version: 0, horizon: DAY_ONE_RULE.horizon };
  const models = [...(await versionsOf(db, study, 'risk')), rule].flatMap(({ id, version, horizon }) => {
    const own = sums.filter(({ model }) => model === id);
    const whole = own.find(({ band }) => band === null);
    if (!whole) return [];
    const [overall, horizonMinutes] = [groupOf(whole, isYesNo), Number(horizon) / MINUTE];
    return {
      version,
      horizonMinutes,
      outcomes: whole.n,
      verdict: verdictOn(overall, isSmoking && horizonMinutes === windowMinutes),
      overall,
      bands: own.flatMap((part) => (part !== whole && groupOf(part, isYesNo)) || []),
    };
  });
  return { outcome: { item, isYesNo, isSmoking, windowMinutes }, fewest: FEWEST, models };
}
