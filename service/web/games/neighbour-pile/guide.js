export const guide = {
  aim: "Move all 35 cards from the columns onto the pile. Every deal here can be cleared.",
  example: {
    cards: ["QH", "KS", "AD", "2C", "AH"],
    marks: [],
    caption: "One run: up or down at will, and round the corner from king to ace. These five score 150.",
  },
  rules: [
    "Tap a column, or drag its bottom card to the pile. The card must be one rank above or below the pile’s. Suits do not matter.",
    "When nothing fits, tap the stock for a new card. It holds sixteen and goes round once.",
    "Cards in a run score 10, 20, 30 and so on, up to 80 each. Turning the stock starts again at 10. An emptied column pays 50.",
    "Par is the highest score of any game that clears the deal.",
  ],
  tips: [
    "Trace the whole run before you start it. Eight cards in one run score 360; in two runs of four, 200.",
    "When two cards fit, look at what each one uncovers.",
    "Count neighbours. A seven can only leave on a six or an eight, so do not spend them all while sevens are buried.",
  ],
};
