// Quiet synthesised sounds.

import { setting } from "./settings.js";

const VOLUME = 0.05;
/** Semitones above middle C. The scale is pentatonic, so that any run of cards is in tune. */
const SCALE = [7, 9, 12, 14, 16, 19, 21, 24];

let audio = null;

function chime(semitones, { gap = 0.09, length = 0.18 } = {}) {
  // Browsers refuse to start audio before the first tap or key press.
  if (!setting("sound") || navigator.userActivation?.hasBeenActive === false || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state === "suspended") audio.resume();
  semitones.forEach((semitone, index) => {
    const start = audio.currentTime + index * gap;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: 261.63 * 2 ** (semitone / 12) });
    const fade = new GainNode(audio, { gain: 0 });
    fade.gain.setValueAtTime(0, start);
    fade.gain.linearRampToValueAtTime(VOLUME, start + 0.008);
    fade.gain.exponentialRampToValueAtTime(0.0001, start + length);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  });
}

export const sounds = {
  /** Higher for each `step`, from 0. */
  card: (step) => chime([SCALE[Math.min(step, SCALE.length - 1)]]),
  turn: () => chime([-5], { length: 0.1 }),
  undo: () => chime([4, 0], { gap: 0.05, length: 0.1 }),
  refuse: () => chime([-12, -13], { gap: 0.07, length: 0.1 }),
  finish: () => chime([7, 4, 0], { gap: 0.14, length: 0.35 }),
  clear: () => chime([12, 16, 19, 24, 28], { length: 0.5 }),
};
