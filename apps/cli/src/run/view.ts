import type { Plan } from '#agent';
import { type Json, oneLine } from '#contracts';
import { visible } from '#contracts/display';
import type { Screen } from './screen.js';

const SHOWN_LENGTH = 200;
const STEP_MARKS = { pending: ' ', running: '>', done: 'x', skipped: '-', failed: '!' };

export type RunEvent =
  | { type: 'text' | 'thinking'; text: string }
  | { type: 'reset'; reason: string }
  | { type: 'tool_start'; name: string }
  | { type: 'tool_end'; name: string; output: string; error: string | null }
  | { type: 'plan'; plan: Plan }
  | { type: 'status'; status: string; approvalId?: string }
  | { type: 'done'; status: string; response: string | null; error: string | null };

/** Shows a run to a person. A file or pipe cannot take text back, so it gets the response alone, at the end. */
export class View {
  /** Since the last tool or plan. */
  private text = '';
  private hasThought = false;
  private plan = '';

  constructor(private readonly screen: Screen) {}

  show(json: Json): void {
    const event = json.value as RunEvent;
    const { screen } = this;
    if (event.type === 'text') {
      this.text += event.text;
      if (screen.isTerminal) screen.answer(event.text);
    } else if (event.type === 'thinking') {
      this.hasThought = true;
      screen.thought(event.text);
    } else if (event.type === 'reset') {
      if (this.hasThought || (this.text && screen.isTerminal)) screen.note(`[starting over: ${oneLine(event.reason)}]`);
      this.forget();
    } else if (event.type === 'tool_start') {
      this.between(`→ ${oneLine(`${event.name} ${json.get('input')?.minified()}`, SHOWN_LENGTH)}`);
    } else if (event.type === 'tool_end') {
      // An interrupted call may well have worked.
      const failure =
        event.error === 'interrupted' ? ' was interrupted' : event.error ? ` failed (${event.error})` : '';
      this.between(`← ${oneLine(`${event.name}${failure}: ${event.output}`, SHOWN_LENGTH)}`);
    } else if (event.type === 'plan') {
      const plan = planText(event.plan);
      // A plan that was confirmed as it stood has just been read.
      if (plan !== this.plan) this.between(plan);
      this.plan = plan;
    } else if (event.type === 'done') {
      this.end(event.status, event.response);
    }
  }

  private between(note: string): void {
    if (this.text && !this.screen.isTerminal) this.screen.note(this.text);
    this.forget();
    this.screen.note(note);
  }

  private end(status: string, response: string | null): void {
    const { screen } = this;
    if (response !== null && !(screen.isTerminal && this.text.endsWith(response))) {
      screen.endLine();
      screen.answer(response);
    }
    screen.endLine();
    if (response === null && status === 'succeeded') screen.note('A hook muted the answer.');
  }

  private forget(): void {
    this.text = '';
    this.hasThought = false;
  }
}

/** Descriptions are shown while nothing has been done, which is when a person reads it to confirm it. */
export function planText({ goal, steps }: Plan): string {
  const isNew = steps.every(({ status }) => status === 'pending');
  const lines = steps.map(
    ({ title, description, status }, index) =>
      `  [${STEP_MARKS[status]}] ${index + 1}. ${oneLine(isNew && description ? `${title}: ${description}` : title)}`,
  );
  return visible([`Plan: ${oneLine(goal)}`, ...lines].join('\n'));
}
