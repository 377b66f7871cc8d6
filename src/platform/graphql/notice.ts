import { ObjectType } from 'type-graphql';
import { NonNull } from './decorators.ts';

@ObjectType({ description: 'Something true of a result that its reader should know.' })
export class Notice {
  @NonNull(() => String, 'A stable name for programs.')
  code!: string;

  @NonNull(() => String, 'The same for people.')
  message!: string;
}
