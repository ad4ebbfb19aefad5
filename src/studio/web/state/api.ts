/** Requests to the studio's server. A failure is an Error whose message can be shown. */

type Query = Record<string, string | number>;

interface Request {
  query?: Query;
  /** Makes it a POST. */
  body?: object;
  signal?: AbortSignal;
}

let folderId: string | undefined;

/** Ties this page to the first folder that it sees. False for any other. */
export function claimFolder(id: string): boolean {
  folderId ??= id;
  return folderId === id;
}

export function urlOf(path: string, query: Query = {}): string {
  return `/api/${path}?${new URLSearchParams(query as Record<string, string>)}`;
}

export async function request(path: string, { query, body, signal }: Request = {}): Promise<Response> {
  const posted = body && {
    method: "POST",
    headers: { "Studio-Folder": folderId ?? "" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  const response = await fetch(urlOf(path, query), { ...posted, signal }).catch((cause) => {
    throw new Error("The studio's server does not answer. Start it again on the same folder.", { cause });
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(error);
}

export async function ask<T>(path: string, options?: Request): Promise<T> {
  return (await request(path, options)).json();
}

/** The JSON lines of a response, in batches as they arrive. */
export async function* linesOf<T>({ body }: Response): AsyncGenerator<T[]> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield lines.map((line) => JSON.parse(line));
  }
}

export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
