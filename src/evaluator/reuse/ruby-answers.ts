import type { Question } from './questions.js';
import type { Answer, Situation } from './situation.js';

/** Loading a Ruby file runs it, which may change what a unit has already been told of Ruby. */
export class RubyAnswers {
  private readonly questions: Question[] = [];
  private readonly answers: Answer[] = [];

  note(question: Question, answer: Answer): void {
    const { kind } = question;
    if (kind !== 'function' && kind !== 'legacy function' && kind !== 'constant' && kind !== 'ruby') return;
    this.questions.push(question);
    this.answers.push(answer);
  }

  holdIn(situation: Situation): boolean {
    return this.questions.every((question, at) => situation.ask(question) === this.answers[at]);
  }
}
