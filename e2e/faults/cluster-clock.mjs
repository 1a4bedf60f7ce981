// Loaded before the command, so that every process reads the time from one file.
import { readFileSync } from 'node:fs';

Date.now = () => Number(readFileSync(process.env.UNLIT_TEST_CLOCK, 'utf8'));
