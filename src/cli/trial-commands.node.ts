import type { AddCommand } from './running.node.ts';

export function addTrialCommands(_command: AddCommand): void {}
