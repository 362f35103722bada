// Plays a link at full speed, and times it from the click to the last frame drawn.
import { result } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

/** Runs in the page. A frame counts only if the worlds have moved since the one before. */
async function play(button) {
  const clock = document.querySelector(".clock");
  const times = [performance.now()];
  let shown = clock.textContent;
  button.click();
  while (button.textContent !== "Replay") {
    await new Promise(requestAnimationFrame);
    if (clock.textContent !== shown) times.push(performance.now());
    shown = clock.textContent;
  }
  const seconds = (performance.now() - times[0]) / 1000;
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  return { seconds, frameRate: gaps.length / seconds, longestFrame: Math.max(...gaps) };
}

await onSite(async (page, address) => {
  // This opens the view paused. The worlds do not glide at full speed in any case.
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(address + process.argv[2]);
  await page.getByRole("slider", { name: "Speed" }).press("End");
  await page.locator(".worlds").waitFor();
  const timing = await page.getByRole("button", { name: "Play", exact: true }).evaluate(play);
  return { ...timing, result: await result(page) };
});
