import type { z } from 'zod';
import { type JsonLimits, PastLimit, parseJson } from '../core/json.ts';
import { firstIssue, Refusal } from './problems.ts';

const LIMITS: JsonLimits = { depth: 32, containers: 250_000, keys: 250 };

export function readBody<Body>(text: string, schema: z.ZodType<Body>): Body {
  let content: unknown;
  try {
    content = parseJson(text, LIMITS);
  } catch (error) {
    const fault = error instanceof PastLimit ? `cannot be read: ${error.message}` : 'is not JSON';
    throw new Refusal('bad-request', `The body ${fault}.`);
  }
  const { data, error } = schema.safeParse(content);
  if (error) throw new Refusal('bad-request', firstIssue(error));
  return data;
}
