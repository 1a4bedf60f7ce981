export type AccountsTables = Record<never, never>;
