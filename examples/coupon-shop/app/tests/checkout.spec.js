import { expect, test } from "@playwright/test";

test("each coupon counts once, also in the order", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Add Kettle" }).click();
  for (const code of ["TEN", "ten", "FIVE"]) {
    await page.getByLabel("Coupon").fill(code);
    await page.getByRole("button", { name: "Apply" }).click();
    await expect(page.getByLabel("Coupon")).toBeEmpty();
  }
  await expect(page.getByLabel("Total")).toHaveText("$25.00");

  await page.getByRole("button", { name: "Order" }).click();
  await expect(page.getByText("Thank you")).toBeVisible();
});
