import { hash, randomBytes } from 'node:crypto';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Only a key's hash is kept. A key is 256 random bits, so a fast hash is enough. */
@Entity('api_key')
export class ApiKey {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  teamId!: string;

  @Column('text')
  hash!: string;
}

export function makeKey(): string {
  return `errata_${randomBytes(32).toString('base64url')}`;
}

export function hashKey(key: string): string {
  return hash('sha256', key);
}
