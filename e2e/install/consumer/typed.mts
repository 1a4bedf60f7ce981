// A user's program, which is compiled against the installed package and never run.
import { effect, evaluate, predict, UnlitError } from 'unlit';
import { personalLogOdds } from 'unlit/personal';
import { type Server, serve } from 'unlit/server';

export const auc: number | null = (await evaluate('sensors', 'study', { folds: 3 })).auc;
export const estimate: number = (await effect('study')).effects[0].estimate;
export const server: Server = await serve({ port: 0 });
export const others = [personalLogOdds, UnlitError];

const prediction = await predict('model', 'study');
export const risk: number = prediction.signal === 'sensors' ? prediction.rows[0].risk : 0;

// Were a type lost on the way, and so `any`, these would compile.
// @ts-expect-error
await evaluate('weather', 'study');
// @ts-expect-error
await evaluate('sensors', 'study', { folds: 'three' });
// @ts-expect-error
await serve({ port: 'any' });
