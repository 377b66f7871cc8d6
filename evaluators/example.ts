/** A question with what is needed to ask it and to score a reply. */
export interface Question {
  question: string;
  /** The accepted answers; any one of them is right. */
  references: string[];
  /** The options of a multiple-choice question, lettered from A in this order. */
  choices?: string[];
  /** The working that leads to the answer, shown when the question serves as a shot. */
  solution?: string;
}
