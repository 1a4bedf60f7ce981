import { z } from 'zod';

// Otherwise making a schema tries `eval`, which the content security policy forbids and reports.
z.config({ jitless: true });
