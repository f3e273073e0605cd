"""From articulograph recordings and their labels to one position per phone token."""
