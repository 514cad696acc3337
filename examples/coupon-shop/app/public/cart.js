/** @typedef {{ id: string, cents: number }} Amount A product's price, or what a coupon takes off. */

export class Cart {
  /** @type {Amount[]} */
  products = [];
  /** @type {Amount[]} */
  coupons = [];

  /** @param {Amount} coupon */
  apply(coupon) {
    this.coupons.push(coupon);
  }

  total() {
    return Math.max(0, sum(this.products) - sum(this.coupons));
  }
}

/** @param {Amount[]} amounts */
function sum(amounts) {
  return amounts.reduce((cents, amount) => cents + amount.cents, 0);
}
