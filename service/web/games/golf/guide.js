const WRAPPING = {
  cards: ["QH", "KS", "AD", "2C", "AH"],
  marks: [],
  caption: "One run: up or down at will, and round the corner from king to ace.",
};
const STRAIGHT = { cards: ["TH", "9S", "TD", "JC", "QH"], marks: [], caption: "One run: up or down at will." };

const TURNING = {
  "when-stuck": "When nothing fits, tap the stock for a new card.",
  "any-time": "Tap the stock for a new card at any time, even if a card fits.",
};

export const createGuide = (bans, scoring) => (rule) => ({
  aim: "Move all 35 cards from the columns onto the pile. Every deal here can be cleared.",
  example: bans.length ? STRAIGHT : WRAPPING,
  rules: [
    "Tap a column, or drag its bottom card to the pile. The card must be one rank above or below the pile’s. Suits do not matter.",
    ...bans.map((ban) => ban.words),
    `${TURNING[rule]} It holds sixteen and goes round once.`,
    ...scoring.rules,
  ],
  tips: [
    scoring.tip,
    "When two cards fit, look at what each one uncovers.",
    "Count neighbours. A seven can only leave on a six or an eight, so do not spend them all while sevens are buried.",
  ],
});
