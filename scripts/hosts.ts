// GitHub's addresses. github.com and a `*.ghe.com` tenant have their API on a host of its own, and an Enterprise
// Server has it under a path.

/** The API of the GitHub whose web pages are at `web`. */
export function apiUrlOf(web: URL): string {
  const host = webHostOf(web);
  return isHosted(host) ? `https://api.${host}` : `${web.origin}/api/v3`;
}

/** The host of the web pages, from their address or the API's. */
export function webHostOf({ host }: URL): string {
  const bare = host.replace(/^(api|www)\./, "");
  return isHosted(bare) ? bare : host;
}

export function graphqlUrlOf(apiUrl: string): string {
  return `${apiUrl.replace(/\/v3$/, "")}/graphql`;
}

function isHosted(host: string): boolean {
  return /^(github|[\w-]+\.ghe)\.com$/.test(host);
}
