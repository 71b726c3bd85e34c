"""Gold: from consensus where the answers agree, and from an adjudicator where they do not."""
