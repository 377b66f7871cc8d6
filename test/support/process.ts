import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll } from '@jest/globals';
import { Api } from './api.ts';

const CLI = resolve('dist/src/cli/main.js');
const cleanUps: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
}, 60_000);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'errata-test-'));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const environment = (variables) => ({ PATH: process.env.PATH, HOME: process.env.HOME, ERRATA_PORT: '0', ...variables });

/** Runs a command of the built CLI to its end. */
export function errata(cwd: string, args: string[], variables = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
    execFile(process.execPath, [CLI, ...args], { cwd, env: environment(variables) }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Runs `errata serve` as a process of its own. */
export async function serve(cwd: string, variables: Record<string, string> = {}, args: string[] = []) {
  const child = spawn(process.execPath, [CLI, 'serve', ...args], {
    cwd,
    env: environment(variables),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), (await exited)[0]);
  cleanUps.push(stop);
  const log: string[] = [];
  const url = await new Promise<string>((listening, failed) => {
    void exited.then(() => failed(new Error('The service did not start')));
    createInterface(child.stdout).on('line', (line) => {
      log.push(line);
      if (JSON.parse(line).url) listening(JSON.parse(line).url);
    });
  });
  const key = variables.ERRATA_ADMIN_KEY ?? readFileSync(join(cwd, '.errata/admin-key'), 'utf8').trim();
  return { api: new Api(url, key), child, log, stop };
}
