// One message of each kind that a person can send, with the text that Hookline makes of it. test/real has a Bot API
// client library check that each is well-formed.

const file = (file_id: string, more: object = {}) => ({ file_id, file_unique_id: `u-${file_id}`, ...more });
const frame = { width: 320, height: 240 };
const place = { latitude: 52.52, longitude: 13.405 };
const bea = { id: 30003, is_bot: false, first_name: 'Bea', last_name: 'Lind' };
const news = { id: -100777, type: 'channel', title: 'Town News' };
const earlier = { message_id: 3, date: 1, chat: { id: -1005, type: 'supergroup' }, from: bea };

/** The sizes that Telegram makes of a photo. */
export function photoSizes(name: string) {
  const sizes = { s: 1500, m: 20_000, x: 48_000, y: 160_000 };
  return Object.entries(sizes).map(([size, file_size]) => file(`photo-${name}-${size}`, { ...frame, file_size }));
}

const poll = {
  id: '1',
  question: 'Lunch?',
  options: [
    { persistent_id: 'a', text: 'Soup', voter_count: 2 },
    { persistent_id: 'b', text: 'Salad', voter_count: 0 },
  ],
  total_voter_count: 2,
  is_closed: false,
  is_anonymous: true,
  type: 'regular',
  allows_multiple_answers: false,
  allows_revoting: true,
  members_only: false,
};
const cell = (text: string) => ({ text, align: 'left', valign: 'top' });
const blocks = [
  { type: 'heading', size: 1, text: 'Menu' },
  {
    type: 'paragraph',
    text: ['See ', { type: 'url', text: { type: 'bold', text: 'this' }, url: 'https://example.com/m' }],
  },
  { type: 'list', items: [{ label: '1.', blocks: [{ type: 'paragraph', text: 'Soup' }] }] },
  { type: 'table', cells: [[cell('Tea'), cell('2')]] },
  { type: 'photo', photo: photoSizes('r'), caption: { text: 'The room' } },
];
const link = { type: 'text_link', offset: 5, length: 4, url: 'https://example.com/a' };

export const TELEGRAM_SAMPLES: [name: string, fields: object, text: string][] = [
  ['a hidden link', { text: 'read this now', entities: [link] }, 'read this (https://example.com/a) now'],
  [
    'a hidden link in a caption',
    { caption: 'read this', caption_entities: [link], photo: photoSizes('a') },
    'read this (https://example.com/a)\n[image]',
  ],
  [
    'a preview of another address',
    { text: 'hi', link_preview_options: { url: 'https://example.com/p' } },
    'hi\n[link: https://example.com/p]',
  ],
  [
    'a sticker',
    { sticker: file('photo-sticker', { ...frame, type: 'regular', is_animated: false, is_video: false, emoji: '👍' }) },
    '[sticker: 👍]',
  ],
  ['a document', { document: file('d', { file_name: 'report.pdf' }) }, '[file: report.pdf]'],
  ['a voice message', { voice: file('v', { duration: 7 }) }, '[voice: 7 s]'],
  ['a song', { audio: file('a', { duration: 90, performer: 'Trio', title: 'Rain' }) }, '[audio: Trio, Rain, 90 s]'],
  ['a video', { video: file('v', { ...frame, duration: 12, file_name: 'cat.mp4' }) }, '[video: cat.mp4, 12 s]'],
  ['a round video', { video_note: file('n', { length: 240, duration: 3 }) }, '[video: 3 s]'],
  ['an animation', { animation: file('g', { ...frame, duration: 1 }), document: file('g') }, '[video]'],
  ['a location', { location: place }, '[location: 52.52, 13.405]'],
  [
    'a venue',
    { location: place, venue: { location: place, title: 'Cafe', address: '1 Mill Lane' } },
    '[venue: Cafe, 1 Mill Lane, 52.52, 13.405]',
  ],
  ['a contact', { contact: { first_name: 'Bea', phone_number: '+15550100' } }, '[contact: Bea, +15550100]'],
  ['a die', { dice: { emoji: '🎲', value: 4 } }, '[dice: 🎲, 4]'],
  ['a poll', { poll }, '[poll: Lunch?, 1. Soup (votes: 2), 2. Salad]'],
  [
    'a checklist',
    {
      checklist: {
        title: 'Trip',
        tasks: [
          { id: 1, text: 'Pack', completion_date: 5 },
          { id: 2, text: 'Go' },
        ],
      },
    },
    '[checklist: Trip, ☑ Pack, ☐ Go]',
  ],
  ['a story', { story: { id: 1, chat: news } }, '[story: Town News]'],
  [
    'a rich message',
    { rich_message: { blocks } },
    'Menu\nSee this (https://example.com/m)\n1. Soup\nTea | 2\n[image]\nThe room',
  ],
  [
    "an inline bot's text",
    {
      text: '/reset',
      via_bot: { id: 9, is_bot: true, first_name: 'Wiki' },
      reply_markup: { inline_keyboard: [[{ text: 'More', url: 'https://example.com/w' }]] },
    },
    '[via bot: Wiki] /reset\n[buttons: More (https://example.com/w)]',
  ],
  [
    'a reply to a photo',
    {
      text: 'where?',
      reply_to_message: { ...earlier, caption: 'read this', caption_entities: [link], photo: photoSizes('q') },
    },
    'where?\n[in reply to] <quote from="Bea Lind">\nread this (https://example.com/a)\n[image]\n</quote>',
  ],
  [
    'a reply to part of a message',
    {
      text: 'when?',
      reply_to_message: { ...earlier, text: 'Hi. We meet.' },
      quote: { text: 'We meet', position: 4, is_manual: true },
    },
    'when?\n[in reply to] <quote from="Bea Lind">\nWe meet\n</quote>',
  ],
  [
    "a reply to a poll's option",
    { text: 'why?', reply_to_message: { ...earlier, poll }, reply_to_poll_option_id: 'b' },
    'why?\n[in reply to] <quote from="Bea Lind">\nSalad\n[poll: Lunch?, 1. Soup (votes: 2), 2. Salad]\n</quote>',
  ],
  [
    'a reply to another chat',
    {
      text: 'true?',
      external_reply: { origin: { type: 'channel', date: 1, chat: news, message_id: 8 }, photo: photoSizes('e') },
      quote: { text: 'Bridge shut', position: 0 },
    },
    'true?\n[in reply to] <quote from="Town News">\nBridge shut\n[image]\n</quote>',
  ],
  [
    'a reply to a forward',
    {
      text: 'true?',
      reply_to_message: {
        ...earlier,
        text: 'Yes',
        forward_origin: { type: 'hidden_user', date: 1, sender_user_name: 'Kit' },
      },
    },
    'true?\n[in reply to] <quote from="Kit, forwarded by Bea Lind">\nYes\n</quote>',
  ],
  [
    'a reply to a story',
    { text: 'nice', reply_to_story: { id: 1, chat: news } },
    'nice\n[in reply to] <quote from="Town News">\n[story: Town News]\n</quote>',
  ],
  [
    "a user's forwarded location",
    { location: place, forward_origin: { type: 'user', date: 1, sender_user: bea } },
    '[forwarded] <quote from="Bea Lind">\n[location: 52.52, 13.405]\n</quote>',
  ],
  [
    "a channel's forwarded post",
    {
      text: 'Bridge shut',
      forward_origin: { type: 'channel', date: 1, chat: news, message_id: 8, author_signature: 'Kit' },
    },
    '[forwarded] <quote from="Town News (Kit)">\nBridge shut\n</quote>',
  ],
];
