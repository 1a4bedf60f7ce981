// Beiwe and AWARE store what the system gives them, and a row does not say which system that was.
import { quote, UnlitError } from '../../../core/errors.ts';
import type { Conversion, Gathering, Stream } from './gathering.node.ts';
import type { Phone } from './options.ts';

/** Fewer readings could all come from one shake. */
export const FEWEST_READINGS = 20;
export const NEARLY_ALL = 0.9;

const BY_LENGTH = {
  android: 'the readings’ length is near 9.8, as on Android',
  ios: 'the readings’ length is near 1, as on an iPhone',
};

function phoneByLength(streams: Stream[], share: number, fewest = 1): 'android' | 'ios' | undefined {
  const total = (key: 'count' | 'inG' | 'inMetres'): number =>
    streams.reduce((sum, { series }) => sum + series[key], 0);
  const needed = Math.max(share * total('count'), fewest - 1);
  return total('inG') > needed ? 'ios' : total('inMetres') > needed ? 'android' : undefined;
}

function conversionFor(phone: Phone, since: string): Conversion {
  return { source: phone === 'ios' ? 'core-motion' : 'android', since };
}

/** Decides for each file if it can, as people change phones. */
export function settleAcceleration(gathering: Gathering): Stream['settle'] {
  const pooled = new Map<string, Record<'surely' | 'mostly', ReturnType<typeof phoneByLength>>>();
  return (stream, theirs) => {
    const { id, file } = stream;
    const given = gathering.options.phone;
    const [listed, another] = gathering.phones.get(id) ?? [];
    const sure = phoneByLength([stream], NEARLY_ALL, FEWEST_READINGS);
    if (sure) {
      const said = given ?? (another ? undefined : listed);
      if (said && said !== sure)
        gathering.note(
          `${quote(id)} is not taken to use ${said}, as ${given ? '--phone' : 'the export'} says, where ${BY_LENGTH[sure]}.`,
        );
      return conversionFor(sure, BY_LENGTH[sure]);
    }
    if (given) return conversionFor(given, `--phone is ${given}`);
    if (listed && !another) return conversionFor(listed, `the export lists the phone as ${listed}`);
    if (!pooled.has(id)) {
      const all = theirs.filter(({ name }) => name === stream.name);
      pooled.set(id, {
        surely: phoneByLength(all, NEARLY_ALL, FEWEST_READINGS),
        mostly: phoneByLength(all, 0.5),
      });
    }
    const { surely, mostly } = pooled.get(id) ?? {};
    // Someone who had both kinds has files of both, so this file's own readings come first, unless they are a stray few.
    const likely = phoneByLength([stream], 0.5, 3) ?? surely ?? phoneByLength([stream], 0.5) ?? mostly;
    if (likely) return conversionFor(likely, BY_LENGTH[likely]);
    throw new UnlitError(
      'bad-input',
      `The acceleration of ${quote(id)} is mostly near neither 1 g nor 9.8 m/s², so its unit and sign cannot be told.`,
      'Pass --phone android (m/s²) or --phone ios (g, with the opposite sign).',
      { file },
    );
  };
}

export const sameOnBoth: Stream['settle'] = () => ({
  source: 'android',
  since: 'Android and iOS both use that unit',
});
