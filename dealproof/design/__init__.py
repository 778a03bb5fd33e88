"""For level designers: playtests, the size of the stock, and campaigns. The service uses none of it."""
