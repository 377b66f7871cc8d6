import { ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Context } from '../platform/graphql/context.ts';
import { NonNull } from '../platform/graphql/decorators.ts';
import { entityLoader } from '../platform/graphql/loader.ts';
import { Node } from '../platform/graphql/node.ts';

export const TEAM_PREFIX = 'team';

@Entity('team')
@ObjectType({ implements: Node, description: 'The owner of datasets, models and evaluations.' })
export class Team {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  @NonNull(() => String, 'Unique. Other teams name its public work as `team/name`.')
  name!: string;

  @Column('boolean')
  isOperator!: boolean;
}

export const loadTeam = entityLoader(Team);

/** By id a team sees only itself, and the operator all. Others meet it as the owner of what it published. */
export async function visibleTeam(context: Context, id: string): Promise<Team | null> {
  return context.caller?.isOperator || context.caller?.teamId === id ? loadTeam(context, id) : null;
}
