import { type Json, oneLine } from '#contracts';
import { escapeInvisible } from '#contracts/display';
import type { RunEvent, Schemas } from '#sdk';
import type { Screen } from './screen.js';

const SHOWN_LENGTH = 200;
const STEP_MARKS = { pending: ' ', running: '>', done: 'x', skipped: '-', failed: '!' };

/**
 * Prints a run's events for a person. A terminal gets the model's text as it streams. A file or pipe gets only the
 * final response, because the run may still discard text that it has streamed.
 */
export class RunView {
  /** The model's text since the last tool call or plan. */
  private text = '';
  private hasThought = false;
  private plan = '';

  constructor(private readonly screen: Screen) {}

  show(json: Json): void {
    const event = json.value as RunEvent;
    const { screen } = this;
    if (event.type === 'text') {
      this.text += event.text;
      if (screen.isTerminal) screen.writeAnswer(event.text);
    } else if (event.type === 'thinking') {
      this.hasThought = true;
      screen.writeThinking(event.text);
    } else if (event.type === 'reset') {
      if (this.hasThought || (this.text && screen.isTerminal)) screen.note(`[starting over: ${oneLine(event.reason)}]`);
      this.clearText();
    } else if (event.type === 'tool_start') {
      this.showStep(`→ ${oneLine(`${event.name} ${json.get('input')?.minified()}`, SHOWN_LENGTH)}`);
    } else if (event.type === 'tool_end') {
      // An interrupted call may well have worked.
      const failure =
        event.error === 'interrupted' ? ' was interrupted' : event.error ? ` failed (${event.error})` : '';
      this.showStep(`← ${oneLine(`${event.name}${failure}: ${event.output}`, SHOWN_LENGTH)}`);
    } else if (event.type === 'plan') {
      const plan = formatRunPlan(event.plan);
      // A plan that was confirmed without changes is sent again, and need not be printed twice.
      if (plan !== this.plan) this.showStep(plan);
      this.plan = plan;
    } else if (event.type === 'done') {
      this.showResult(event.status, event.response);
    }
  }

  private showStep(note: string): void {
    if (this.text && !this.screen.isTerminal) this.screen.note(this.text);
    this.clearText();
    this.screen.note(note);
  }

  private showResult(status: string, response: string | null): void {
    const { screen } = this;
    if (response !== null && !(screen.isTerminal && this.text.endsWith(response))) {
      screen.endLine();
      screen.writeAnswer(response);
    }
    screen.endLine();
    if (response === null && status === 'succeeded') screen.note('A hook muted the answer.');
  }

  private clearText(): void {
    this.text = '';
    this.hasThought = false;
  }
}

/** The steps' descriptions are shown only before the first step starts, when the user is asked to confirm the plan. */
export function formatRunPlan({ goal, steps }: Schemas['RunPlan']): string {
  const isNew = steps.every(({ status }) => status === 'pending');
  const lines = steps.map(
    ({ title, description, status }, index) =>
      `  [${STEP_MARKS[status ?? 'pending']}] ${index + 1}. ${oneLine(isNew && description ? `${title}: ${description}` : title)}`,
  );
  return escapeInvisible([`Plan: ${oneLine(goal)}`, ...lines].join('\n'));
}
