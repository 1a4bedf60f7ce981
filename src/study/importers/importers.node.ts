import type { ForumImporter } from './forum-import.ts';

/** Other platforms' exports, each loaded when it is asked for. */
export const IMPORTERS = {
  convokit: async () => (await import('./convokit.node.ts')).importConvoKit,
  discourse: async () => (await import('./discourse.node.ts')).importDiscourse,
  reddit: async () => (await import('./reddit.node.ts')).importReddit,
} satisfies Record<string, () => Promise<ForumImporter>>;
