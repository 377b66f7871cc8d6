// Installs the locked packages if they are missing or out of date, and compiles. It needs nothing but Node.
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

function run(program, ...args) {
  const { status } = spawnSync(program, args, { stdio: ['ignore', process.stderr, process.stderr] });
  if (status !== 0) process.exit(status ?? 1);
}

const stamp = 'node_modules/.installed-lock';
const lock = hash('sha256', readFileSync('package-lock.json'));
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== lock) {
  console.error('Installing packages');
  run('npm', 'install', '--include=dev', '--ignore-scripts', '--no-save', '--no-audit', '--no-fund');
  writeFileSync(stamp, lock);
}
run('node_modules/.bin/tsc');
chmodSync('dist/src/cli/main.js', 0o755);
