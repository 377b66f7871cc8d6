import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

/** The account that PostgreSQL runs under. It refuses root, so root borrows one; anyone else is `null`, themselves. */
export type Account = { uid: number; gid: number } | null;

export function databaseAccount(): Account {
  if (process.getuid?.() !== 0) return null;
  const name =
    existsSync('/etc/passwd') && /^postgres:/m.test(readFileSync('/etc/passwd', 'utf8')) ? 'postgres' : 'nobody';
  const id = (flag: string): number => Number(execFileSync('id', [flag, name], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export function handOver(folder: string, account: Account): void {
  if (!account || statSync(folder).uid === account.uid) return;
  for (const entry of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    chownSync(join(folder, entry), account.uid, account.gid);
  }
  chownSync(folder, account.uid, account.gid);
}

/** Runs one of PostgreSQL's programs and returns what it printed. `folder` becomes its descriptor 3. */
export async function runAs(account: Account, program: string, args: string[], folder?: number): Promise<string> {
  const child = spawn(program, args, {
    ...account,
    cwd: '/',
    env: { PATH: process.env.PATH, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe', folder ?? 'ignore'],
  });
  const [[code], output, errors] = await Promise.all([once(child, 'exit'), text(child.stdout!), text(child.stderr!)]);
  if (code !== 0) throw new Error(errors.trim() || output.trim() || `${program} failed`);
  return output;
}
