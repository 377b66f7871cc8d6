import { ArgsType, Ctx, GraphQLISODateTime, ObjectType } from 'type-graphql';
import { Column, CreateDateColumn, PrimaryColumn, type SelectQueryBuilder } from 'typeorm';
import type { Queryable } from '../platform/database/database.ts';
import { notify } from '../platform/database/notifications.ts';
import { notFound, quote, UserError } from '../platform/errors.ts';
import { PageArgs } from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { entityLoader } from '../platform/graphql/loader.ts';
import { containing, toStorable } from '../platform/text.ts';
import { loadTeam, Team } from './team.ts';

export const Visibility = defineEnum('Visibility', 'Who may see a dataset or a model.', {
  PRIVATE: 'Its own team.',
  PUBLIC: 'Anyone, even without a key.',
});
export type Visibility = keyof typeof Visibility;

/** What datasets and models share: a team names them, may publish them, and deletes them softly. */
@ObjectType()
export abstract class Named {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  teamId!: string;

  @Column('text')
  @NonNull(() => String, 'Its name within its team.')
  name!: string;

  @Column('text')
  @NonNull(() => Visibility, 'Who may see it.')
  visibility!: Visibility;

  @CreateDateColumn({ type: 'timestamptz' })
  @NonNull(() => GraphQLISODateTime, 'When it was made.')
  createdAt!: Date;

  @Column('timestamptz', { nullable: true })
  @Nullable(() => GraphQLISODateTime, "When it was deleted. After that only its own team's evaluations lead to it.")
  deletedAt!: Date | null;

  @NonNull(() => Team, 'Its owner.')
  team(@Ctx() context: Context): Promise<Team | null> {
    return loadTeam(context, this.teamId);
  }
}

@ArgsType()
export class NamedListArgs extends PageArgs {
  @Nullable(() => String, 'Only those whose name holds this text, in any case.')
  search?: string | null;

  @Nullable(() => String, 'Only those of the team with this name.')
  team?: string | null;

  @Nullable(() => Visibility, 'Only those with this visibility.')
  visibility?: Visibility | null;
}

export function nameTaken(noun: string, name: string): UserError {
  return new UserError('NAME_TAKEN', `A ${noun} is named ${quote(name)} already. Choose another name.`, [
    'input',
    'name',
  ]);
}

/** Notified when a dataset or model is renamed, published, withdrawn or deleted. */
export const NAMED_TOPIC = 'named';

/** Tells subscriptions, and the rest of this request, that what they may see could have changed. */
export async function announceChange(database: Queryable, context: Context): Promise<void> {
  context.loaders.clear();
  await notify(database, NAMED_TOPIC);
}

export function isPublished({ visibility, deletedAt }: Named): boolean {
  return visibility === 'PUBLIC' && !deletedAt;
}

/** `isPublished` in SQL. */
export function publishedSql(alias: string): string {
  return `(${alias}.visibility = 'PUBLIC' AND ${alias}.deleted_at IS NULL)`;
}

/** Every way to one kind of named thing, each under the same rule: the caller's own, or published. */
export class Scope<T extends Named> {
  /** Whoever may see it. For work that the service does on its own behalf. */
  readonly unchecked;

  constructor(
    private readonly entity: new () => T,
    private readonly noun: string,
  ) {
    this.unchecked = entityLoader(entity);
  }

  /** As a link from another object: its own team can still follow one to what it has deleted. */
  readonly linked = async (context: Context, id: string): Promise<T | null> => {
    const found = await this.unchecked(context, id);
    return found && (found.teamId === context.caller?.teamId || isPublished(found)) ? found : null;
  };

  readonly visible = async (context: Context, id: string): Promise<T | null> => {
    const found = await this.linked(context, id);
    return found?.deletedAt ? null : found;
  };

  async require(context: Context, field: string, id: string): Promise<T> {
    const found = await this.visible(context, id);
    if (!found) throw notFound(field, this.noun, id);
    return found;
  }

  async requireOwn(context: TeamContext, field: string, id: string): Promise<T> {
    const found = await this.require(context, field, id);
    if (found.teamId === context.caller.teamId) return found;
    const message = `The ${this.noun} ${quote(found.name)} is another team's, and only that team may do this.`;
    throw new UserError('FORBIDDEN', message, ['input', field]);
  }

  list(
    { database, caller }: Context,
    { search, team, visibility }: Omit<NamedListArgs, keyof PageArgs>,
  ): SelectQueryBuilder<T> {
    const query = database
      .createQueryBuilder(this.entity, 'named')
      .where(`named.deleted_at IS NULL AND (named.team_id = :teamId OR ${publishedSql('named')})`, {
        teamId: caller?.teamId ?? null,
      });
    if (search) query.andWhere('named.name ILIKE :search', { search: containing(search) });
    if (team != null)
      query.andWhere('named.team_id = (SELECT id FROM team WHERE name = :team)', { team: toStorable(team) });
    if (visibility) query.andWhere('named.visibility = :visibility', { visibility });
    return query;
  }

  /** A bare name is one of the caller's team; `team/name` is that team's. */
  byName(context: Context, reference: string): SelectQueryBuilder<T> {
    const [, team, name] = /^(?:([^/]*)\/)?(.*)$/s.exec(toStorable(reference).normalize())!;
    const query = this.list(context, { team }).andWhere('named.name = :name', { name });
    return (team === undefined ? query.andWhere('named.team_id = :teamId') : query).limit(1);
  }
}
