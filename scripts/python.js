// Runs a development tool, such as pytest, in the runner's Python environment: node scripts/python.js MODULE [ARGUMENT...]
import { spawnSync } from 'node:child_process';
import { pythonEnvironment, RUNNER_FOLDER } from '../dist/src/models/runner/python-environment.js';
import { readConfig } from '../dist/src/platform/config.js';

const python = await pythonEnvironment(readConfig(), () => console.error("Installing the runner's packages")).catch(
  (error) => {
    console.error(error.message);
    process.exit(1);
  },
);
for (const args of [['pip', 'install', '--quiet', '--requirement', 'requirements-dev.txt'], process.argv.slice(2)]) {
  const { status } = spawnSync(python, ['-m', ...args], { cwd: RUNNER_FOLDER, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
