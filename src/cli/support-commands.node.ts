import type { AddCommand } from './running.node.ts';

export function addSupportCommands(_command: AddCommand): void {}
