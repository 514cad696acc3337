import { Cart } from "./cart.js";

const cart = new Cart();

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

function show(notice = "") {
  part("total").textContent = `$${(cart.total() / 100).toFixed(2)}`;
  part("notice").textContent = notice;
}

part("coupon").addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const found = await fetch(`/api/coupons/${encodeURIComponent(form.code.value.toUpperCase())}`);
  if (found.ok) cart.apply(await found.json());
  show(found.ok ? "" : "There is no such coupon.");
  form.reset();
});

part("order").addEventListener("click", async () => {
  const placed = await fetch("/api/orders", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ cents: cart.total() }),
  });
  show(placed.ok ? "Thank you for your order." : "The order failed.");
});

for (const product of await (await fetch("/api/products")).json()) {
  const button = part("products").appendChild(document.createElement("button"));
  button.textContent = `Add ${product.name}`;
  button.addEventListener("click", () => {
    cart.products.push(product);
    show();
  });
}
