/**
 * Part of the prelude: the SDK's reply helpers, as globals, which a script's own names hide. Its value is the SDK's
 * `answerFor`. A realm serves one call, so one list of changed events is enough.
 */
export const REPLY_HELPERS = `(() => {
  const changed = [];
  const checked = (event, helper) => {
    if (typeof event !== 'object' || event === null) throw new TypeError(helper + ' takes the event first');
    return event;
  };
  const change = (event, reply) => {
    if (reply) event.reply = reply;
    else delete event.reply;
    if (!changed.includes(event)) changed.push(event);
    return { reply };
  };
  Object.assign(globalThis, {
    getReply: (event) => checked(event, 'getReply').reply ?? undefined,
    getReplyContent: (event) => checked(event, 'getReplyContent').reply?.text,
    hasReply: (event) => Boolean(checked(event, 'hasReply').reply),
    setReply(event, text, source = 'plugin', metadata) {
      checked(event, 'setReply');
      if (typeof text !== 'string') throw new TypeError('setReply takes the text of the reply after the event');
      return change(event, metadata ? { text, source, metadata } : { text, source });
    },
    clearReply: (event) => change(checked(event, 'clearReply'), null),
  });
  return (event, returned) => {
    if (changed.length === 0 || !changed.includes(event)) return returned;
    const answer = returned ?? {};
    const isOpen = typeof answer === 'object' && !Array.isArray(answer) && answer.reply === undefined;
    return isOpen ? { ...answer, reply: event.reply ?? null } : answer;
  };
})()`;
