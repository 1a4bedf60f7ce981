import { z } from 'zod';
import { VERSION } from '../core/version.node.ts';
import { RANKS } from '../store/tables.ts';
import { record } from '../trial/uploads.ts';
import { problem } from './contract.ts';
import { isForStaff, type Route } from './route.ts';

const BEARER = { type: 'http', scheme: 'bearer' };

function json(schema: z.ZodType, io: 'input' | 'output' = 'output'): object {
  return { 'application/json': { schema: z.toJSONSchema(schema, { io, unrepresentable: 'any' }) } };
}

function operationOf({ path, summary, access, body, returns }: Route): object {
  const content = Array.isArray(returns)
    ? Object.fromEntries(returns.map((type) => [type, {}]))
    : returns && json(returns);
  return {
    summary,
    security: isForStaff(access)
      ? [{ staff: [access] }]
      : access === 'participant'
        ? [{ participant: [] }]
        : [],
    // OpenAPI has no scheme for a secret in the path.
    'x-access': access,
    parameters: [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    requestBody: body && { required: true, content: json(body, 'input') },
    responses: {
      [content ? 200 : 204]: { description: 'Done', content },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function openApiOf(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const own of routes) paths[own.path] = { ...paths[own.path], [own.method]: operationOf(own) };
  return {
    openapi: '3.1.0',
    info: { title: 'Unlit', version: VERSION },
    paths,
    components: {
      securitySchemes: {
        participant: { ...BEARER, description: 'The token of one of a participant’s devices' },
        staff: {
          ...BEARER,
          description: `From \`unlit staff\`. A role includes those before it: ${RANKS.join(', ')}`,
        },
      },
      responses: { Problem: { description: 'Refused or failed', content: json(problem) } },
      schemas: { Record: z.toJSONSchema(record, { io: 'input' }) },
    },
  };
}
