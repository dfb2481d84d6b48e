// Browser tabs on the dashboard.

import assert from "node:assert/strict";

export const PHONE = { width: 360, height: 740 };

/** Closes whatever it stands in, and then tries to run, to load and to widen the page. */
export const hostile = (field) =>
  `${field}"'></textarea></title></pre></option><script>alert(1)</script><img id=pwned src=/pwned onerror=alert(2)>` +
  `[x](javascript:alert(3))${"W".repeat(50)}`;

export function tabsOf(browser) {
  /** A tab whose test fails if a page opens a dialog, breaks its policy or loads anything but itself. */
  async function newTab(t, world, options = {}) {
    const context = await browser.newContext({ baseURL: world.url, ...options });
    const page = await context.newPage();
    const surprises = [];
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && surprises.push(line.text()));
    page.on("request", (request) => {
      const isOurs = request.isNavigationRequest() || request.url() === `${world.url}/dashboard/style.css`;
      if (!isOurs) surprises.push(request.url());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(surprises, []);
    });
    const press = async (name, role = "button") => {
      const loaded = page.waitForEvent("load");
      await page.getByRole(role, { name, exact: role === "button" }).click();
      await loaded;
    };
    return { page, press, surprises, text: () => page.locator("main").innerText() };
  }

  async function signedIn(t, world, path, options) {
    const tab = await newTab(t, world, options);
    await tab.page.goto(path);
    await tab.page.getByLabel("API token").fill(world.token);
    await tab.press("Sign in");
    return tab;
  }

  return { newTab, signedIn };
}
