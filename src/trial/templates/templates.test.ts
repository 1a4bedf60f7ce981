import { expect, test } from 'vitest';
import { readProtocol } from '../read-protocol.ts';
import { protocolTemplate, TEMPLATES } from './index.ts';

test.each([...TEMPLATES.keys()])('the %s template is a valid protocol of that id', (name) => {
  expect(readProtocol(protocolTemplate(name), 'study.yaml').id).toBe(name);
});
