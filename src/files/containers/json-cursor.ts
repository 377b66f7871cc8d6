import { messageOf, quote, type UserError } from '../../platform/errors.ts';
import { badFile } from './bad-file.ts';
import { type ScannedValue, scanValue } from './json-value.ts';
import { MAX_RECORD, nestedTooDeeply, recordTooLarge } from './limits.ts';
import { isFields, type Value } from './record.ts';
import { countLineFeeds } from './text.ts';

/** Walks through streamed JSON, holding one value at a time. */
export class JsonCursor {
  line = 1;
  private text = '';
  private at = 0;

  constructor(private readonly pieces: AsyncGenerator<string>) {}

  /** The next character that is not white space, or '' at the end. */
  async peek(): Promise<string> {
    do {
      for (; this.at < this.text.length; this.at++) {
        const character = this.text.charAt(this.at);
        if (character === '\n') this.line++;
        // A byte-order mark stands between records where files were joined.
        else if (!' \t\r\uFEFF'.includes(character)) return character;
      }
    } while (await this.readMore());
    return '';
  }

  async accept(character: string): Promise<boolean> {
    if ((await this.peek()) !== character) return false;
    this.at++;
    return true;
  }

  async expect(character: string): Promise<void> {
    if (!(await this.accept(character))) throw this.unexpected(`"${character}"`);
  }

  /** After an item of a list or object: whether another follows. */
  async continues(closer: string): Promise<boolean> {
    const next = await this.peek();
    if (next !== ',' && next !== closer) throw this.unexpected(`"," or "${closer}"`);
    this.at++;
    return next === ',' && !(await this.accept(closer));
  }

  /** Whether the value just peeked at is short enough for `value`. */
  async fits(): Promise<boolean> {
    return (await this.scan()).end !== 'unfinished' || this.text.length - this.at <= MAX_RECORD;
  }

  /** Takes the value just peeked at. */
  async value(): Promise<Value> {
    let scanned = scanValue(this.text, this.at);
    if (scanned.end === 'unfinished') scanned = await this.scan();
    if (scanned.end === 'too deep') throw nestedTooDeeply(`line ${this.line}`);
    const value = this.parse(scanned);
    if (isFields(value) && Object.keys(value).length < scanned.members) {
      throw badFile(`The object on line ${this.line} has two fields of the same name. Rename or remove one.`);
    }
    this.line += countLineFeeds(scanned.json);
    this.at = Number(scanned.end);
    return value;
  }

  unexpected(expected: string): UserError {
    const found = this.text.slice(this.at, this.at + 30).split(/[\r\n]/)[0];
    return badFile(
      found
        ? `Line ${this.line} has ${quote(found)} where ${expected} should be. Mend the JSON there.`
        : `The file ends on line ${this.line}, where ${expected} should follow. It is cut short: write it again.`,
    );
  }

  async close(): Promise<void> {
    await this.pieces.return(undefined);
  }

  private parse({ json, end }: ScannedValue): Value {
    try {
      return JSON.parse(json) as Value;
    } catch (error) {
      const message = messageOf(error);
      const position = positionOf(message, json);
      if (end === 'unfinished' && (message.includes('end of JSON') || position >= json.length)) {
        if (this.text.length - this.at > MAX_RECORD) throw recordTooLarge(`line ${this.line}`);
        throw badFile(`The file ends inside the record that starts on line ${this.line}. Complete or remove it.`);
      }
      const line = this.line + countLineFeeds(json.slice(0, position));
      const cause = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '');
      throw badFile(
        `The record that starts on line ${this.line} is not valid JSON: ${cause}` +
          `${line > this.line ? ` on line ${line}` : ''}. Check its quotes, commas and brackets.`,
      );
    }
  }

  private async scan(): Promise<ScannedValue> {
    for (;;) {
      const scanned = scanValue(this.text, this.at);
      if (scanned.end !== 'unfinished' || this.text.length - this.at > MAX_RECORD || !(await this.readMore())) {
        return scanned;
      }
    }
  }

  /** At least doubles the text in hand, so that scanning a long value again and again takes linear time. */
  private async readMore(): Promise<boolean> {
    const held = this.text.length - this.at;
    const parts = [this.text.slice(this.at)];
    let length = held;
    while (length <= Math.min(2 * held, MAX_RECORD)) {
      const piece = await this.pieces.next();
      if (piece.done) break;
      parts.push(piece.value);
      length += piece.value.length;
    }
    this.text = parts.join('');
    this.at = 0;
    return length > held;
  }
}

/** `JSON.parse` gives either the position of a fault or the ten characters on each side of it. */
function positionOf(message: string, json: string): number {
  const around = /, \.\.\."(.*)"(\.\.\.)? is not/s.exec(message)?.[1];
  return around ? json.indexOf(around) + 10 : Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
}
