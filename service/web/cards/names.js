// A card is two characters, rank then suit: "7H", "TS".

const RANKS = "A23456789TJQK";
const RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split(" ");
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

/** From 0 for the ace to 12 for the king. */
export const rankOf = (card) => RANKS.indexOf(card[0]);

export const suitOf = (card) => card[1];

export const rankName = (rank) => RANK_NAMES[rank];

export const cardName = (card) => `${rankName(rankOf(card))} of ${SUIT_NAMES[suitOf(card)]}`;
