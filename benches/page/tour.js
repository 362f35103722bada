// The browser's memory through ten minutes of moving sliders and switching views.
import { slider } from "../../tests/browser/support.js";
import { memoryOf, onSite } from "./site.js";

const SLIDERS = {
  Reservoir: "quadratic-gain",
  Agent: "window",
  Scoreboard: "steps",
  "Your data": "coupling",
  Papers: null,
};

await onSite(async (page, address) => {
  const [megabytes, rounds] = [await memoryOf(page), []];
  await page.goto(address);
  for (const end = Date.now() + 600_000; Date.now() < end;) {
    for (const [name, setting] of Object.entries(SLIDERS)) {
      await page.getByRole("link", { name, exact: true }).click();
      for (const key of setting ? ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"] : []) {
        await slider(page, setting).press(key, { delay: 400 });
      }
    }
    await page.waitForTimeout(5000);
    rounds.push(await megabytes());
  }
  return { rounds };
});
