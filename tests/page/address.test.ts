import { expect, test } from "vitest";
import { goTo, pass } from "./workers";

test("a gesture that ends just after Back leaves the earlier entry as it was", async () => {
  goTo("#reservoir");
  const { record } = await import("../../www/settings/address");
  record("#reservoir?units=64", "units");
  location.hash = "#reservoir";
  dispatchEvent(new Event("popstate"));
  await pass(1000);
  expect(location.hash).toBe("#reservoir");
});
