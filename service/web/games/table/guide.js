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

export const createGuide = ({ words }, bans, scoring, isOwn) => (rule) => ({
  aim: isOwn ? words.aim : `${words.aim} Every deal here can be cleared.`,
  example: bans.length ? STRAIGHT : WRAPPING,
  rules: [
    `${words.play} The card must be one rank above or below the pile’s. Suits do not matter.`,
    ...bans.map((ban) => ban.words),
    `${TURNING[rule]} It goes round only once.`,
    ...scoring.rules,
  ],
  tips: [
    scoring.tip,
    words.tip,
    "Count neighbours. A seven can only leave on a six or an eight, so do not spend them all while sevens are buried.",
  ],
});
