"""Accordion: fold a line of 52 cards into as few piles as possible."""
