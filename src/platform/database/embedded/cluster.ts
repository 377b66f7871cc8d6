import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../errors.ts';
import { databaseAccount, handOver, runAs } from './account.ts';
import { findPostgres } from './installation.ts';

export const SUPERUSER = 'errata';

/** A PostgreSQL data directory, and the programs that make, start and stop its server. */
export class Cluster {
  readonly #account = databaseAccount();

  constructor(private readonly folder: string) {}

  /** A private folder for the socket. It is under /tmp because a socket's path may have only about 100 bytes. */
  makeSocketFolder(): string {
    const folder = mkdtempSync('/tmp/errata-postgres-');
    handOver(folder, this.#account);
    return folder;
  }

  /** What the server last wrote about itself. It may have died since. */
  lastServer(): { pid: number; socketFolder: string } | null {
    const [pid, , , , socketFolder] = this.#read('postmaster.pid').split('\n');
    return pid && socketFolder ? { pid: Number(pid), socketFolder } : null;
  }

  async start(socketFolder: string): Promise<void> {
    const bin = await findPostgres(this.#account, Number(this.#read('PG_VERSION')) || null, socketFolder);
    if (!existsSync(this.folder)) await this.#create(bin);
    const settings = `-c listen_addresses= -c unix_socket_directories=${socketFolder} -c port=5432 -c jit=off`;
    try {
      await this.#run(this.folder, join(bin, 'pg_ctl'), (path) => {
        return ['start', '--wait', '--timeout=600', '-D', path, '-l', join(path, 'server.log'), '-o', settings];
      });
    } catch (error) {
      throw new Error(this.#read('server.log').trim().split('\n').slice(-3).join('\n') || messageOf(error));
    }
  }

  /** Made beside its place and then moved, so that a kill leaves no half-made cluster. */
  async #create(bin: string): Promise<void> {
    const draft = mkdtempSync(`${this.folder}-`);
    try {
      await this.#run(draft, join(bin, 'initdb'), (path) => {
        return ['-D', path, '-U', SUPERUSER, '-E', 'UTF8', '--locale=C', '--auth=trust'];
      });
      if (!existsSync(this.folder)) renameSync(draft, this.folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }

  /** A borrowed account may not pass through the folders above the data, so it gets there by an open descriptor. */
  async #run(folder: string, program: string, args: (path: string) => string[]): Promise<void> {
    handOver(folder, this.#account);
    const descriptor = openSync(folder, 'r');
    const path = this.#account && process.platform === 'linux' ? '/proc/self/fd/3' : folder;
    try {
      await runAs(this.#account, program, args(path), descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  #read(name: string): string {
    const path = join(this.folder, name);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }
}
