import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SetupError } from './errors.ts';

/** The small files that a service keeps in its data folder. `url` tells the local CLI where it listens. */
export type KeptFile = 'admin-key' | 'secret' | 'url';

export function makeDataFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new SetupError(`Cannot make the data folder (${messageOf(error)}). Point ERRATA_DATA_DIR at another.`);
  }
}

export function readKept(dataDir: string, name: KeptFile): string | undefined {
  const path = join(dataDir, name);
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}

export function keep(dataDir: string, name: KeptFile, value: string): void {
  writeFileSync(join(dataDir, name), `${value}\n`, { mode: 0o600 });
}

/** Reads a secret, making it on first use. It appears whole or not at all, and the first process to make it wins. */
export function keptSecret(dataDir: string, name: KeptFile, make: () => string): string {
  const path = join(dataDir, name);
  if (!existsSync(path)) {
    makeDataFolder(dataDir);
    const draft = `${path}.${randomBytes(6).toString('hex')}`;
    writeFileSync(draft, `${make()}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, 'utf8').trim();
}
