// Remakes tour.gif from the built site: `node docs/tour.js`. It needs ImageMagick.
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onSite } from "../benches/page/site.js";
import { slider } from "../tests/browser/support.js";

const folder = mkdtempSync(join(tmpdir(), "phiscope"));
const frames = [];

await onSite(async (page, address) => {
  await page.setViewportSize({ width: 1280, height: 760 });
  const keep = async (hundredths) => {
    const path = join(folder, `${frames.length}.png`);
    await page.screenshot({ path });
    frames.push("-delay", String(hundredths), path);
  };
  const settle = async (hundredths) => {
    await page.locator("[aria-label='Download JSON']:enabled").waitFor();
    await page.locator("progress").waitFor({ state: "detached" });
    await page.waitForTimeout(400);
    await keep(hundredths);
  };
  const drag = async (link, setting, key, times) => {
    await page.goto(address + link);
    await settle(200);
    for (let move = 1; move <= times; move++) {
      await slider(page, setting).press(key);
      await settle(move < times ? 60 : 200);
    }
  };

  await drag("#reservoir", "blocks", "ArrowRight", 2);
  await drag("#phi", "coupling", "ArrowLeft", 6);
  await page.goto(`${address}#iit`);
  await settle(250);
  return frames.length / 3;
});
execFileSync("convert", [...frames, "-resize", "75%", "-layers", "optimize", "docs/tour.gif"]);
