export const guide = {
  aim: "Squeeze a line of 52 cards into as few piles as you can. One pile is perfect.",
  example: {
    cards: ["7C", "KS", "2H", "7H"],
    marks: ["landing", "", "landing", "moving"],
    caption: "The seven of hearts can go one place left, onto a heart, or three places left, onto a seven.",
  },
  rules: [
    "A pile moves onto the pile one or three places to its left if their top cards share a suit or a rank. The gap then closes.",
    "The line wraps like text: a row’s first pile comes straight after the last of the row above.",
    "Outlined piles can move. Tap one; if it has two landing places, tap the one you want. A number in the corner counts a pile’s cards.",
    "A deal ends when nothing can move, and scores the piles left. Three deals make a round, and lower is better.",
    "Par is what a good plain player leaves, so it can be beaten.",
  ],
  tips: [
    "Choose the move that leaves the most moves open. In simulated games that leaves 4.5 piles on average; random play leaves 11.",
    "Save one rank for last. Pick one whose four cards lie near the right end, keep them uncovered, and sweep up with them at the finish.",
    "Do not simply take the leftmost move. It does no better than playing at random.",
  ],
};
