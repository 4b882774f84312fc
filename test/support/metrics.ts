/** A process's metrics, by name with any labels. */
export async function scrape(url: string, adminKey: string): Promise<Record<string, number>> {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${adminKey}` } });
  if (!response.ok) throw new Error(`${url}/metrics answered ${response.status}`);
  const samples = (await response.text()).matchAll(/^([^#\n].*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}
