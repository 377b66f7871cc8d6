import { add, divide, factorial, floorDivide, multiply, negate, power, remainder, subtract } from './arithmetic.ts';
import { CONSTANTS, FUNCTIONS } from './functions.ts';
import { Rejection } from './rejection.ts';
import { type Token, tokenize } from './tokens.ts';
import { bounded, decimalFraction, exact, type Value } from './value.ts';

const MAX_DEPTH = 50;
const PRODUCTS = new Map([
  ['*', multiply],
  ['/', divide],
  ['//', floorDivide],
  ['mod', remainder],
]);

/** Throws a `Rejection` when the expression has no value. */
export function evaluate(expression: string): Value {
  const tokens = tokenize(expression);
  if (tokens.length === 0) throw new Rejection('The expression is empty.');
  return new Parser(tokens).whole();
}

/** Recursive descent, from the loosest operator to the tightest, computing as it reads. */
class Parser {
  private readonly tokens: Token[];
  private at = 0;
  private depth = 0;

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  whole(): Value {
    const value = this.sum();
    if (this.peek()) throw this.unexpected();
    return value;
  }

  private sum(): Value {
    let value = this.product();
    for (;;) {
      if (this.take('+')) value = add(value, this.product());
      else if (this.take('-')) value = subtract(value, this.product());
      else return value;
    }
  }

  private product(): Value {
    let value = this.signed();
    for (let next = this.peek(); next; next = this.peek()) {
      const operation = PRODUCTS.get(next.text);
      const isImplied =
        next.kind === 'number' ? this.peek(-1)!.text === ')' : next.kind === 'name' || '(√'.includes(next.text);
      if (operation) this.at++;
      else if (!isImplied) break;
      value = (operation ?? multiply)(value, this.signed());
    }
    return value;
  }

  private signed(): Value {
    if (++this.depth > MAX_DEPTH) throw new Rejection(`The expression is nested more than ${MAX_DEPTH} deep.`);
    let value: Value;
    if (this.take('-')) value = negate(this.signed());
    else if (this.take('+')) value = this.signed();
    else if (this.take('√')) value = power(this.signed(), exact(1n, 2n));
    else {
      value = this.suffixed();
      if (this.take('^')) value = power(value, this.signed());
    }
    this.depth--;
    return value;
  }

  private suffixed(): Value {
    const value = this.operand();
    if (this.take('!')) return factorial(value);
    if (this.take('%')) return divide(value, exact(100n));
    return this.take('°') ? FUNCTIONS.get('radians')!.apply(value) : value;
  }

  private operand(): Value {
    if (this.take('(')) {
      const value = this.sum();
      this.close();
      return value;
    }
    const token = this.peek();
    if (token?.kind === 'number') return this.number();
    if (token?.kind !== 'name') throw this.unexpected();
    this.at++;
    return CONSTANTS.get(token.text) ?? this.call(token.text);
  }

  private number(): Value {
    const [whole, above, slash, below] = this.tokens.slice(this.at, this.at + 4).map(({ text }) => text);
    // A mixed number, such as `3 1/2`.
    if (slash === '/' && /^\d+ \d+ \d+$/.test(`${whole} ${above} ${below}`) && BigInt(above!) < BigInt(below!)) {
      this.at += 4;
      return add(exact(BigInt(whole!)), exact(BigInt(above!), BigInt(below!)));
    }
    this.at++;
    const [digits, exponent] = whole!.split('e');
    const value = bounded(decimalFraction(digits!), true);
    return exponent ? multiply(value, power(exact(10n), exact(BigInt(exponent)))) : value;
  }

  private call(name: string): Value {
    const known = FUNCTIONS.get(name);
    if (!known) throw new Rejection(`Unknown name ${quoted(name)}. Use numbers only, without variables or units.`);
    if (!this.take('(')) throw new Rejection(`${name} needs brackets, as in ${name}(...).`);
    const values = [this.sum()];
    while (this.take(',')) values.push(this.sum());
    this.close();
    const [fewest, most] = known.arity;
    if (values.length < fewest || values.length > most) {
      const count = fewest === most ? fewest : `${fewest} or ${most}`;
      throw new Rejection(`${name} takes ${count} argument${most === 1 ? '' : 's'}, not ${values.length}.`);
    }
    return known.apply(...values);
  }

  private close(): void {
    if (!this.take(')')) throw this.peek() ? this.unexpected() : new Rejection('A closing bracket is missing.');
  }

  private peek(offset = 0): Token | undefined {
    return this.tokens[this.at + offset];
  }

  private take(text: string): boolean {
    if (this.peek()?.text !== text) return false;
    this.at++;
    return true;
  }

  private unexpected(): Rejection {
    const [previous, token] = [this.peek(-1), this.peek()];
    if (!token) return new Rejection(`A number is missing after ${quoted(previous!.text)}.`);
    if (token.kind === 'number') return new Rejection(`An operator is missing before ${quoted(token.text)}.`);
    return new Rejection(
      `Unexpected ${quoted(token.text)} ${previous ? `after ${quoted(previous.text)}` : 'at the start'}.`,
    );
  }
}

function quoted(text: string): string {
  return text.length > 20 ? `"${text.slice(0, 20)}…"` : `"${text}"`;
}
