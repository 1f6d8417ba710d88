"""What is known of a graph: its bits, its control flow, and what differs between lanes."""
