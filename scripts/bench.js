// Runs one benchmark of bench/ by name, with any further arguments.
const [name] = process.argv.splice(2, 1);
if (!name) throw new Error('Name a benchmark; docs/benchmarks.md lists them.');
await import(`../dist/bench/${String(name)}.js`);
