"""From what a test really ran to its cells, with their waivers and the cache."""
