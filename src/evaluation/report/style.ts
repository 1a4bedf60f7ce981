export const STYLE = `
:root { color-scheme: light dark; --page: #fbfaf8; --card: #fff; --ink: #1d2428; --soft: #566168; --rule: #dfe2e2;
  --good: #17694a; --unsure: #855600; --bad: #a8362c; --baseline: #7b868c;
  --s0: #0f6fb8; --s1: #c8570f; --s2: #1a8a66; --s3: #9a4fb0; --s4: #a07a00; --s5: #c23a6e; --s6: #4d59d0; }
@media (prefers-color-scheme: dark) { :root { --page: #14181b; --card: #1c2226; --ink: #e7ebed; --soft: #a5b0b6; --rule: #333c42;
  --good: #68d3a5; --unsure: #ecbd5e; --bad: #f5958b; --baseline: #929da4;
  --s0: #62b3f2; --s1: #f59a5b; --s2: #52caa2; --s3: #cf95e0; --s4: #e0c04e; --s5: #f283ad; --s6: #9aa3fa; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.55 system-ui, sans-serif; }
main { max-width: 66rem; margin: 0 auto; padding: 2rem 1rem 4rem; }
h1 { margin: 0 0 .6rem; font-size: clamp(1.3rem, 4vw, 1.85rem); line-height: 1.25; text-wrap: balance; }
h2 { margin: 2.8rem 0 .6rem; font-size: 1.25rem; }
p, ul { max-width: 50rem; margin: .5rem 0; }
small, caption, figcaption span, .kicker { color: var(--soft); }
.kicker { max-width: none; margin-bottom: 1rem; }
.notice { max-width: none; margin: 0 0 1rem; padding: .6rem 1rem; border: 1px dashed var(--unsure); border-radius: .5rem; color: var(--unsure); }
.verdict, figure, .table, pre { background: var(--card); border: 1px solid var(--rule); border-radius: .6rem; }
.verdict { padding: 1.4rem; border-top: .3rem solid var(--tone); }
.finding { --tone: var(--s0); } .beats { --tone: var(--good); } .mixed, .too-few-people { --tone: var(--unsure); } .does-not-beat { --tone: var(--bad); }
.outcome { color: var(--tone); font-weight: 600; }
.figures-row { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: 1rem; margin: 1.2rem 0 0; }
.figures-row dt { color: var(--soft); font-size: .85rem; } .figures-row dd { margin: 0; font-size: 1.5rem; font-weight: 600; }
.table { margin: 1rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
caption { padding: .7rem .8rem .2rem; text-align: left; }
th, td { padding: .45rem .8rem; text-align: right; vertical-align: baseline; }
thead th { color: var(--soft); font-weight: 500; vertical-align: bottom; }
tbody tr { border-top: 1px solid var(--rule); } tbody th { font-weight: 600; } td, tbody th { white-space: nowrap; }
th:first-child, .prose :is(th, td) { text-align: left; } .prose :is(th, td) { white-space: normal; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 1rem; }
figure { margin: 0; padding: .9rem; } figcaption { font-weight: 600; } figcaption span { display: block; font-size: .85rem; font-weight: 400; }
figure > svg { display: block; width: 100%; height: auto; background: none; }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; max-width: none; padding: 0; list-style: none; font-size: .9rem; }
.legend svg { margin-right: .35rem; vertical-align: middle; }
.plots + .plots { margin-top: 1rem; }
.gallery { display: flex; flex-wrap: wrap; gap: .5rem; } .gallery figure { padding: .3rem; text-align: center; } .gallery img { display: block; width: 8rem; }
pre { padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
summary { margin-top: .8rem; cursor: pointer; color: var(--s0); }
@media (max-width: 40rem) { tbody th { min-width: 8rem; white-space: normal; } td small { display: block; } th, td { padding: .4rem .5rem; }
  thead th { min-width: 5.5rem; } caption { max-width: calc(100vw - 2.5rem); padding-left: .5rem; } .prose :is(th, td) { display: block; } .prose thead { display: none; } }
@media print { body { background: none; font-size: 11pt; } figure, .table { break-inside: avoid; } }
`;
