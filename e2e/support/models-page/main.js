import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { contextAt } from '../../../src/web/participant/models/context.ts';
import { Engine } from '../../../src/web/participant/models/engine.ts';
import { modelFiles } from '../../../src/web/participant/models/files.ts';
import * as models from '../../../src/web/participant/models/index.ts';

const root = createRoot(document.getElementById('screen'));
const accessFor = (state) => ({ state, fetchFile: (id, file) => fetch(`/api/me/models/${id}/${file}`) });

Object.assign(window, {
  models,
  accessFor,
  blobOf: (base64) => new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]),
  showLive: (state) => root.render(createElement(models.LiveCamera, { access: accessFor(state) })),
  /** What the live screen works out, before it smooths and rounds, for each [image, time]. */
  async lookAt(state, images) {
    const engine = new Engine();
    const names = ['model.json', 'model.onnx', 'head.onnx'];
    await engine.run('openPhotoModel', await modelFiles(accessFor(state), state.models.photos.id, names));
    const looks = images.map(([image, time]) =>
      engine.run('look', { image, context: contextAt(state, time), heatFor: 'smoking' }),
    );
    return (await Promise.all(looks).finally(() => engine.end())).map(({ logOdds }) => logOdds);
  },
});
