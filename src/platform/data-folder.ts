import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SetupError } from './errors.ts';

/** The small files that a service keeps in its data folder. `url` tells the local CLI where it listens. */
export type KeptFile = 'admin-key' | 'secret' | 'url';

/** Explains a denial, which is what a folder last used under `sudo` gives. */
function inDataFolder<Result>(dataDir: string, use: () => Result): Result {
  try {
    return use();
  } catch (error) {
    if (!['EACCES', 'EPERM', 'EROFS', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new SetupError(
      `Cannot use the data folder (${messageOf(error)}). If it belongs to another user, as after \`sudo\`, stop their ` +
        `service and take it with \`sudo chown -R "$USER" "${dataDir}"\`. Or point ERRATA_DATA_DIR at another.`,
    );
  }
}

/** Without this check, the files of a folder that is closed to this user would pass for missing. */
export function requireOpen(dataDir: string, subfolder = ''): void {
  const folder = join(dataDir, subfolder);
  if (existsSync(folder)) inDataFolder(dataDir, () => readdirSync(folder));
}

export function makeDataFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new SetupError(`Cannot make the data folder (${messageOf(error)}). Point ERRATA_DATA_DIR at another.`);
  }
  requireOpen(dataDir);
}

export function readKept(dataDir: string, name: KeptFile): string | undefined {
  const path = join(dataDir, name);
  return existsSync(path) ? inDataFolder(dataDir, () => readFileSync(path, 'utf8').trim()) : undefined;
}

export function keep(dataDir: string, name: KeptFile, value: string): void {
  inDataFolder(dataDir, () => writeFileSync(join(dataDir, name), `${value}\n`, { mode: 0o600 }));
}

/** Reads a secret, making it on first use. It appears whole or not at all, and the first process to make it wins. */
export function keptSecret(dataDir: string, name: KeptFile, make: () => string): string {
  const path = join(dataDir, name);
  if (!existsSync(path)) {
    makeDataFolder(dataDir);
    const draft = `${path}.${randomBytes(6).toString('hex')}`;
    inDataFolder(dataDir, () => writeFileSync(draft, `${make()}\n`, { mode: 0o600, flush: true }));
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readKept(dataDir, name)!;
}
