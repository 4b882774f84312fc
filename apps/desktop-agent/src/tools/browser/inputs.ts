import { Flag, Integer, OneOf, Text } from '#contracts';

const REF = { description: 'The reference of an element in the last `browser_read`, such as `e12`.', min: 1, max: 32 };
const ACCEPT = { description: 'Accept a dialog that this opens. Otherwise it is dismissed.', optional: true };

export class NavigateInput {
  @Text({ description: 'An http or https address.', min: 1, max: 8192, trim: true })
  url!: string;

  @Flag({ description: 'Keep the current tab, and open another.', optional: true })
  newTab?: boolean;

  @Flag(ACCEPT)
  acceptDialog?: boolean;
}

export class ReadInput {
  @Integer({ description: 'Where to go on in a long page, in characters.', min: 0, max: 100_000_000, optional: true })
  offset?: number;
}

export class ClickInput {
  @Text(REF)
  ref!: string;

  @Flag(ACCEPT)
  acceptDialog?: boolean;
}

export class TypeInput extends ClickInput {
  @Text({ description: 'Replaces what the field holds. For a drop-down list, the option to choose.', max: 20_000 })
  text!: string;

  @Flag({ description: 'Press Enter afterwards.', optional: true })
  submit?: boolean;
}

export class ScrollInput {
  @OneOf({ description: 'Which way.', values: ['down', 'up', 'left', 'right'] })
  direction!: 'down' | 'up' | 'left' | 'right';

  @Integer({ description: 'How far; 600 unless given.', min: 1, max: 100_000, optional: true })
  pixels?: number;

  @Text({ ...REF, description: 'An element in the part to scroll, if that is not the whole page.', optional: true })
  ref?: string;
}

export class TabsInput {
  @OneOf({ description: '`list` unless given.', values: ['list', 'select', 'close'], optional: true })
  action?: 'list' | 'select' | 'close';

  @Text({ description: 'The tab to select or close.', min: 1, max: 64, trim: true, optional: true })
  id?: string;
}

export class ScreenshotInput {
  @Text({ ...REF, description: 'One element to show, in place of all that is in view.', optional: true })
  ref?: string;
}
