import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '../src/cli/client.ts';
import { PACKAGE_ROOT } from '../src/platform/package-root.ts';

export interface RunningService {
  client: Client;
  /** Removed with the service. */
  folder: string;
  /** The most that the service's process has held, less PostgreSQL. Linux only. */
  peakMegabytes(this: void): number;
}

/** Runs `errata serve` on a fresh data folder, as a user would. */
export async function withService<T>(work: (service: RunningService) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'errata-bench-'));
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, 'dist/src/cli/main.js'), 'serve'], {
    env: { ...process.env, DATABASE_URL: '', ERRATA_DATA_DIR: folder, ERRATA_PORT: '0', ERRATA_ADMIN_KEY: 'bench' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    const [line] = (await once(createInterface(child.stdout), 'line')) as [string];
    const client = new Client((JSON.parse(line) as { url: string }).url, 'bench');
    const peakMegabytes = (): number =>
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1]) / 1024;
    return await work({ client, folder, peakMegabytes });
  } finally {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
}
