import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Config } from '../../platform/config.ts';
import { digestOf } from '../../platform/digest.ts';
import { SetupError } from '../../platform/errors.ts';
import { PACKAGE_ROOT } from '../../platform/package-root.ts';

export const RUNNER_FOLDER = join(PACKAGE_ROOT, 'gpu-runner');

const REQUIREMENTS = join(RUNNER_FOLDER, 'requirements.txt');
const PRINT_VERSION = 'import sys; assert sys.version_info >= (3, 11), "this is " + sys.version; print(sys.version)';

async function run(program: string, args: string[], remedy: string, signal?: AbortSignal): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { signal, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, stdout, stderr } = error as { code: unknown; stdout?: string; stderr?: string };
    const said = (stderr || stdout || String(code)).trim().split('\n').at(-1);
    throw new SetupError(`${remedy} (${code === 'ENOENT' ? `${program} was not found` : said}).`);
  }
}

/** Returns the Python of an environment with the runner's packages, making it on first use. */
export async function pythonEnvironment(
  { python, cacheDir }: Config,
  onInstall: () => void,
  signal?: AbortSignal,
): Promise<string> {
  const needed = 'The runner needs Python 3.11 or newer: install it, or name it in ERRATA_PYTHON';
  const version = await run(python, ['-c', PRINT_VERSION], needed, signal);
  const folder = join(cacheDir, `python-${digestOf([version, await readFile(REQUIREMENTS, 'utf8')]).slice(0, 12)}`);
  const interpreter = join(folder, 'bin', 'python');
  if (existsSync(interpreter)) return interpreter;

  onInstall();
  await mkdir(cacheDir, { recursive: true });
  // Made beside its place and then moved, so that a broken-off install is never taken for a whole one.
  const draft = await mkdtemp(`${folder}-`);
  try {
    await run(
      python,
      ['-m', 'venv', draft],
      "The runner needs Python's venv module: on Debian, install python3-venv",
      signal,
    );
    const install = ['-m', 'pip', 'install', '--quiet', '--requirement', REQUIREMENTS];
    await run(
      join(draft, 'bin', 'python'),
      install,
      "The runner's packages did not install: check the network and the disk",
      signal,
    );
    if (!existsSync(interpreter)) {
      await rm(folder, { recursive: true, force: true });
      await rename(draft, folder);
    }
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return interpreter;
}
