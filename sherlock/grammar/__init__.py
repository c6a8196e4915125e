"""The time grammar: from text to expression trees. `resolve` and `normalise` give them their meaning."""
