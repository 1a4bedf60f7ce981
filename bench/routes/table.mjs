import { median } from '../../dist/core/numbers.js';

/** Of each thing and size: the median time, and the longest stall and the most memory. */
export class Table {
  #rows = new Map();

  constructor(title, sizes) {
    Object.assign(this, { title, sizes });
  }

  noteFor(size) {
    return (name, figures) => {
      if (!this.#rows.has(name))
        this.#rows.set(
          name,
          this.sizes.map(() => []),
        );
      this.#rows.get(name)[this.sizes.indexOf(size)].push(figures);
    };
  }

  names() {
    return [...this.#rows.keys()];
  }

  /** The slowest at the largest size first. */
  print() {
    const rows = [...this.#rows].map(([name, runs]) => ({
      name,
      runs,
      times: runs.map((own) => median(own.map(({ ms }) => ms))),
    }));
    if (rows.length === 0) return;
    const column = (values) => values.map((value) => String(value).padStart(7)).join('');
    console.log(`\n  ${this.title.padEnd(68)}${column(this.sizes)} people, in ms; growth`);
    for (const { name, runs, times } of rows.sort((a, b) => b.times.at(-1) - a.times.at(-1))) {
      const most = (key) => runs.map((own) => Math.round(Math.max(...own.map((figures) => figures[key]))));
      const growth = times.slice(1).map((time, index) => `${(time / times[index]).toFixed(1)}x`);
      const [stalls, memory] = [most('stall'), most('megabytes')];
      const remark =
        stalls[0] >= 0 ? `stalls for ${stalls.join(', ')}` : memory[0] ? `${memory.join(', ')} MB` : '';
      const short = name.replace('/api/studies/{study}/', '…/');
      console.log(`  ${short.padEnd(68)}${column(times.map(Math.round))}${column(growth)}  ${remark}`);
    }
  }
}
