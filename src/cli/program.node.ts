import { Command } from 'commander';
import { VERSION } from '../core/version.node.ts';
import { addBackupCommands } from './backup-commands.node.ts';
import { addDemoCommand } from './demo-command.node.ts';
import { addModelCommands } from './model-commands.node.ts';
import type { AddCommand } from './running.node.ts';
import { addServerCommands } from './server-commands.node.ts';
import { addPhotoCommands, addPostCommands, addSignalCommands } from './signal-commands.node.ts';
import { addStudyCommands } from './study-commands.node.ts';
import { addSupportCommands } from './support-commands.node.ts';
import { addTrialCommands } from './trial-commands.node.ts';
import { addWorkerCommand } from './worker-command.node.ts';

export function createProgram(): Command {
  const program = new Command('unlit')
    .description('Learn when a person is at risk of smoking, and measure it honestly.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('(add --help for usage)');
  const command: AddCommand = (usage, description, options) =>
    options.reduce((made, option) => made.addOption(option), program.command(usage).description(description));

  addStudyCommands(command);
  addSignalCommands(command);
  addPhotoCommands(command);
  addPostCommands(command);
  addTrialCommands(command);
  addServerCommands(command);
  addWorkerCommand(command);
  addBackupCommands(command);
  addModelCommands(command);
  addSupportCommands(command);
  addDemoCommand(command);
  return program;
}
