import type { AddCommand } from './running.node.ts';

export function addModelCommands(_command: AddCommand): void {}
