import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { modelFolder } from '../../store/models.node.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { modelsFor } from './state.node.ts';

const TYPES = new Map([
  ['model.json', 'application/json'],
  ['model.onnx', 'application/octet-stream'],
  ['head.onnx', 'application/octet-stream'],
]);

export const modelRoutes = [
  route({
    method: 'get',
    path: '/api/me/models/{model}/{file}',
    summary: 'A file of a model that this phone may run now',
    access: 'participant',
    returns: [...new Set(TYPES.values())],
    async handle({ store, caller, params: { model, file }, now }) {
      const missing = new Refusal('not-found', 'There is no such model for you now.');
      const type = TYPES.get(file);
      if (!type || !(await modelsFor(store.db, caller, now())).some(({ id }) => id === model)) throw missing;
      const folder = await modelFolder(store, model);
      try {
        return new Response(await openAsBlob(join(folder, file)), { headers: { 'content-type': type } });
      } catch {
        throw missing;
      }
    },
  }),
];
