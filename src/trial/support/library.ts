import type { z } from 'zod';
import type { message } from './messages.ts';

export const MESSAGE_LIBRARY: z.input<typeof message>[] = [
  { id: 'delay_five', option: 'delay', text: 'An urge rises and falls. Give this one five minutes.' },
  { id: 'breathe_slow', option: 'breathe', exercise: 'breathing', text: 'Take one minute of slow breaths.' },
];
