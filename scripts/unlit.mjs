// The command in a checkout. One process serves both steps, as starting Node is much of a short command's time.
await import('./prepare.mjs');
await import('../dist/cli/main.node.js');
