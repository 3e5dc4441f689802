"""How the `rules` judge reads a reply: names, amounts, attributes, refusals and language."""
