// Model-written replies, each with the answer that a careful reader takes from it.
import { describe, expect, test } from '@jest/globals';
import type { AnswerType } from '../../../evaluators/answers/registry.ts';
import { scoreReply } from '../../../evaluators/answers/score-reply.ts';

type Row = [reply: string, answer: string | null, question?: string];
const tex = String.raw;

function reads(type: AnswerType, kind: string, rows: Row[], choices?: string[]): void {
  test.each(rows.map(([reply, answer, question = '']) => ({ reply, answer, question })))(
    `${kind}: $reply`,
    ({ reply, answer, question }) => {
      const score = scoreReply(type, { text: reply, truncated: false }, { question, choices, references: [] });
      expect(score).toMatchObject({ answer, outcome: answer === null ? 'NO_ANSWER' : 'INCORRECT' });
    },
  );
}

describe('NUMBER', () => {
  const eggs = 'A farm has 16 hens and sells eggs for 3 days at $2 each. How many eggs does it sell?';

  reads('NUMBER', 'markers', [
    ['Action: Finish[42]\nObservation: reward 1', '42'],
    ['3 + 4 = 7\n#### 7', '7'],
    ['#### 1. Add the 2 piles\n3 + 4 = 7', '7'],
    ['#### Step 2\nShe has 9 left.', '9'],
    ['### Final Answer\n\n**72** clips in 2 months', '72'],
    ['**Answer:** 18 dollars for 9 eggs', '18'],
    ['**Answer**: $18', '18'],
    ['```json\n{"answer": 1250, "confidence": 0.9}\n```', '1250'],
    ['{"steps": "2+2", "final_answer": "$4.50", "n": 2}', '4.50'],
    ["{'answer': -3, 'steps': 2}", '-3'],
    ['{"answer": null, "tries": 3}', null],
    ['<answer>\n12\n</answer> after 3 tries', '12'],
    ['The answer to the question is 14, as 7 doubles.', '14'],
    ['The answer is: \n\n\\[\n41\n\\]\nThat took 2 steps.', '41'],
    ['The answer is 18.\nThis answer is rounded to 2 places.', '18'],
    ['The answer is 18. If the answer is 20, then 2 are left.', '18'],
    ['所以答案是 36。', '36'],
    ['A: There are 15 trees. Then 21 stand. So 6 were planted.', '6'],
    ['Answer: 16 - 3 = 13 are left.\n13 * 2 = 26 dollars.', '26'],
    ['Answer:\n1. Start with 5.\n2. Add 3 to get 8.', '8'],
    ['Answer: She makes $18 a day.\nExplanation: 9 eggs sell at $2.', '18'],
    ['Sum: 9\nAnswer:\nThere are 9 storks and 4 owls. Therefore, there are 5 more storks.', '5'],
    ['Answer: 1.\nIndeed 3 - 2 = 1, from 3.', '1'],
  ]);
  reads('NUMBER', 'LaTeX', [
    [tex`$\boxed{\frac{3}{4}}$`, '3/4'],
    [tex`\boxed{-\dfrac{1}{2}}`, '-1/2'],
    [tex`\boxed{\frac12}`, '1/2'],
    [tex`\boxed{2\frac{1}{2}}`, '2 1/2'],
    [tex`\boxed{\$1{,}250.50}`, '1250.50'],
    [tex`\boxed{12\,500 \text{ m}^2}`, '12500'],
    [tex`\boxed{\text{45 minutes}}`, '45'],
    [tex`\boxed{\textbf{25}\%}`, '25%'],
    [tex`\boxed{x = 90^\circ}`, '90'],
    [tex`\boxed{1.5 \times 10^{-3}}`, '1.5e-3'],
    [tex`\boxed{0.\overline{3}}`, '0.333...'],
    [tex`\boxed{2\sqrt{3}}`, null],
    [tex`\boxed{4\pi}`, null],
    [tex`\boxed{\frac{\sqrt{3}}{2}}`, null],
    [tex`\boxed{2^{10}}`, null],
    [tex`The final answer is $-5$. I hope it is correct.`, '-5'],
    [tex`\[ \text{Total} = 3 \cdot 4 = 12 \text{ pens} \]`, '12'],
    [tex`\text{Answer: } 31`, '31'],
  ]);
  reads('NUMBER', 'notation', [
    ['The answer is -$1,200.', '-1200'],
    ['The answer is $-7.', '-7'],
    ['The answer is .5', '.5'],
    ['The answer is １２', '12'],
    ['The answer is ٤٢.', '42'],
    ['The answer is 2½ cups.', '2 1/2'],
    ['The answer is 36 cm².', '36'],
    ['The answer is 12\u202f500 €.', '12500'],
    ['The answer is 1,00,000 rupees.', '100000'],
    ['The answer is 3,5 km.', '3.5'],
    ['The answer is $1.2 million.', '1.2 million'],
    ['The answer is $5k.', '5 thousand'],
    ['The answer is 5m.', '5'],
    ['The answer is 7 dozen.', '7', 'How many dozens of eggs does she eat?'],
    ['The answer is 7 dozen.', '7 dozen', 'How many eggs does she eat?'],
    ['The answer is 40 percent.', '40%'],
    ['The answer is 5 dollars and 50 cents.', '5.5'],
    ['The answer is 3 hours and 20 minutes.', '3 1/3'],
    ['The answer is 3:30.', null],
    ['The answer is 1/0.', null],
    ['The answer is 1e999999999.', null],
    ['The answer is 2x + 2.', null],
    ['5-3=2', '2'],
  ]);
  reads('NUMBER', 'words', [
    ['The answer is twenty-one.', '21'],
    ['Eighteen', '18'],
    ['The answer is one hundred and five apples.', '105'],
    ['The answer is two thousand three hundred.', '2300'],
    ['The answer is one million two hundred thousand.', '1200000'],
    ['The answer is negative four.', '-4'],
    ['The answer is two-thirds.', '2/3'],
    ['The answer is two and a half hours.', '2 1/2'],
    ['The answer is three point five.', '3.5'],
    ['The answer is one.', '1'],
    ['I cannot work this one out.', null],
    ['She has 12 left. That was a hard one.', '12'],
    ['There were 9, and 4 flew off. So five birds remain.', '5'],
  ]);
  reads('NUMBER', 'sentences', [
    ['The answer is 9 * 2 = 18.', '18'],
    ['The answer is (4 + 5) * 2 = 18 dollars.', '18'],
    ['The answer is 18 (9 * 2 = 18, from 16 eggs).', '18'],
    ['The answer is 18 because 16 - 7 = 9 eggs are sold.', '18'],
    ['The answer is 18 = 9 * 2.', '18'],
    ['The answer is that she sells 48 eggs in 3 days.', '48', eggs],
    ['Therefore, the farm sells 48 eggs in 3 days.', '48', eggs],
    ['So with its 16 hens it sells 48 over the 3 days at $2 each.', '48', eggs],
    ['So it sells 3 eggs in 3 days from 16 hens.', '3', eggs],
    ['It sells 48 eggs. That is for all 16 hens.', '48', eggs],
    ['It sells **48** and keeps 5.', '48'],
    ['She has 30 pens (12 red and 18 blue).', '30'],
    ['She has 12 pens, which is 5 more than Tom.', '12'],
    ['70 / 30 = 2.33, so 3 buses are needed.', '3'],
    ['So she has 12 left.\n\nCheck: 12 + 8 = 20.', '12'],
    ['42\n\nSix rows hold 7 each.', '42'],
    ['It cannot be determined from the 16 hens alone.', null, eggs],
    [eggs, null, eggs],
  ]);
  reads('NUMBER', 'negation and correction', [
    ['The answer is 15, not 12.', '15'],
    ['The answer is not 12, it is 15.', '15'],
    ['The answer is not 12.', null],
    ['She has 15 rather than 12.', '15'],
    ['The answer is 12. Wait, 3 * 5 = 15. The answer is 15.', '15'],
    ["The answer is 12. Wait, no, it's 15.", '15'],
    ['The answer is 12. I made a mistake: 3 * 5 = 15.', '15'],
    ["The answer is 12. Wait, that's wrong.", null],
    ['The answer is 12. Wait, let me check: 12 / 3 = 4. Good.', '12'],
    ['The answer is 12. Tell me if I made a mistake.', '12'],
  ]);
  reads('NUMBER', 'hedges', [
    ['The answer is 12 or 15.', null],
    ['The answer is either $12 or $15.', null],
    ['The answer is 12 apples, or maybe 15 apples.', null],
    ['The answer is 12 (or 15).', null],
    ['The answer is between 12 and 15.', null],
    ['The answer is 12-15.', null],
    ['The answer is 12, 13, 14.', null],
    ['It could be 12 or 15.', null],
    [tex`\boxed{12} or \boxed{15}`, null],
    [tex`The answer is 12 or $\boxed{15}$.`, null],
    ['The answer is 12 or the answer is 15.', null],
    ['The answer is 4 apples and 6 pears.', null],
    ['The answer is 4 apples and 6 pears.', '6', 'How many pears are left?'],
    ['The answer is 1/2 or 0.5.', '1/2'],
    ['The answer is 0.25, or 25%.', '0.25'],
    ['The answer is 120 minutes, or 2 hours.', '120'],
  ]);
  reads('NUMBER', 'run-on', [
    ['She has 12.\n\nQuestion: Tom has 5 and gets 2. How many?\nAnswer: 7', '12'],
    ['The answer is 12. Q: Tom has 5. How many? A: The answer is 5.', '12'],
    ['The answer is 12.\n\nTom has 5 pens and gets 2. How many has he?\nThe answer is 7.', '12'],
    ['The answer is 12.<|im_end|>\nThe answer is 7.', '12'],
    ['No idea.\n\nQ: Tom has 5. How many?\nA: 5', null],
    [`Q: ${eggs}\nA: 48\n\nQ: Tom has 5. How many?\nA: 5`, '48', eggs],
    ['Given: 16 hens.\n**Question:** How many eggs does the farm sell?\n16 * 3 = 48', '48', eggs],
    ['Question 1: How many a day?\nAnswer: 16\nQuestion 2: And in all?\nAnswer: 48', '48', eggs],
    ['P: 5\nQ: 7\nThe answer is 12.', '12'],
    ['We know that Ann has 5 pens.\n\n### Problem\nFind the total.\n\nThe answer is 12.', '12'],
  ]);
});

describe('YES_NO', () => {
  reads('YES_NO', 'verdicts', [
    ['**Yes**, it can.', 'yes'],
    ['No. Owls are birds, and it is true that birds lay eggs.', 'no'],
    ['FALSE', 'no'],
    ['{"answer": true}', 'yes'],
    [tex`\boxed{\text{No}}`, 'no'],
    ['finish[yes]', 'yes'],
    ['The answer is "no."', 'no'],
    ['The answer is most likely yes.', 'yes'],
    ['The answer is no cats cannot fly.', 'no'],
    ['Verdict: No', 'no'],
    ['Pucks belong to hockey, so no.', 'no'],
    ['Cork floats. So, yes, it would.', 'yes'],
    ['He plays hockey. Yes, the sentence makes sense.', 'yes'],
    ['No bird has teeth, so the claim is false.', 'no'],
    ['No one doubts it. The statement is true.', 'yes'],
    ['Yes, he is a goalkeeper. Dunks are basketball. Therefore, the sentence is implausible.', 'no'],
    ['Q: Is it plausible? The answer is yes because there is no rule against it.', 'yes'],
    [
      'yes\n\nQ: Is the following sentence plausible? "Ada Vell hit a six."\nA: no',
      'yes',
      'Is the following sentence plausible? "Tom Roe scored."',
    ],
  ]);
  reads('YES_NO', 'negation', [
    ["That isn't true.", 'no'],
    ["I don't think the sentence is plausible.", 'no'],
    ['It is not implausible.', 'yes'],
    ['The answer is not true.', 'no'],
    ['It is plausible because he is not a goalkeeper.', 'yes'],
    ['It is not common, but it is plausible.', 'yes'],
    ['The sentence is plausible, not implausible.', 'yes'],
    ['The answer is yes. Wait, no. The answer is no.', 'no'],
  ]);
  reads('YES_NO', 'no verdict', [
    ['Yes and no.', null],
    ['The answer is yes or no, depending on the year.', null],
    ['It may be true or false.', null],
    ['I cannot say whether it is plausible.', null],
    ['No information is given.', null],
    ['There is no way to tell.', null],
    ['Is it plausible?', null],
    ['The answer is unknown.', null],
    ['He is a true champion.', null],
  ]);
});

describe('TEXT', () => {
  reads('TEXT', 'answers', [
    ['The answer is St. Louis. It lies on a river.', 'St. Louis'],
    ['The answer is John F. Kennedy.', 'John F. Kennedy'],
    ['The answer is the U.S. Joint Chiefs of Staff.', 'the U.S. Joint Chiefs of Staff'],
    ['The answer is Perth, Western Australia.', 'Perth, Western Australia'],
    ['The answer is Lima because it is the capital.', 'Lima'],
    ['The answer is Lima, which is the capital.', 'Lima'],
    ['The answer is **Lima**, the capital of Peru.', 'Lima'],
    ['**The answer is Lima.**', 'Lima'],
    ['**Final Answer: Lima**', 'Lima'],
    ['The answer is **Lima** and **Quito**.', 'Lima and Quito'],
    ['The answer is “Salt Roads”.', 'Salt Roads'],
    ['The answer is Panic! at the Disco.', 'Panic! at the Disco'],
    ['The answer is yes, both are poets.', 'yes'],
    ['The answer is No Doubt.', 'No Doubt'],
    ['The answer is 2.5 million.', '2.5 million'],
    ['The answer is Truth or Consequences.', 'Truth or Consequences'],
    ['The answer is Lima. This answer is based on the passage.', 'Lima'],
    ['The answer is Lima. The answer is not Quito.', 'Lima'],
    ['Action: finish[Orla [1998 film]]', 'Orla [1998 film]'],
    ['{"answer": "S\\u00e3o \\"Paulo\\""}', 'São "Paulo"'],
    [tex`\boxed{\text{North Line}}`, 'North Line'],
    ['The capital of Peru is **Lima**.', 'Lima'],
    ['Lima\n\nIt has been the capital since 1535.', 'Lima'],
    ['Lima\nQuestion: Where is Quito?\nAnswer: Ecuador', 'Lima'],
    ['The answer is either Lima or Quito.', null],
    ['I must end with "The answer is X." Here goes.\nAnswer: Lima', 'Lima'],
    ['finish[]', null],
    ['  \n', null],
  ]);
});

describe('CHOICE', () => {
  reads(
    'CHOICE',
    'given options',
    [
      ['b', 'B'],
      ['(C)', 'C'],
      ['**B. dark red**', 'B'],
      ['The answer is (b).', 'B'],
      ['The answer is A because it glows.', 'A'],
      ['The answer is A. It glows.', 'A'],
      ['The answer is a magnet.', 'C'],
      ['Answer: A magnet', 'C'],
      ['The answer is option D.', 'D'],
      ['The answer is dark red.', 'B'],
      ['The answer is vitamin C.', 'D'],
      ['The answer is B, not A.', 'B'],
      [tex`\boxed{\textbf{(C)}}`, 'C'],
      ['{"answer": "D"}', 'D'],
      ['I think it is a magnet.', 'C'],
      ['A is wrong. B is correct. C is too heavy.', 'B'],
      ['A. Too pale.\nB. Too dark.\nC. It fits.\n\nThe best option is C.', 'C'],
      ['A: too pale\nB: too dark\nSo it must be C.', 'C'],
      ['B) dark red\n\nOption A is too pale.', 'B'],
      ['A. red\nB. dark red\nC. a magnet', null],
      ['The answer is A or B.', null],
      ['The answer is (A), (B), or (C).', null],
      ['The answer is red or a magnet.', null],
      ['The answer is not A.', null],
      ['The answer is F.', null],
      ['A good question, but I cannot tell.', null],
    ],
    ['red', 'dark red', 'a magnet', 'vitamin C'],
  );
  reads('CHOICE', 'options in the question', [
    ['So the answer is Ulysses.', 'B', 'Which book?\nOptions:\n(A) Emma.\n(B) Ulysses.'],
    ['The answer is -3.', 'B', 'Solve it.\nA. 3\nB. -3\nC. 3.5'],
    ['It comes to 3.5 in all.', 'C', 'Solve it. (A) 3 (B) -3 (C) 3.5'],
    ['The answer is A and B.', 'C', 'Which?\nA) x\nB) y\nC) A and B'],
    ['The answer is E.', 'E', 'Which?'],
  ]);
});
