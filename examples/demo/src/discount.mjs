export const discounted = (price) => price - price / 10;
