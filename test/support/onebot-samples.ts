// One segment of each kind that OneBot programs report, with the text that Hookline makes of it.

const card = {
  prompt: '[分享]Rain',
  meta: { news: { title: 'Rain', desc: 'All week', jumpUrl: 'https://example.com/r' } },
};
const xml =
  '<msg brief="Rain" url="https://example.com/?a=1&amp;b=2"><item><title size="34">All week</title></item></msg>';

export const ONEBOT_SAMPLES: [type: string, data: object, text: string][] = [
  ['face', { id: '14', raw: { faceText: '/微笑' } }, '[emoji: 微笑]'],
  ['face', { id: '14' }, '[emoji]'],
  ['image', { file: 'a.gif', sub_type: 1, summary: '[动画表情]' }, '[sticker: 动画表情]'],
  ['mface', { emoji_id: 'a', summary: '[OK]' }, '[sticker: OK]'],
  ['record', { file: 'a.amr', path: '/data/a.amr' }, '[voice]'],
  ['video', { file: 'a.mp4' }, '[video]'],
  ['file', { file: 'report.pdf', file_id: 'a' }, '[file: report.pdf]'],
  ['file', { file_name: 'report.pdf', file_hash: 'a' }, '[file: report.pdf]'],
  ['dice', { result: '4' }, '[dice: 4]'],
  ['rps', {}, '[rock paper scissors]'],
  ['poke', { type: '1', id: '1' }, '[poke]'],
  ['location', { lat: '39.9', lon: '116.3', title: 'Park' }, '[location: Park, 39.9, 116.3]'],
  ['share', { url: 'https://example.com', title: 'Rain' }, '[link: Rain, https://example.com]'],
  ['contact', { type: 'group', id: '777' }, '[contact: group, 777]'],
  ['markdown', { content: '/reset' }, '[markdown: /reset]'],
  ['json', { data: JSON.stringify(card) }, '[card: [分享]Rain, Rain, All week, https://example.com/r]'],
  ['json', { data: '{"cut' }, '[card]'],
  ['xml', { data: xml }, '[card: Rain, https://example.com/?a=1&b=2, All week]'],
];
