import { z } from 'zod';

export const dataOptions = z.strictObject({
  /** The server's data folder. */
  data: z.string().min(1).default('unlit-data'),
  /** Needed only where the server has several. */
  study: z.string().optional(),
});

export const publicUrl = z
  .url({ protocol: /^https?$/, error: 'Give an address such as https://study.example.org' })
  .refine(
    (url) => URL.canParse(url) && new URL(url).pathname === '/',
    'The server needs a host of its own, with no path',
  )
  .transform((url) => new URL(url).origin);
