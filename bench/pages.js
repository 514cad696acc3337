// Opens the dashboard's pages for everything.py. For each address on standard input it prints "shown", or what went wrong.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const { REHEARSE_URL, REHEARSE_KEY, CHROMIUM } = process.env;
const browser = await chromium.launch({ executablePath: CHROMIUM });
const page = await browser.newPage({ baseURL: REHEARSE_URL });
await page.goto("/login?next=/batches");
await page.getByLabel("API key").fill(REHEARSE_KEY);
await page.keyboard.press("Enter");
await page.waitForSelector(".sidebar");
console.log("signed in");

/** Runs in the page. A part may ask for more once it is drawn, so nothing must be loading for three frames. */
async function shown() {
  for (let calm = 0; calm < 3; ) {
    await new Promise(requestAnimationFrame);
    const problem = document.querySelector("[role=alert]");
    if (problem?.textContent) return JSON.stringify(problem.textContent);
    calm = document.querySelector("h1") && !document.querySelector(".loading, [aria-busy=true]") ? calm + 1 : 0;
  }
  return "shown";
}

for await (const address of createInterface({ input: process.stdin })) {
  await page.goto(address);
  console.log(await page.evaluate(shown));
}
await browser.close();
