import { type HelloFrame, Json } from '#contracts';
import { storableText } from '#platform';

type Redact = (texts: string[]) => Promise<string[]>;

/** What a device says of itself is shown to readers and models, and can hold a user's name or a path. */
export async function redactedHello(hello: HelloFrame, redact: Redact): Promise<HelloFrame> {
  const texts: string[] = [];
  mapTexts(hello, (text) => (texts.push(text), text));
  const redacted = (await redact(texts)).values();
  return mapTexts(hello, () => redacted.next().value as string);
}

/** The names of tools and of their arguments stay, since calls are made by them. */
function mapTexts(hello: HelloFrame, replace: (text: string) => string): HelloFrame {
  const tools = hello.tools.map((tool) => ({
    ...tool,
    description: replace(tool.description),
    inputSchema: tool.inputSchema.mapStrings(replace),
  }));
  const unavailable = Json.of(hello.unavailable).mapStrings(replace).value as HelloFrame['unavailable'];
  return { ...hello, name: storableText(replace(hello.name)), tools, unavailable };
}
