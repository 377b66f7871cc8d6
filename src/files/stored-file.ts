import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A team's bytes, kept once however often they are uploaded. They lie in `file_chunk`. */
@Entity('file')
export class StoredFile {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  teamId!: string;

  @Column('text')
  name!: string;

  @Column('bigint')
  size!: number;

  /** SHA-256 of the bytes. Null until the last of them is stored. */
  @Column('text', { nullable: true })
  digest!: string | null;
}
