import type { z } from 'zod';
import type { message } from './messages.ts';

export const MESSAGE_LIBRARY: z.input<typeof message>[] = [
  { id: 'delay_five', option: 'delay', text: 'An urge rises and falls. Give this one five minutes.' },
  { id: 'breathe_slow', option: 'breathe', exercise: 'breathing', text: 'Take one minute of slow breaths.' },
  { id: 'leave_walk', option: 'leave', text: 'If you can, walk somewhere else for a few minutes.' },
  { id: 'plan_yours', option: 'plan', text: 'Your plan for a moment like this: “{my_plan}”' },
  { id: 'reasons_yours', option: 'reasons', text: 'You told us why you are doing this: “{my_reason}”' },
  { id: 'recover_next', option: 'recover', stages: ['after_lapse'], text: 'A slip does not undo your work.' },
];
