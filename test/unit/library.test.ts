import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';

test("the manual's example of errata/evaluators prints what it says", () => {
  const [, code] = /```js\n([^]*?)```/.exec(readFileSync('docs/library.md', 'utf8'))!;
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', code], { encoding: 'utf8' });
  expect(printed.trim().split('\n')).toEqual([...code.matchAll(/; \/\/ (.*)/g)].map((match) => match[1]));
});
